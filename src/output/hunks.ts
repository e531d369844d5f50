// The time of a diff grows with the square of the edits. So a long file is cut into parts, and each is compared alone.
import { type StructuredPatchHunk, structuredPatch } from 'diff';
import { groupBy } from '../base/data';

const LINES_IN_PART = 1000;

/** The number of a line in the old text and in the new one, counted from 0. */
type Cut = readonly [oldLine: number, newLine: number];

/** Lines that occur once in each text, and that have more than `context` equal lines on each side. */
function cutsBetween(oldLines: readonly string[], newLines: readonly string[], context: number): Cut[] {
  const oldPlaces = groupBy(oldLines.keys(), (index) => oldLines[index]);
  const newPlaces = groupBy(newLines.keys(), (index) => newLines[index]);
  const offsets = Array.from({ length: 2 * context + 3 }, (_, index) => index - context - 1);
  const cuts: Cut[] = [[0, 0]];
  for (const [oldLine, line] of oldLines.entries()) {
    const [lastOld, lastNew] = cuts[cuts.length - 1];
    const places = newPlaces.get(line);
    if (oldLine < lastOld + LINES_IN_PART || oldPlaces.get(line)?.length !== 1 || places?.length !== 1) continue;
    const [newLine] = places;
    const isInEqualLines = offsets.every((offset) => oldLines[oldLine + offset] === newLines[newLine + offset]);
    if (newLine > lastNew && isInEqualLines) cuts.push([oldLine, newLine]);
  }
  return cuts;
}

/** The hunks of a unified diff, with `context` lines around each edit. */
export function hunksBetween(oldText: string, newText: string, context: number): StructuredPatchHunk[] {
  const oldLines = oldText.split(/(?<=\n)/);
  const newLines = newText.split(/(?<=\n)/);
  const ends = [...cutsBetween(oldLines, newLines, context).slice(1), undefined];
  const all: StructuredPatchHunk[] = [];
  let [oldFrom, newFrom] = [0, 0];
  for (const end of ends) {
    const oldPart = oldLines.slice(oldFrom, end?.[0]).join('');
    const newPart = newLines.slice(newFrom, end?.[1]).join('');
    const { hunks } = structuredPatch('', '', oldPart, newPart, undefined, undefined, { context });
    // Where lines repeat, an edit may be placed just before the cut. The part then goes on to the next cut.
    const lastLines = hunks.at(-1)?.lines.slice(-context) ?? [];
    if (end && lastLines.some((line) => !line.startsWith(' '))) continue;
    for (const hunk of hunks)
      all.push({ ...hunk, oldStart: hunk.oldStart + oldFrom, newStart: hunk.newStart + newFrom });
    if (end) [oldFrom, newFrom] = end;
  }
  return all;
}
