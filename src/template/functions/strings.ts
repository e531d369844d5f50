import { fail } from '../errors';
import { goQuote, textOf } from '../format';
import { spendText } from '../meter';
import { type Functions, fn, isNil, nilList, StringMap, stringList, type Value } from '../values';

/** Go slices strings by byte. */
function sliceBytes(text: string, start: number, end = Buffer.byteLength(text)): string {
  const bytes = Buffer.from(text);
  if (start < 0 || start > end || end > bytes.length)
    fail(`[${start}:${end}] is out of range for ${bytes.length} bytes`);
  return bytes.toString('utf8', start, end);
}

/** A negative `start` means the start of the text. An `end` that is negative or too large means its end. */
function substring(start: number, end: number, text: string): string {
  if (start < 0) return sliceBytes(text, 0, end);
  if (end < 0 || end > Buffer.byteLength(text)) return sliceBytes(text, start);
  return sliceBytes(text, start, end);
}

/** A negative length keeps the end of the text. */
function truncate(length: number, text: string): string {
  const size = Buffer.byteLength(text);
  if (Math.abs(length) >= size) return text;
  return length < 0 ? sliceBytes(text, size + length) : sliceBytes(text, 0, length);
}

/** Shortens a text to `width` bytes, starting near the byte `from`. Each end that is cut off becomes `...`. */
function abbreviate(text: string, from: number, width: number): string {
  const size = Buffer.byteLength(text);
  if (size <= width) return text;
  const offset = Math.min(from, size - (width - 3));
  if (offset <= 4) return `${sliceBytes(text, 0, width - 3)}...`;
  if (width < 7) return '';
  const reachesEnd = offset + width - 3 >= size;
  const rest = reachesEnd ? sliceBytes(text, size - (width - 3)) : abbreviate(sliceBytes(text, offset), 0, width - 3);
  return `...${rest}`;
}

function trimCharacters(cutset: string, text: string): string {
  const characters = [...text];
  const set = new Set(cutset);
  const isKept = (character: string): boolean => !set.has(character);
  const start = Math.max(0, characters.findIndex(isKept));
  const end = characters.findLastIndex(isKept) + 1;
  return characters.slice(start, end).join('');
}

function repeat(times: number, text: string): string {
  if (times < 0) fail('the count is negative');
  spendText(times * text.length);
  return text.repeat(text === '' ? 0 : times);
}

/** Joins the parts, but first checks that the result is not too long. */
function joinWithinLimit(parts: readonly string[], separator: string): string {
  spendText(parts.reduce((total, part) => total + part.length + separator.length, 0));
  return parts.join(separator);
}

/** Splits into at most `limit` parts, of which the last contains the rest. A negative limit means no limit. */
function split(separator: string, text: string, limit = -1): string[] {
  if (limit === 0) return [];
  const parts = separator === '' ? [...text] : text.split(separator);
  if (limit < 0 || parts.length <= limit) return parts;
  const rest = parts.slice(limit - 1).join(separator);
  return [...parts.slice(0, limit - 1), rest];
}

/** Where the line that begins at `start` ends, or -1 if the rest of the text is one word that cannot be broken. */
function findLineEnd(text: string, start: number, width: number, breaksWords: boolean): number {
  const lastSpace = text.slice(start, start + width + 1).lastIndexOf(' ');
  if (lastSpace >= 0) return start + lastSpace;
  return breaksWords ? start + width : text.indexOf(' ', start + width);
}

function wrap(text: string, width: number, newline: string, breaksWords: boolean): string {
  const lines: string[] = [];
  let start = 0;
  while (text.length - start > width) {
    if (text[start] === ' ') {
      start++;
      continue;
    }
    const end = findLineEnd(text, start, width, breaksWords);
    if (end < 0) break;
    lines.push(text.slice(start, end));
    start = text[end] === ' ' ? end + 1 : end;
  }
  return joinWithinLimit([...lines, text.slice(start)], newline || '\n');
}

/** The items of a list as text, without those that are nil. Any other value counts as a list of one item. */
export function textsOf(value: Value): string[] {
  const items = Array.isArray(value) ? value : [value];
  return items.filter((item) => !isNil(item)).map(textOf);
}

const indent = (width: number, text: string): string =>
  repeat(width, ' ') + joinWithinLimit(text.split('\n'), `\n${repeat(width, ' ')}`);
/** Sprig's `split` returns a map with the keys `_0`, `_1`, and so on. */
const numberedMap = (parts: string[]): StringMap => new StringMap(parts.map((part, index) => [`_${index}`, part]));
const trimAll = fn('string string', trimCharacters);

export const STRINGS: Functions = {
  hello: fn('', () => 'Hello!'),
  trim: fn('string', (text) => text.trim()),
  trimAll,
  trimall: trimAll,
  trimPrefix: fn('string string', (prefix, text) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
  trimSuffix: fn('string string', (suffix, text) =>
    text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text,
  ),
  nospace: fn('string', (text) => text.replace(/\s/g, '')),
  trunc: fn('int string', truncate),
  substr: fn('int int string', substring),
  abbrev: fn('int string', (width, text) => (width < 4 ? text : abbreviate(text, 0, width))),
  abbrevboth: fn('int int string', (left, width, text) =>
    width < 4 || (left > 0 && width < 7) ? text : abbreviate(text, left, width),
  ),
  initials: fn('string', (text) => (text.match(/(?<!\S)\S/gu) ?? []).join('')),
  repeat: fn('int string', repeat),
  wrap: fn('int string', (width, text) => wrap(text, Math.max(1, width), '\n', false)),
  wrapWith: fn('int string string', (width, newline, text) => wrap(text, Math.max(1, width), newline, true)),
  contains: fn('string string', (part, text) => text.includes(part)),
  hasPrefix: fn('string string', (prefix, text) => text.startsWith(prefix)),
  hasSuffix: fn('string string', (suffix, text) => text.endsWith(suffix)),
  quote: fn('...any', (...values) =>
    textsOf(values)
      .map((text) => goQuote(text))
      .join(' '),
  ),
  squote: fn('...any', (...values) =>
    textsOf(values)
      .map((text) => `'${text}'`)
      .join(' '),
  ),
  cat: fn('...any', (...values) => textsOf(values).join(' ')),
  indent: fn('int string', indent),
  nindent: fn('int string', (width, text) => `\n${indent(width, text)}`),
  replace: fn('string string string', (old, added, text) =>
    joinWithinLimit(old === '' ? ['', ...text, ''] : text.split(old), added),
  ),
  plural: fn('string string int', (one, many, amount) => (amount === 1 ? one : many)),
  toString: fn('any', textOf),
  toStrings: fn('any', (value) => stringList(textsOf(value))),
  join: fn('string any', (separator, value) => joinWithinLimit(textsOf(value), separator)),
  split: fn('string string', (separator, text) => numberedMap(split(separator, text))),
  splitn: fn('string int string', (separator, limit, text) => numberedMap(split(separator, text, limit))),
  splitList: fn('string string', (separator, text) =>
    text === '' && separator === '' ? nilList('[]string') : stringList(split(separator, text)),
  ),
};
