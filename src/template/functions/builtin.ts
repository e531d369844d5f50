import { compareText } from '../../base/data';
import { fail } from '../errors';
import { sprint, sprintf, textOf } from '../format';
import {
  type Functions,
  fn,
  integerOf,
  isNil,
  isTrue,
  kindOf,
  Sized,
  StringMap,
  Struct,
  typeOf,
  type Value,
} from '../values';

/** What can be compared with what: all integers with each other, and otherwise only equal kinds. */
const classOf = (value: Value): string => (integerOf(value) === undefined ? kindOf(value) : 'int');

function mismatch(a: Value, b: Value): never {
  const hint = [a, b].some((value) => typeof value === 'number')
    ? '; numbers from parameters are float64, so write 3.0 or convert with int'
    : '';
  return fail(`${typeOf(a)} cannot be compared with ${typeOf(b)}${hint}`);
}

function equal(a: Value, b: Value): boolean {
  if (isNil(a) || isNil(b)) return [a, b].every((value) => isNil(value) || (Array.isArray(value) && value.nil));
  if (classOf(a) !== classOf(b) || Array.isArray(a) || a instanceof Map) mismatch(a, b);
  return a instanceof Struct && kindOf(a) === 'struct'
    ? a.text === (b as Struct).text
    : (integerOf(a) ?? a) === (integerOf(b) ?? b);
}

function less(a: Value, b: Value): boolean {
  if (classOf(a) !== classOf(b) || !['int', 'float64', 'string'].includes(classOf(a))) mismatch(a, b);
  return typeof a === 'string'
    ? compareText(a, b as string) < 0
    : (integerOf(a) ?? (a as number)) < (integerOf(b) ?? (b as number));
}

function itemOf(holder: Value, key: Value): Value {
  if (holder instanceof Map)
    return typeof key === 'string'
      ? (holder.get(key) ?? (holder instanceof StringMap ? '' : null))
      : fail(`a map's key must be a string, and is ${typeOf(key)}`);
  if (!Array.isArray(holder) && typeof holder !== 'string')
    fail(isNil(holder) ? 'there is no value to index' : `cannot index a ${typeOf(holder)}`);
  const items = typeof holder === 'string' ? Buffer.from(holder) : holder;
  const position = Number(integerOf(key) ?? fail(`an index must be an int, and is ${typeOf(key)}`));
  if (position < 0 || position >= items.length) fail(`the index ${position} is out of range`);
  return typeof holder === 'string' ? new Sized(BigInt(items[position] as number), 'uint8') : items[position];
}

function lengthOf(value: Value): number {
  if (typeof value === 'string') return Buffer.byteLength(value);
  return Array.isArray(value)
    ? value.length
    : value instanceof Map
      ? value.size
      : fail(`${isNil(value) ? 'a missing value' : typeOf(value)} has no length`);
}

/** Percent-encodes what `pattern` matches, byte by byte. */
export function percentEncode(text: string, pattern: RegExp): string {
  return text.replace(pattern, (character) =>
    Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}

const HTML: Record<string, string> = {
  '"': '&#34;',
  "'": '&#39;',
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '\0': '\uFFFD',
};
const joined = (values: Value[]): string => sprint(values.map((value) => value ?? '<no value>'));
/** The renderer evaluates these itself, since they stop early. */
const lazy = fn('any ...any', (first) => first);

export const BUILTIN: Functions = {
  and: lazy,
  or: lazy,
  not: fn('any', (value) => !isTrue(value)),
  eq: fn('any any ...any', (value, ...others) => others.some((other) => equal(value, other))),
  ne: fn('any any', (a, b) => !equal(a, b)),
  lt: fn('any any', less),
  le: fn('any any', (a, b) => less(a, b) || equal(a, b)),
  gt: fn('any any', (a, b) => !less(a, b) && !equal(a, b)),
  ge: fn('any any', (a, b) => !less(a, b)),
  len: fn('any', (value) => BigInt(lengthOf(value))),
  index: fn('any ...any', (holder, ...keys) => keys.reduce(itemOf, holder ?? fail('there is no value to index'))),
  call: fn('any ...any', (value) => fail(`${typeOf(value)} is no function`)),
  print: fn('...any', (...values) => sprint(values)),
  println: fn('...any', (...values) => `${values.map(textOf).join(' ')}\n`),
  printf: fn('string ...any', (format, ...values) => sprintf(format, values)),
  html: fn('...any', (...values) => joined(values).replace(/["'&<>\0]/g, (character) => HTML[character])),
  urlquery: fn('...any', (...values) => percentEncode(joined(values), /[^\w.~ -]/gu).replaceAll(' ', '+')),
  js: fn('...any', (...values) =>
    joined(values).replace(/[\\'"<>&=]|[^ \x7f\p{L}\p{M}\p{N}\p{P}\p{S}]/gu, (character) =>
      '\\\'"'.includes(character)
        ? `\\${character}`
        : `\\u${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`,
    ),
  ),
};
