// What `lint --fix` and `lint --fix-dry-run` say about their edits.
import { unique } from '../base/data';
import type { Autofix } from '../base/finding';
import { positionText } from '../base/position';
import { formatCount } from '../base/text';
import type { LintOutcome } from '../lint/outcome';
import type { Finding } from '../model/finding';
import type { FrameOptions } from './findings-text';
import type { Patch } from './patch';
import { hanging, linesText, type Palette, PLAIN, printable } from './terminal';

function headline(finding: Finding, text: string, { display, palette = PLAIN }: FrameOptions): string {
  const position = positionText({ ...finding, file: display?.(finding.file) ?? finding.file });
  return `${palette.bold(printable(position))}: ${printable(text)} ${palette.dim(`[${finding.rule}]`)}`;
}

const effectLabel = ({ changesRollout }: Autofix): string => (changesRollout ? 'changes the rollout: ' : 'effect: ');

export function effectText(autofix: Autofix): string | undefined {
  return autofix.effect && effectLabel(autofix) + autofix.effect;
}

function mendedLines(finding: Finding, verb: string, options: FrameOptions): string[] {
  const { autofix } = finding;
  const effect = autofix?.effect ? hanging(`  ${effectLabel(autofix)}`, autofix.effect) : [];
  return [headline(finding, `${verb}: ${autofix?.summary}`, options), ...effect];
}

function totalLine(mended: readonly Finding[], verb: string): string {
  const files = formatCount(unique(mended.map(({ file }) => file)).length, 'file');
  const rolling = mended.filter(({ autofix }) => autofix?.changesRollout).length;
  const warning =
    rolling > 0
      ? ` ${formatCount(rolling, 'fix changes', 'fixes change')} how something rolls out, so review that.`
      : '';
  return `${verb} ${formatCount(mended.length, 'finding')} in ${files}.${warning}`;
}

/** What `--fix` has done. The findings that are left follow it. */
export function fixedText({ fixes }: LintOutcome, options: FrameOptions): string {
  if (!fixes?.isWritten || fixes.mended.length === 0) return '';
  return linesText([
    ...fixes.mended.flatMap((finding) => mendedLines(finding, 'fixed', options)),
    totalLine(fixes.mended, 'Fixed'),
    ...(fixes.needsSynth ? ['Run `waves synth` to bring the output up to date.'] : []),
    '',
  ]);
}

/** What goes with the patch of `--fix-dry-run`. */
export function dryRunText({ findings, fixes }: LintOutcome, { leftOut }: Patch, options: FrameOptions): string {
  const mended = fixes?.mended ?? [];
  const refused = findings.filter(({ whyNotFixed }) => whyNotFixed);
  return linesText([
    ...mended.flatMap((finding) => mendedLines(finding, 'would fix', options)),
    ...refused.flatMap((finding) => [
      headline(finding, `would not fix: ${finding.message}`, options),
      ...hanging('  reason: ', finding.whyNotFixed ?? ''),
    ]),
    ...leftOut.map(({ file, reason }) =>
      printable(`The patch leaves out ${options.display?.(file) ?? file}, because ${reason}. --fix edits it too.`),
    ),
    mended.length > 0 ? totalLine(mended, '--fix would mend') : '--fix would change nothing.',
  ]);
}

/** A patch for a person to read. Unlike the patch itself, it has no control characters. */
export function patchForTerminal(patch: string, palette: Palette): string {
  const paint = (line: string): string => {
    if (/^(---|\+\+\+) /.test(line)) return palette.bold(line);
    if (line.startsWith('@@')) return palette.cyan(line);
    if (line.startsWith('+')) return palette.green(line);
    return line.startsWith('-') ? palette.red(line) : line;
  };
  return linesText(patch.split(/\r?\n/).slice(0, -1).map(printable).map(paint));
}
