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
  stringList,
  typeOf,
  type Value,
} from '../values';
import { toInteger } from './numbers';
import { textsOf } from './strings';
import { mustVariants } from './variants';

/** Returns the argument if it is a list, and counts the work of going through it. */
function items(value: Value): List {
  if (!Array.isArray(value)) {
    const found = isNil(value) ? 'no value' : typeOf(value);
    fail(`expects a list, but got ${found}`);
  }
  spendItems(value.length);
  return value;
}

const includes = (list: readonly Value[], wanted: Value): boolean => list.some((item) => deepEqual(item, wanted));

function sliceOrNil(value: Value, start: number, end?: number): List {
  const list = items(value);
  return list.length === 0 ? nilList() : list.slice(start, end);
}

function slice(value: Value, bounds: Value[]): Value {
  const list = items(value);
  if (list.length === 0) return null;
  const start = bounds.length > 0 ? Number(toInteger(bounds[0])) : 0;
  const end = bounds.length > 1 ? Number(toInteger(bounds[1])) : list.length;
  if (start < 0 || start > end || end > list.length) fail(`[${start}:${end}] is out of range for ${list.length} items`);
  return listOf(list.type, list.slice(start, end));
}

function chunk(size: number, value: Value): List {
  const list = items(value);
  if (size <= 0) fail('the size must be at least 1');
  const chunks: Value[] = [];
  for (let start = 0; start < list.length; start += size) chunks.push(list.slice(start, start + size));
  return listOf('[][]interface {}', chunks);
}

function concat(values: Value[]): List {
  const all = values.flatMap(items);
  return all.length > 0 ? all : nilList();
}

/** The arguments are keys and values in turn. A last key without a value gets an empty string. */
function dictOf(args: Value[]): Dict {
  const dict: Dict = new Map();
  for (let index = 0; index < args.length; index += 2) {
    const value = index + 1 < args.length ? args[index + 1] : '';
    dict.set(textOf(args[index]), value);
  }
  return dict;
}

/** The arguments are one or more keys, then a default, and then a dict. */
function dig(args: Value[]): Value {
  if (args.length < 3) fail('needs a key, a default and a dict');
  const keys = args.slice(0, -2);
  const fallback = args.at(-2);
  let current = args.at(-1);
  for (const key of keys) {
    if (typeof key !== 'string') fail('a key must be a string');
    if (!isDict(current)) {
      const hint = 'use index on labels, annotations and values';
      fail(`cannot look for ${JSON.stringify(key)} in ${typeOf(current)}; ${hint}`, { names: [key, 'index'] });
    }
    if (!current.has(key)) return fallback;
    current = current.get(key);
  }
  return current;
}

function deepCopy(value: Value): Value {
  spend(1);
  if (Array.isArray(value)) return value.nil ? value : listOf(value.type, value.map(deepCopy));
  if (!(value instanceof Map)) return value;
  const copy: Dict = value instanceof StringMap ? new StringMap() : new Map();
  for (const [key, item] of value) copy.set(key, deepCopy(item));
  return copy;
}

function mergeFunction(overwrite: boolean): Callable {
  return fn('dict ...dict', (target, ...sources) => {
    for (const source of sources) mergeInto(target, source, overwrite);
    return target;
  });
}

function filterKeys(dict: Dict, keep: (key: string) => boolean): Dict {
  return new Map(sortedEntries(dict).filter(([key]) => keep(key)));
}

const list = fn('...any', (...values) => values);
const append = fn('any any', (value, item) => [...items(value), item]);

const WITH_MUST_VARIANT: Functions = {
  append,
  push: append,
  prepend: fn('any any', (value, item) => [item, ...items(value)]),
  first: fn('any', (value) => items(value).at(0) ?? null),
  last: fn('any', (value) => items(value).at(-1) ?? null),
  rest: fn('any', (value) => sliceOrNil(value, 1)),
  initial: fn('any', (value) => sliceOrNil(value, 0, -1)),
  reverse: fn('any', (value) => items(value).toReversed()),
  compact: fn('any', (value) => items(value).filter(isTrue)),
  uniq: fn('any', (value) =>
    items(value).filter((item, index, all) => all.findIndex((other) => deepEqual(other, item)) === index),
  ),
  without: fn('any ...any', (value, ...unwanted) => items(value).filter((item) => !includes(unwanted, item))),
  has: fn('any any', (wanted, value) => !isNil(value) && includes(items(value), wanted)),
  slice: fn('any ...any', (value, ...bounds) => slice(value, bounds)),
  chunk: fn('int any', chunk),
  merge: mergeFunction(false),
  mergeOverwrite: mergeFunction(true),
  deepCopy: fn('any', (value) => deepCopy(value ?? fail('there is no value to copy'))),
};

export const COLLECTIONS: Functions = {
  ...WITH_MUST_VARIANT,
  ...mustVariants(WITH_MUST_VARIANT),
  list,
  tuple: list,
  concat: fn('...any', (...lists) => concat(lists)),
  sortAlpha: fn('any', (value) => stringList(Array.isArray(value) ? sorted(textsOf(items(value))) : [textOf(value)])),
  dict: fn('...any', (...args) => dictOf(args)),
  get: fn('dict string', (dict, key) => (dict.has(key) ? dict.get(key) : '')),
  set: fn('dict string any', (dict, key, value) => dict.set(key, value)),
  unset: fn('dict string', (dict, key) => {
    dict.delete(key);
    return dict;
  }),
  hasKey: fn('dict string', (dict, key) => dict.has(key)),
  pluck: fn('string ...dict', (key, ...dicts) => dicts.filter((dict) => dict.has(key)).map((dict) => dict.get(key))),
  // Go returns these in random order, so sorted order is one of the correct results.
  keys: fn('...dict', (...dicts) => stringList(dicts.flatMap(sortedEntries).map(([key]) => key))),
  values: fn('dict', (dict) => sortedEntries(dict).map(([, value]) => value)),
  pick: fn('dict ...string', (dict, ...keys) => filterKeys(dict, (key) => keys.includes(key))),
  omit: fn('dict ...string', (dict, ...keys) => filterKeys(dict, (key) => !keys.includes(key))),
  dig: fn('...any', (...args) => dig(args)),
  default: fn('any ...any', (fallback, ...given) => (isTrue(given[0]) ? given[0] : fallback)),
  empty: fn('any', (value) => !isTrue(value)),
  coalesce: fn('...any', (...values) => values.find(isTrue) ?? null),
  all: fn('...any', (...values) => values.every(isTrue)),
  any: fn('...any', (...values) => values.some(isTrue)),
  ternary: fn('any any bool', (yes, no, condition) => (condition ? yes : no)),
  fail: fn('string', (message) => fail(message)),
  deepEqual: fn('any any', deepEqual),
  typeOf: fn('any', typeOf),
  typeIs: fn('string any', (type, value) => typeOf(value) === type),
  typeIsLike: fn('string any', (type, value) => [type, `*${type}`].includes(typeOf(value))),
  kindOf: fn('any', kindOf),
  kindIs: fn('string any', (kind, value) => kindOf(value) === kind),
};
