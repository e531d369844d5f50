import { formatCount, formatList } from '../base/text';
import type { LintOutcome } from '../lint/outcome';
import { tally } from './findings-text';
import { hanging, linesText } from './terminal';

const MOST_REASONS = 12;

/** What was checked, what could not be, and how to change that. */
export function summaryText({ findings, summary }: LintOutcome): string {
  const { checked, unchecked, suppressed, baselined, staleBaseline } = summary;
  const kinds = Object.entries(checked).map(([kind, amount]) =>
    formatCount(amount, /\.ya?ml$/.test(kind) ? `${kind} file` : kind),
  );
  const hidden = [suppressed > 0 && `${suppressed} suppressed`, baselined > 0 && `${baselined} in the baseline`]
    .filter(Boolean)
    .join(', ');
  const verdict = `${tally(findings)}${hidden && ` (${hidden})`}`;
  const nothing =
    findings.length > 0 ? `Checked: ${verdict}.` : 'Found no Argo CD, Argo Rollouts or Fleet manifest to check.';
  return linesText([
    ...unchecked
      .slice(0, MOST_REASONS)
      .flatMap(({ subjects, reason, remedy }) =>
        hanging('Not checked in full: ', `${formatList(subjects, 3)}, because ${reason}. To change that, ${remedy}.`),
      ),
    ...(unchecked.length > MOST_REASONS
      ? [
          `Not checked in full: more, for ${formatCount(unchecked.length - MOST_REASONS, 'other reason')}, which --format json lists.`,
        ]
      : []),
    ...(staleBaseline > 0
      ? [`${formatCount(staleBaseline, 'entry', 'entries')} of the baseline can go; run with --prune-baseline.`]
      : []),
    kinds.length > 0 ? `Checked ${kinds.join(', ')}: ${verdict}.` : nothing,
  ]);
}
