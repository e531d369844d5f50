import { cached, dig, type Path } from '../../base/data';
import type { Position } from '../../base/position';
import type { Chunk } from '../chunk';
import { type Line, readLine } from './line';
import { type EntryLines, readSimple } from './read';

const layoutOf = cached(({ text }: Chunk) => {
  const entryLines: EntryLines = new Map();
  const value = readSimple(text, entryLines);
  if (!value) return undefined;
  const lines = text.split(/\r?\n/);
  return {
    value,
    entryLines,
    lines,
    firstLine: lines.findIndex((line) => /^ *[^ #]/.test(line) && !line.startsWith('---')),
  };
});

/** What `locateInYaml` gives, for a simple document and a path to one of its lines. Otherwise it is undefined. */
export function locateSimple(chunk: Chunk, file: string, path: Path, part?: 'key'): Position | undefined {
  const layout = layoutOf(chunk);
  if (!layout) return undefined;
  const parent = path.length === 0 ? undefined : dig(layout.value, ...path.slice(0, -1));
  const lineNumber = path.length === 0 ? layout.firstLine : layout.entryLines.get(parent)?.get(path[path.length - 1]);
  if (lineNumber === undefined) return undefined;

  const text = layout.lines[lineNumber];
  const { indent, start, key, value, valueStart, valueEnd } = readLine(text) as Line;
  const between = (from: number, to: number): Position => ({
    file,
    line: chunk.linesAbove + lineNumber + 1,
    column: from + 1,
    length: to - from,
  });
  // A whole document, or an item that is a map, is marked to the end of its first line.
  const toEndOfLine = (from: number): Position | undefined =>
    text.includes('#') ? undefined : between(from, text.trimEnd().length);
  if (path.length === 0) return toEndOfLine(indent);
  if (key === undefined) return between(valueStart, valueEnd);
  if (Array.isArray(parent)) return toEndOfLine(start);
  const hasScalar = value === null || (value !== undefined && typeof value !== 'object');
  return hasScalar && part !== 'key' ? between(valueStart, valueEnd) : between(start, start + key.length);
}
