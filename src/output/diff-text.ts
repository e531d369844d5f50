import type { Review } from '../commands/diff';
import { changeLines, summaryLines, titleOf, verdictText } from './diff-lines';
import { findingsText } from './findings-text';
import { hanging, linesText, type Palette, printable } from './terminal';

export function diffText(review: Review, palette: Palette): string {
  const blocks = review.changes.flatMap((change) => [
    `${palette.bold(printable(titleOf(change)))} ${palette.dim(printable(`(${change.file})`))}`,
    ...changeLines(change).flatMap((line) => hanging('  - ', line)),
    '',
  ]);
  const paint = /delete/.test(review.verdict) ? palette.red : palette.bold;
  return (
    linesText(blocks) +
    // A deleted object has no lines left to show.
    findingsText(review.findings, { read: () => undefined, palette, briefInfo: true }) +
    linesText([
      paint(`${verdictText(review)}.`),
      ...summaryLines(review).flatMap((line) => hanging('  ', line)),
      ...review.unknown.flatMap((line) => hanging('  not known: ', line)),
    ])
  );
}
