import type { Review } from '../analysis/diff/review';
import { warnsOfDeletion } from '../analysis/diff/review';
import { headlineSections, type Section } from './diff-headline';
import { type Block, summaryLines, unitBlocks } from './diff-lines';
import { resourceBlocks } from './diff-resources';
import { verdictText } from './diff-verdict';
import { findingsText } from './findings-text';
import { hanging, headingText, linesText, type Palette, printable } from './terminal';

function sectionText({ title, items }: Section, palette: Palette): string {
  const lines = items.flatMap(({ text, details = [] }) => [
    ...hanging('  - ', text),
    ...details.flatMap((detail) => hanging('    - ', detail)),
  ]);
  return linesText([palette.bold(title), ...lines]);
}

function blockText({ title, place, lines }: Block, palette: Palette): string {
  return linesText([headingText(palette, title, place), ...lines.flatMap((line) => hanging('  - ', line))]);
}

export function diffText(review: Review, palette: Palette): string {
  const paint = warnsOfDeletion(review.verdict) ? palette.red : palette.bold;
  const totals = summaryLines(review).flatMap((line) => hanging('  ', line));
  // No source lines are shown, because the file of a deleted object is gone.
  const findings = findingsText(review.findings, { read: () => undefined, palette, briefInfo: true });
  const parts = [
    linesText([paint(printable(`${verdictText(review)}.`)), ...totals]),
    ...headlineSections(review).map((section) => sectionText(section, palette)),
    findings.replace(/\n$/, ''),
    ...[...resourceBlocks(review), ...unitBlocks(review.changes)].map((block) => blockText(block, palette)),
  ];
  return parts.filter(Boolean).join('\n');
}
