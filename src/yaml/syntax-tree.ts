// The nodes of a document, with their places in its text.
import type { Document, Pair, YAMLMap, YAMLSeq } from 'yaml';
import { cached } from '../base/data';
import type { Chunk } from './chunk';
import { yamlLibrary } from './library';
import { plainScalar } from './plain-scalar';

export const syntaxTree = cached(({ text }: Chunk) => {
  const { LineCounter, parseDocument } = yamlLibrary();
  const lineCounter = new LineCounter();
  return {
    lineCounter,
    document: parseDocument(text, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false, lineCounter }),
  };
});

/** An entry of a map, or an item of a list. `owner` is the map or list in which it is written. */
export interface Child {
  readonly owner: YAMLMap | YAMLSeq;
  readonly key?: unknown;
  readonly value: unknown;
}

/** Limits how many `<<` merges are followed, because a map can merge itself. */
const MAX_MERGE_DEPTH = 20;

export function resolveAlias(document: Document, node: unknown): unknown {
  return yamlLibrary().isAlias(node) ? node.resolve(document) : node;
}

/**
 * The entry of a map that gives `key` its value. This is the last entry with that name. If there is none,
 * it is an entry whose name differs only in case, or else an entry that is merged in with `<<`.
 */
function findEntry(document: Document, map: unknown, key: string, depth = 0): Child | undefined {
  const { isMap, isScalar, isSeq } = yamlLibrary();
  if (!isMap(map) || depth > MAX_MERGE_DEPTH) return undefined;
  const nameOf = (pair: Pair): string => {
    const node = resolveAlias(document, pair.key);
    if (!isScalar(node)) return '';
    return String(node.type === 'PLAIN' ? plainScalar(String(node.value)) : node.value);
  };
  const ownEntry =
    map.items.findLast((pair) => nameOf(pair) === key) ??
    map.items.findLast((pair) => nameOf(pair).toLowerCase() === key.toLowerCase());
  if (ownEntry) return { owner: map, key: ownEntry.key, value: ownEntry.value };

  const mergeEntry = map.items.find((pair) => nameOf(pair) === '<<');
  const merged = resolveAlias(document, mergeEntry?.value);
  const mergedMaps = isSeq(merged) ? merged.items : [merged];
  for (const mergedMap of mergedMaps) {
    const entry = findEntry(document, resolveAlias(document, mergedMap), key, depth + 1);
    if (entry) return entry;
  }
  return undefined;
}

/** The item of a list or the entry of a map that one step of a path leads to. */
export function findChild(document: Document, parent: unknown, step: string | number): Child | undefined {
  if (!yamlLibrary().isSeq(parent)) return findEntry(document, parent, String(step));
  const value = parent.items[Number(step)];
  return value ? { owner: parent, value } : undefined;
}
