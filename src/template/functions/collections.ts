import { sorted } from '../../base/data';
import { fail } from '../errors';
import { textOf } from '../format';
import { mergeInto } from '../merge';
import { spend, spendItems } from '../meter';
import {
  type Callable,
  type Dict,
  deepEqual,
  type Functions,
  fn,
  isDict,
  isNil,
  isTrue,
  kindOf,
  type List,
  listOf,
  nilList,
  StringMap,
  sortedEntries,
  strings,
  typeOf,
  type Value,
} from '../values';
import { toInteger } from './numbers';
import { textsOf } from './strings';

function items(value: Value): List {
  if (!Array.isArray(value)) fail(`expects a list, and got ${isNil(value) ? 'no value' : typeOf(value)}`);
  spendItems(value.length);
  return value;
}

const includes = (list: readonly Value[], wanted: Value): boolean => list.some((item) => deepEqual(item, wanted));
const trimmed = (value: Value, start: number, end?: number): List =>
  items(value).length === 0 ? nilList() : items(value).slice(start, end);

function slice(value: Value, bounds: Value[]): Value {
  const list = items(value);
  const [start = 0, end = list.length] = bounds.map((bound) => Number(toInteger(bound)));
  if (list.length === 0) return null;
  return start < 0 || start > end || end > list.length
    ? fail(`[${start}:${end}] is out of range for ${list.length} items`)
    : listOf(list.type, list.slice(start, end));
}

function chunk(size: number, value: Value): List {
  const list = items(value);
  if (size <= 0) fail('the size must be at least 1');
  return listOf(
    '[][]interface {}',
    Array.from({ length: Math.ceil(list.length / size) }, (_, index) => list.slice(index * size, (index + 1) * size)),
  );
}

function dig(path: Value[]): Value {
  if (path.length < 3) fail('needs a key, a default and a dict');
  let here = path[path.length - 1];
  for (const key of path.slice(0, -2)) {
    if (!isDict(here) || typeof key !== 'string')
      fail(
        typeof key === 'string'
          ? `cannot look for ${JSON.stringify(key)} in ${typeOf(here)}; use index on labels, annotations and values`
          : 'a key must be a string',
      );
    if (!here.has(key)) return path[path.length - 2];
    here = here.get(key);
  }
  return here;
}

function deepCopy(value: Value): Value {
  spend(1);
  if (Array.isArray(value)) return value.nil ? value : listOf(value.type, value.map(deepCopy));
  return value instanceof Map
    ? new (value instanceof StringMap ? StringMap : Map)([...value].map(([key, item]) => [key, deepCopy(item)]))
    : value;
}

const merge = (overwrite: boolean): Callable =>
  fn('dict ...dict', (target, ...sources) =>
    sources.reduce((into, source) => mergeInto(into, source, overwrite), target),
  );
const filtered = (dict: Dict, keep: (key: string) => boolean): Dict =>
  new Map(sortedEntries(dict).filter(([key]) => keep(key)));
const list = fn('...any', (...values) => values);
const append = fn('any any', (value, item) => [...items(value), item]);

/** Each of these has a twin such as `mustFirst`, which differs only in how Go reports its failure. */
const WITH_TWINS: Functions = {
  append,
  push: append,
  prepend: fn('any any', (value, item) => [item, ...items(value)]),
  first: fn('any', (value) => items(value).at(0) ?? null),
  last: fn('any', (value) => items(value).at(-1) ?? null),
  rest: fn('any', (value) => trimmed(value, 1)),
  initial: fn('any', (value) => trimmed(value, 0, -1)),
  reverse: fn('any', (value) => items(value).toReversed()),
  compact: fn('any', (value) => items(value).filter(isTrue)),
  uniq: fn('any', (value) =>
    items(value).filter((item, index, all) => all.findIndex((other) => deepEqual(other, item)) === index),
  ),
  without: fn('any ...any', (value, ...unwanted) => items(value).filter((item) => !includes(unwanted, item))),
  has: fn('any any', (wanted, value) => !isNil(value) && includes(items(value), wanted)),
  slice: fn('any ...any', (value, ...bounds) => slice(value, bounds)),
  chunk: fn('int any', chunk),
  merge: merge(false),
  mergeOverwrite: merge(true),
  deepCopy: fn('any', (value) => deepCopy(value ?? fail('there is no value to copy'))),
};

export function mustTwins(functions: Functions): Functions {
  return Object.fromEntries(
    Object.entries(functions).map(([name, callable]) => [`must${name[0].toUpperCase()}${name.slice(1)}`, callable]),
  );
}

export const COLLECTIONS: Functions = {
  ...WITH_TWINS,
  ...mustTwins(WITH_TWINS),
  list,
  tuple: list,
  concat: fn('...any', (...lists) => (lists.map(items).some(isTrue) ? lists.flatMap(items) : nilList())),
  sortAlpha: fn('any', (value) => strings(Array.isArray(value) ? sorted(textsOf(items(value))) : [textOf(value)])),
  dict: fn(
    '...any',
    (...pairs) =>
      new Map(
        pairs.flatMap((key, index) =>
          index % 2 === 0 ? [[textOf(key), index + 1 < pairs.length ? pairs[index + 1] : '']] : [],
        ),
      ),
  ),
  get: fn('dict string', (dict, key) => (dict.has(key) ? dict.get(key) : '')),
  set: fn('dict string any', (dict, key, value) => dict.set(key, value)),
  unset: fn('dict string', (dict, key) => {
    dict.delete(key);
    return dict;
  }),
  hasKey: fn('dict string', (dict, key) => dict.has(key)),
  pluck: fn('string ...dict', (key, ...dicts) => dicts.filter((dict) => dict.has(key)).map((dict) => dict.get(key))),
  // Go's order is random; any one will do.
  keys: fn('...dict', (...dicts) => strings(dicts.flatMap(sortedEntries).map(([key]) => key))),
  values: fn('dict', (dict) => sortedEntries(dict).map(([, value]) => value)),
  pick: fn('dict ...string', (dict, ...keys) => filtered(dict, (key) => keys.includes(key))),
  omit: fn('dict ...string', (dict, ...keys) => filtered(dict, (key) => !keys.includes(key))),
  dig: fn('...any', (...path) => dig(path)),
  default: fn('any ...any', (fallback, ...given) => (isTrue(given[0]) ? given[0] : fallback)),
  empty: fn('any', (value) => !isTrue(value)),
  coalesce: fn('...any', (...values) => values.find(isTrue) ?? null),
  all: fn('...any', (...values) => values.every(isTrue)),
  any: fn('...any', (...values) => values.some(isTrue)),
  ternary: fn('any any bool', (yes, no, condition) => (condition ? yes : no)),
  fail: fn('string', fail),
  deepEqual: fn('any any', deepEqual),
  typeOf: fn('any', typeOf),
  typeIs: fn('string any', (type, value) => typeOf(value) === type),
  typeIsLike: fn('string any', (type, value) => [type, `*${type}`].includes(typeOf(value))),
  kindOf: fn('any', kindOf),
  kindIs: fn('string any', (kind, value) => kindOf(value) === kind),
};
