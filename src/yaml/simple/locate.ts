import { cached, dig, type Path } from '../../base/data';
import type { Position } from '../../base/position';
import type { Chunk } from '../chunk';
import { type Line, readLine } from './line';
import { type EntryLines, readSimple } from './read';

const layoutOf = cached(({ text }: Chunk) => {
  const entryLines: EntryLines = new Map();
  const value = readSimple(text, entryLines);
  return value && { value, entryLines, lines: text.split(/\r?\n/) };
});

/** What `locateInYaml` gives, for a simple document and a path to one of its lines. Otherwise it is undefined. */
export function locateSimple(chunk: Chunk, file: string, path: Path, part?: 'key'): Position | undefined {
  const layout = layoutOf(chunk);
  const step = path.at(-1);
  if (!layout || step === undefined) return undefined;
  const parent = dig(layout.value, ...path.slice(0, -1));
  const lineNumber = layout.entryLines.get(parent)?.get(step);
  if (lineNumber === undefined) return undefined;

  const { start, key, value, valueStart, valueEnd } = readLine(layout.lines[lineNumber]) as Line;
  const between = (from: number, to: number): Position => ({
    file,
    line: chunk.linesAbove + lineNumber + 1,
    column: from + 1,
    length: to - from,
  });
  if (key === undefined) return between(valueStart, valueEnd);
  // An item that is a map is marked on its whole first line.
  if (Array.isArray(parent))
    return layout.lines[lineNumber].includes('#')
      ? undefined
      : between(start, layout.lines[lineNumber].trimEnd().length);
  const hasScalar = value === null || (value !== undefined && typeof value !== 'object');
  return hasScalar && part !== 'key' ? between(valueStart, valueEnd) : between(start, start + key.length);
}
