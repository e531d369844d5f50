import { formatCount, formatList } from '../base/text';
import type { LintOutcome } from '../lint/outcome';
import { tally } from './findings-text';
import { hanging, linesText, printable } from './terminal';

const MAX_REASONS = 12;

type Summary = LintOutcome['summary'];

/** What could not be checked completely, why, and what the user can do about it. */
function uncheckedLines({ unchecked }: Summary): string[] {
  const label = 'Not checked in full: ';
  const lines = unchecked.slice(0, MAX_REASONS).flatMap(({ subjects, reason, remedy }) => {
    // The lines after the first are for the user to paste, so they are neither wrapped nor indented.
    const [advice, ...pasted] = remedy.split('\n');
    const sentence = `${formatList(subjects, 3)}, because ${reason}. To change that, ${advice}${pasted.length > 0 ? '' : '.'}`;
    return [...hanging(label, sentence), ...pasted.map(printable)];
  });
  const others = unchecked.length - MAX_REASONS;
  if (others > 0)
    lines.push(`${label}more objects, for ${formatCount(others, 'other reason')}. Use --format json to list them.`);
  return lines;
}

function staleBaselineLines({ staleBaseline }: Summary): string[] {
  if (staleBaseline === 0) return [];
  const entries = formatCount(staleBaseline, 'entry that is', 'entries that are');
  return [`The baseline has ${entries} no longer needed. Run with --prune-baseline to clean it up.`];
}

function fixableLines({ fixable }: Summary): string[] {
  if (!fixable) return [];
  return [`--fix has an edit for ${formatCount(fixable, 'finding')}. Run with --fix-dry-run to see the patch.`];
}

/** Such as "2 errors (1 suppressed, 3 in the baseline)". */
function totalsText({ findings, summary: { suppressed, baselined, notSelected } }: LintOutcome): string {
  const hidden: string[] = [];
  if (suppressed > 0) hidden.push(`${suppressed} suppressed`);
  if (baselined > 0) hidden.push(`${baselined} in the baseline`);
  if (notSelected > 0) hidden.push(`${notSelected} left out by --only`);
  const counts = tally(findings);
  return hidden.length > 0 ? `${counts} (${hidden.join(', ')})` : counts;
}

export function checkedLine(outcome: LintOutcome): string {
  const kinds = Object.entries(outcome.summary.checked).map(([kind, amount]) => {
    const isFileName = /\.ya?ml$/.test(kind);
    return formatCount(amount, isFileName ? `${kind} file` : kind);
  });
  if (kinds.length > 0) return `Checked ${kinds.join(', ')}: ${totalsText(outcome)}.`;
  const { usingTargets } = outcome.summary;
  if (usingTargets)
    return `Checked ${formatCount(usingTargets, 'target')} made from these files: ${totalsText(outcome)}.`;
  if (outcome.findings.length > 0) return `Checked: ${totalsText(outcome)}.`;
  return 'Found no Argo CD, Argo Rollouts or Fleet manifest to check.';
}

/** The lines after the findings: what was checked, and what could not be checked. */
export function summaryText(outcome: LintOutcome): string {
  const { summary } = outcome;
  return linesText([
    ...uncheckedLines(summary),
    ...staleBaselineLines(summary),
    ...fixableLines(summary),
    checkedLine(outcome),
  ]);
}
