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
  SizedInteger,
  StringMap,
  Struct,
  typeOf,
  type Value,
} from '../values';

/** Two values can be compared if they have the same basic kind. All integer types have the same one. */
const basicKindOf = (value: Value): string => (integerOf(value) === undefined ? kindOf(value) : 'int');

const ORDERED_KINDS = ['int', 'float64', 'string'];

function failToCompare(a: Value, b: Value): never {
  const hasFloat = typeof a === 'number' || typeof b === 'number';
  const hint = hasFloat ? '; numbers from parameters are float64, so write 3.0 or convert with int' : '';
  fail(`${typeOf(a)} cannot be compared with ${typeOf(b)}${hint}`);
}

const equalsNil = (value: Value): boolean => isNil(value) || (Array.isArray(value) && value.nil === true);

function equal(a: Value, b: Value): boolean {
  if (isNil(a) || isNil(b)) return equalsNil(a) && equalsNil(b);
  if (basicKindOf(a) !== basicKindOf(b) || Array.isArray(a) || a instanceof Map) failToCompare(a, b);
  if (a instanceof Struct && kindOf(a) === 'struct') return a.text === (b as Struct).text;
  return (integerOf(a) ?? a) === (integerOf(b) ?? b);
}

function less(a: Value, b: Value): boolean {
  const kind = basicKindOf(a);
  if (kind !== basicKindOf(b) || !ORDERED_KINDS.includes(kind)) failToCompare(a, b);
  if (typeof a === 'string') return compareText(a, b as string) < 0;
  return (integerOf(a) ?? (a as number)) < (integerOf(b) ?? (b as number));
}

function checkedIndex(key: Value, length: number): number {
  const integer = integerOf(key);
  if (integer === undefined) fail(`an index must be an int, but got ${typeOf(key)}`);
  const index = Number(integer);
  if (index < 0 || index >= length) fail(`the index ${index} is out of range`);
  return index;
}

/** An entry of a map, an item of a list, or a byte of a string. */
function itemOf(container: Value, key: Value): Value {
  if (isNil(container)) fail('there is no value to index');
  if (container instanceof Map) {
    if (typeof key !== 'string') fail(`a map's key must be a string, but got ${typeOf(key)}`);
    const zeroValue = container instanceof StringMap ? '' : null;
    return container.get(key) ?? zeroValue;
  }
  if (Array.isArray(container)) return container[checkedIndex(key, container.length)];
  if (typeof container !== 'string') fail(`cannot index a ${typeOf(container)}`);
  const bytes = Buffer.from(container);
  const byte = bytes[checkedIndex(key, bytes.length)];
  return new SizedInteger(BigInt(byte), 'uint8');
}

function lengthOf(value: Value): number {
  if (typeof value === 'string') return Buffer.byteLength(value);
  if (Array.isArray(value)) return value.length;
  if (value instanceof Map) return value.size;
  if (isNil(value)) fail('a missing value has no length');
  fail(`${typeOf(value)} has no length`);
}

/** Percent-encodes what `pattern` matches, byte by byte. */
export function percentEncode(text: string, pattern: RegExp): string {
  return text.replace(pattern, (character) => {
    const hex = Buffer.from(character).toString('hex').toUpperCase();
    return hex.replace(/../g, '%$&');
  });
}

function escapeForJavaScript(text: string): string {
  return text.replace(/[\\'"<>&=]|[^ \x7f\p{L}\p{M}\p{N}\p{P}\p{S}]/gu, (character) => {
    if ('\\\'"'.includes(character)) return `\\${character}`;
    const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return `\\u${hex.padStart(4, '0')}`;
  });
}

const HTML_ESCAPES: Record<string, string> = {
  '"': '&#34;',
  "'": '&#39;',
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '\0': '\uFFFD',
};
const textToEscape = (values: Value[]): string => sprint(values.map((value) => value ?? '<no value>'));
/** Only declares `and` and `or`. The renderer evaluates them itself, because they may skip arguments. */
const andOr = fn('any ...any', (first) => first);

/** The functions that are part of Go's text/template. */
export const BUILTIN: Functions = {
  and: andOr,
  or: andOr,
  not: fn('any', (value) => !isTrue(value)),
  eq: fn('any any ...any', (value, ...others) => others.some((other) => equal(value, other))),
  ne: fn('any any', (a, b) => !equal(a, b)),
  lt: fn('any any', less),
  le: fn('any any', (a, b) => less(a, b) || equal(a, b)),
  gt: fn('any any', (a, b) => !less(a, b) && !equal(a, b)),
  ge: fn('any any', (a, b) => !less(a, b)),
  len: fn('any', (value) => BigInt(lengthOf(value))),
  index: fn('any ...any', (container, ...keys) => keys.reduce(itemOf, container ?? fail('there is no value to index'))),
  call: fn('any ...any', (value) => fail(`${typeOf(value)} is not a function`)),
  print: fn('...any', (...values) => sprint(values)),
  println: fn('...any', (...values) => `${values.map(textOf).join(' ')}\n`),
  printf: fn('string ...any', (format, ...values) => sprintf(format, values)),
  html: fn('...any', (...values) => textToEscape(values).replace(/["'&<>\0]/g, (character) => HTML_ESCAPES[character])),
  urlquery: fn('...any', (...values) => percentEncode(textToEscape(values), /[^\w.~ -]/gu).replaceAll(' ', '+')),
  js: fn('...any', (...values) => escapeForJavaScript(textToEscape(values))),
};
