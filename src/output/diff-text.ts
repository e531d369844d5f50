import type { Review } from '../analysis/diff/review';
import { warnsOfDeletion } from '../analysis/diff/review';
import { changeLines, summaryLines, titleOf, verdictText } from './diff-lines';
import { findingsText } from './findings-text';
import { hanging, headingText, linesText, type Palette } from './terminal';

export function diffText(review: Review, palette: Palette): string {
  const blocks = review.changes.flatMap((change) => [
    headingText(palette, titleOf(change), change.file),
    ...changeLines(change).flatMap((line) => hanging('  - ', line)),
    '',
  ]);
  const paint = warnsOfDeletion(review.verdict) ? palette.red : palette.bold;
  return (
    linesText(blocks) +
    // No source lines are shown, because the file of a deleted object is gone.
    findingsText(review.findings, { read: () => undefined, palette, briefInfo: true }) +
    linesText([
      paint(`${verdictText(review)}.`),
      ...summaryLines(review).flatMap((line) => hanging('  ', line)),
      ...review.unknown.flatMap((line) => hanging('  not known: ', line)),
    ])
  );
}
