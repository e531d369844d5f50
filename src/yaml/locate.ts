import type { Document, Node, Pair } from 'yaml';
import { cached, type Path } from '../base/data';
import type { Position } from '../base/position';
import { yamlLibrary } from './library';
import { type Chunk, plainScalar } from './read';

const syntaxTree = cached(({ text }: Chunk) => {
  const { LineCounter, parseDocument } = yamlLibrary();
  const lineCounter = new LineCounter();
  return {
    lineCounter,
    document: parseDocument(text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false, lineCounter }),
  };
});

function follow(document: Document, node: unknown): unknown {
  return yamlLibrary().isAlias(node) ? node.resolve(document) : node;
}

/** The entry that gives `key` its value: the last of that name, else one in another case, else one merged in. */
function entryOf(document: Document, map: unknown, key: string, depth = 0): Pair | undefined {
  const { isMap, isScalar, isSeq } = yamlLibrary();
  if (!isMap(map) || depth > 20) return undefined;
  const nameOf = (pair: Pair): string => {
    const node = follow(document, pair.key);
    if (!isScalar(node)) return '';
    return String(node.type === 'PLAIN' ? plainScalar(String(node.value)) : node.value);
  };
  const own =
    map.items.findLast((pair) => nameOf(pair) === key) ??
    map.items.findLast((pair) => nameOf(pair).toLowerCase() === key.toLowerCase());
  if (own) return own;
  const merged = follow(document, map.items.find((pair) => nameOf(pair) === '<<')?.value);
  const bases = isSeq(merged) ? merged.items : [merged];
  return bases.map((base) => entryOf(document, follow(document, base), key, depth + 1)).find(Boolean);
}

/**
 * Where `path` stands in a document, or else its nearest parent. A map or list is shown by its key.
 * A number after the path of a block of text is a line within that block, counted from 0.
 */
export function locateInYaml(chunk: Chunk, file: string, path: Path, part?: 'key'): Position {
  const { isScalar, isSeq } = yamlLibrary();
  const { document, lineCounter } = syntaxTree(chunk);
  const span = (start: number, end: number): Position => {
    const { line, col } = lineCounter.linePos(start);
    const length = chunk.text.slice(start, end).split('\n', 1)[0].trimEnd().length;
    return { file, line: line + chunk.linesAbove, column: col, length: Math.max(1, length) };
  };
  let node: unknown = document.contents;
  let key: unknown;
  let whole = true;
  for (const step of path) {
    const here = follow(document, node);
    if (isScalar(here) && here.type === 'BLOCK_LITERAL' && typeof step === 'number' && here.range) {
      const start = lineCounter.lineStarts[lineCounter.linePos(here.range[0]).line + step];
      if (start < here.range[1])
        return span(start + Math.max(0, chunk.text.slice(start, here.range[1]).search(/[^ ]/)), here.range[1]);
    }
    const entry = isSeq(here)
      ? { key: undefined, value: here.items[Number(step)] }
      : entryOf(document, here, String(step));
    whole = Boolean(entry?.key ?? entry?.value);
    if (!whole) break;
    [key, node] = [entry?.key, entry?.value];
  }
  const showsValue = whole && part !== 'key' && isScalar(node) && node.range?.[0] !== node.range?.[1];
  const [start, end] = ((showsValue ? node : (key ?? node)) as Node | null)?.range ?? [0, 0];
  return span(start, end);
}
