/** The keys and indexes that lead to a value inside a document. */
export type Path = readonly (string | number)[];

/** A map whose values are not known. */
export type Data = Record<string, unknown>;

export function isData(value: unknown): value is Data {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((key, index) => path[index] === key);
}

/** The value at `path`. Inherited properties are ignored, so `constructor` is a key like any other. */
export function dig(value: unknown, ...path: Path): unknown {
  let current = value;
  for (let depth = 0; depth < path.length; depth++) {
    if (typeof current !== 'object' || current === null || !Object.hasOwn(current, path[depth])) return undefined;
    current = (current as Data)[path[depth]];
  }
  return current;
}

/** The key of a map that is `key` in any case. Of several, it is the last one. */
export function keyIgnoringCase(map: unknown, key: string): string | undefined {
  return Object.keys(isData(map) ? map : {}).findLast((other) => other.toLowerCase() === key.toLowerCase());
}

/** Like `dig`, for maps whose keys may be in any case. */
export function digIgnoringCase(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((map, key) => dig(map, keyIgnoringCase(map, key) ?? key), value);
}

/** The string at `path`, or undefined if there is no string there. */
export function digText(value: unknown, ...path: Path): string | undefined {
  const found = dig(value, ...path);
  return typeof found === 'string' ? found : undefined;
}

/** The list at `path`, or an empty list if there is no list there. */
export function digList(value: unknown, ...path: Path): unknown[] {
  const found = dig(value, ...path);
  return Array.isArray(found) ? found : [];
}

/** Sets a key that a user chose. Unlike a plain assignment, this also works for `__proto__`. */
export function put<T>(target: Record<string, T>, key: string, value: NoInfer<T>): void {
  if (key !== '__proto__') target[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}

export function mapValues<A, B>(
  map: Readonly<Record<string, A>>,
  change: (value: A, key: string) => B,
): Record<string, B> {
  const result: Record<string, B> = {};
  for (const key of Object.keys(map)) put(result, key, change(map[key], key));
  return result;
}

/**
 * `{ ...base, ...fields }`, for code that runs for every unit or target. In Node.js 20 a spread with further fields
 * gives each result a hidden class of its own, which is slow to make and slows all code that reads it.
 * A spread that is not the first entry of its object has no such cost. Use this only where waves chooses the keys.
 */
export function withFields<A extends object, B extends object>(base: A, fields: B): Omit<A, keyof B> & B {
  return Object.assign({}, base, fields);
}

/** Merges maps at every depth. Any other value of `overrides`, null too, replaces what `base` has. */
export function deepMerge(base: Data, overrides: Data): Data {
  const result = { ...base };
  for (const [key, value] of Object.entries(overrides)) {
    const existing = dig(result, key);
    put(result, key, isData(existing) && isData(value) ? deepMerge(existing, value) : value);
  }
  return result;
}

/** Applies a JSON merge patch: maps merge, null removes a key, and any other value replaces. */
export function mergePatch(base: unknown, patch: unknown): unknown {
  if (!isData(patch)) return patch;
  const result: Data = isData(base) ? { ...base } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else put(result, key, mergePatch(dig(result, key), value));
  }
  return result;
}

/** A copy without the entries that are `undefined`. */
export function defined<T extends object>(value: T): T {
  const result: Data = {};
  for (const key of Object.keys(value)) {
    const item = (value as Data)[key];
    if (item !== undefined) put(result, key, item);
  }
  return result as T;
}

/** Returns `value`, or undefined if it has no defined entries. */
export function unlessEmpty<T extends object>(value: T | undefined): T | undefined {
  if (!value) return undefined;
  const hasEntries = Object.values(value).some((item) => item !== undefined);
  return hasEntries ? value : undefined;
}

export function toList<T>(value: T | readonly T[] | undefined): readonly T[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value as T];
}

/** Orders by code point, as Go orders strings, and not by UTF-16 unit or locale. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  let index = 0;
  while (index < a.length && a.charCodeAt(index) === b.charCodeAt(index)) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

export function sorted(texts: Iterable<string>): string[] {
  return [...texts].sort(compareText);
}

export function sortedBy<T>(items: Iterable<T>, key: (item: T) => string): T[] {
  return [...items]
    .map((item) => ({ item, key: key(item) }))
    .sort((a, b) => compareText(a.key, b.key))
    .map(({ item }) => item);
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** Adds `value` to the group of `key`, and creates that group if needed. */
export function append<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}

export function groupBy<T, K>(items: Iterable<T>, key: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) append(groups, key(item), item);
  return groups;
}

/** The first item for each key. */
export function uniqueBy<T>(items: Iterable<T>, key: (item: T) => unknown): T[] {
  const firsts = new Map<unknown, T>();
  for (const item of items) {
    const itemKey = key(item);
    if (!firsts.has(itemKey)) firsts.set(itemKey, item);
  }
  return [...firsts.values()];
}

/** JSON with sorted keys: equal data gives equal text. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(',')}]`;
  if (!isData(value)) return JSON.stringify(value) ?? 'null';
  const keys = sorted(Object.keys(value)).filter((key) => value[key] !== undefined);
  const entries = keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`);
  return `{${entries.join(',')}}`;
}

/** Every string in `value`, with its path. */
export function* stringsIn(value: unknown, path: Path = []): Generator<[string, Path]> {
  if (typeof value === 'string') {
    yield [value, path];
  } else if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* stringsIn(item, [...path, index]);
  } else if (isData(value)) {
    for (const [key, item] of Object.entries(value)) yield* stringsIn(item, [...path, key]);
  }
}

/** Every value in `value`, at any depth, with its path. Maps and lists come before what they contain. */
export function nodesIn(value: unknown): [unknown, Path][] {
  const nodes: [unknown, Path][] = [];
  const visit = (node: unknown, path: Path): void => {
    nodes.push([node, path]);
    if (Array.isArray(node)) for (const [index, item] of node.entries()) visit(item, [...path, index]);
    else if (isData(node)) for (const key of Object.keys(node)) visit(node[key], [...path, key]);
  };
  visit(value, []);
  return nodes;
}

/** Returns the entry of `store` for `key`. If there is none, it calls `make` and stores the result. */
export function remember<K, V>(
  store: { has(key: K): boolean; get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => V,
): V {
  const known = store.get(key);
  if (known !== undefined || store.has(key)) return known as V;
  const value = make();
  store.set(key, value);
  return value;
}

/** Wraps `compute` so that it runs once for each object. A result is kept as long as its object exists. */
export function cached<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const store = new WeakMap<K, V>();
  return (key) => {
    const known = store.get(key);
    return known !== undefined ? known : remember(store, key, () => compute(key));
  };
}

/** Like `cached`, but it keeps only the last result. That is cheaper where each of many objects has such a function. */
export function cachedLast<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  let last: { key: K; value: V } | undefined;
  return (key) => {
    if (last?.key !== key) last = { key, value: compute(key) };
    return last.value;
  };
}

/** Wraps `compute` so that it need not run again for a recent text. It forgets all results when it has `limit` of them. */
export function cachedRecent<V>(limit: number, compute: (text: string) => V): (text: string) => V {
  const store = new Map<string, V>();
  return (text) => {
    const known = store.get(text);
    if (known !== undefined) return known;
    const value = compute(text);
    if (store.size >= limit) store.clear();
    if (value !== undefined) store.set(text, value);
    return value;
  };
}

/** Wraps `compute` so that it runs on the first call only. Later calls return the same result. */
export function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}

/** Puts the items that pass `test` first, and otherwise keeps the order. */
export function moveToFront<T>(items: readonly T[], test: (item: T) => boolean): T[] {
  return [...items.filter(test), ...items.filter((item) => !test(item))];
}
