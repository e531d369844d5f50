// The time of a diff grows with the square of the edits. So a long file is cut into parts, which are compared apart.
import { type StructuredPatchHunk, structuredPatch } from 'diff';
import { groupBy } from '../base/data';

const LINES_IN_PART = 1000;

/** The number of a line in the old text and in the new one, counted from 0. */
type Cut = readonly [oldLine: number, newLine: number];

/** Lines that occur once in each text, and that have so many equal lines around them that no hunk can reach them. */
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
  const cuts = cutsBetween(oldLines, newLines, context);
  return cuts.flatMap(([oldFrom, newFrom], index) => {
    const [oldTo, newTo] = cuts.at(index + 1) ?? [];
    const oldPart = oldLines.slice(oldFrom, oldTo).join('');
    const newPart = newLines.slice(newFrom, newTo).join('');
    const { hunks } = structuredPatch('', '', oldPart, newPart, undefined, undefined, { context });
    return hunks.map((hunk) => ({ ...hunk, oldStart: hunk.oldStart + oldFrom, newStart: hunk.newStart + newFrom }));
  });
}
