import { formatCount, quote, shellWord } from '../base/text';
import type { Changes } from '../synth/changes';
import { isUnchanged } from '../synth/changes';
import type { SynthOutcome } from '../synth/outcome';
import { plainScalar } from '../yaml/plain-scalar';
import { findingsText, tally } from './findings-text';
import { framesOnDisk } from './frames';
import type { Palette } from './terminal';
import { linesText, printable } from './terminal';

/** Tells the user how to approve a bundle that waits at a gate. */
function gateText({ file, name, step, digest, isSoak }: SynthOutcome['gates'][number]): string {
  if (isSoak) return `${file} waits for a soak before step ${quote(step)}. \`waves promote --status\` ends it in time.`;
  if (name !== undefined)
    return `${file} awaits approval of step ${quote(step)}. To approve it, run: waves promote ${shellWord(name)} --approve ${shellWord(step)}`;
  // The line may be pasted into TypeScript or into YAML, which does not read `on` or `null` as text.
  const key = /^[a-z]\w*$/i.test(step) && plainScalar(step) === step ? step : quote(step);
  return `${file} awaits approval of step ${quote(step)}. To approve it, set approved: { ${key}: '${digest}' }`;
}

export function gateLines(gates: SynthOutcome['gates']): string[] {
  return gates.map((gate) => printable(gateText(gate)));
}

const CHANGE_KINDS = ['added', 'changed', 'removed'] as const;

/** What each kind of change means for the committed output, padded to one width. */
const STALE_LABELS = { added: 'missing', changed: 'differs', removed: 'stale  ' };

function changeLines({ output, fileCount, isWritten }: SynthOutcome, changes: Changes): string[] {
  if (isUnchanged(changes)) return [`${output} is up to date (${formatCount(fileCount, 'file')}).`];
  if (isWritten) {
    const kinds = CHANGE_KINDS.filter((kind) => changes[kind].length > 0);
    const counts = kinds.map((kind) => `${formatCount(changes[kind].length, 'file')} ${kind}`);
    return [`Wrote ${output}: ${counts.join(', ')}.`];
  }
  return [
    `${output} is out of date:`,
    ...CHANGE_KINDS.flatMap((kind) => changes[kind].map((file) => `  ${STALE_LABELS[kind]}  ${output}/${file}`)),
    'Run `waves synth` and commit the result.',
  ];
}

export function synthText(outcome: SynthOutcome, palette: Palette): string {
  const { findings, gates, changes, output } = outcome;
  const summary = changes
    ? [...gateLines(gates), ...changeLines(outcome, changes)]
    : [`${tally(findings)}. ${output} was not changed.`];
  return findingsText(findings, { ...framesOnDisk(), palette, briefInfo: true }) + linesText(summary.map(printable));
}
