// Finds the fields in which two values differ.
import { isMarkedSecret } from '../../base/credentials';
import { canonical, dig, digText, isData, type Path, unique } from '../../base/data';
import type { ValueEdit } from '../../model/resource-change';
import { parseChunk, splitDocuments } from '../../yaml/read';

/** How the values that are compared are read. */
export interface Dialect {
  /** Whether the text at a path may be a map in YAML or JSON, which is then compared key by key. */
  readonly isEmbedded: (path: Path) => boolean;
  /** Whether the items of the list at a path are matched by position, even if they have names. */
  readonly isPositional: (path: Path) => boolean;
  /** Whether it is an edit when named items only change places, or when embedded text is only written differently. */
  readonly isExact: boolean;
}

/** For the fields of a unit or a target. */
export const SPEC: Dialect = {
  isEmbedded: (path) => path.at(-1) === 'values',
  isPositional: (path) => /^(partitions|steps|targets|targetCustomizations|sources)$/.test(String(path.at(-1))),
  isExact: false,
};

/** For a Kubernetes object. */
export const RESOURCE: Dialect = {
  // The keys in the file of a Secret are its data too.
  isEmbedded: (path) => /^values$|\.(ya?ml|json)$/.test(String(path.at(-1))) && !path.includes('stringData'),
  isPositional: SPEC.isPositional,
  isExact: true,
};

function parseMap(text: string): unknown {
  const chunks = splitDocuments(text).map(parseChunk);
  return chunks.length === 1 && isData(chunks[0].value) ? chunks[0].value : undefined;
}

/** The names of the items of a list, if each has a name of its own. */
function namesOf(value: unknown): string[] | undefined {
  if (!Array.isArray(value) || value.length === 0) return undefined;
  const names = value.flatMap((item) => digText(item, 'name') ?? []);
  return unique(names).length === value.length ? names : undefined;
}

function byName(items: readonly Record<string, unknown>[]): object {
  return Object.fromEntries(items.map(({ name, ...rest }) => [name, Object.keys(rest).length > 0 ? rest : name]));
}

/** Converts embedded YAML, and lists of named items, to maps, so that they are compared key by key. */
function toComparable(value: unknown, other: unknown, path: Path, dialect: Dialect): unknown {
  if (typeof value === 'string' && dialect.isEmbedded(path)) return parseMap(value) ?? value;
  const isOtherNamed = !Array.isArray(other) || other.length === 0 || namesOf(other) !== undefined;
  if (!Array.isArray(value) || !namesOf(value) || !isOtherNamed || dialect.isPositional(path)) return value;
  return byName(value);
}

type KeyPair = readonly [before: string | number | undefined, after: string | number | undefined];

/** Pairs the indexes of two lists, without their common end. So one new item does not shift all those after it. */
function indexPairs(before: readonly unknown[], after: readonly unknown[]): KeyPair[] {
  let oldLength = before.length;
  let newLength = after.length;
  while (
    oldLength !== newLength &&
    Math.min(oldLength, newLength) > 0 &&
    canonical(before[oldLength - 1]) === canonical(after[newLength - 1])
  ) {
    oldLength--;
    newLength--;
  }
  return Array.from({ length: Math.max(oldLength, newLength) }, (_, index) => [
    index < oldLength ? index : undefined,
    index < newLength ? index : undefined,
  ]);
}

function keyPairs(before: unknown, after: unknown): KeyPair[] {
  if (Array.isArray(before) && Array.isArray(after)) return indexPairs(before, after);
  const keysOf = (value: unknown): Path => {
    if (Array.isArray(value)) return [...value.keys()];
    return isData(value) ? Object.keys(value) : [];
  };
  return unique([...keysOf(before), ...keysOf(after)]).map((key) => [key, key]);
}

function reordering(old: unknown, now: unknown, path: Path): ValueEdit[] {
  const oldNames = namesOf(old) ?? [];
  const newNames = namesOf(now) ?? [];
  const before = oldNames.filter((name) => newNames.includes(name));
  const after = newNames.filter((name) => oldNames.includes(name));
  return before.join('\0') === after.join('\0') ? [] : [{ path, before, after, isReordering: true }];
}

function* findEdits(old: unknown, now: unknown, path: Path, dialect: Dialect): Generator<ValueEdit> {
  if (old === now) return;
  const before = toComparable(old ?? undefined, now, path, dialect);
  const after = toComparable(now ?? undefined, old, path, dialect);
  if (dialect.isExact && isData(before) && isData(after)) yield* reordering(old, now, path);
  const pairs = keyPairs(before, after);
  let isEdited = false;
  for (const [oldKey, newKey] of pairs) {
    const oldItem = oldKey === undefined ? undefined : dig(before, oldKey);
    const newItem = newKey === undefined ? undefined : dig(after, newKey);
    for (const edit of findEdits(oldItem, newItem, [...path, newKey ?? oldKey ?? ''], dialect)) {
      const isMarked =
        (oldKey !== undefined && isMarkedSecret(before, oldKey)) ||
        (newKey !== undefined && isMarkedSecret(after, newKey));
      isEdited = true;
      yield isMarked ? { ...edit, isMarkedSecret: true } : edit;
    }
  }
  // The loop has covered maps and lists that have keys. An empty map can mean something, as in `automated: {}`.
  const leafOf = (value: unknown): unknown => (typeof value === 'object' && pairs.length > 0 ? undefined : value);
  const from = leafOf(before);
  const to = leafOf(after);
  if (canonical(from) !== canonical(to)) yield { path, before: from, after: to };
  else if (dialect.isExact && !isEdited && typeof old === 'string' && typeof now === 'string')
    yield { path, before: old, after: now };
}

export function valueEdits(before: unknown, after: unknown, dialect = SPEC): ValueEdit[] {
  return [...findEdits(before, after, [], dialect)];
}
