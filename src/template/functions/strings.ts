import { fail } from '../errors';
import { goQuote, textOf } from '../format';
import { spendText } from '../meter';
import { type Functions, fn, isNil, nilList, StringMap, strings, type Value } from '../values';

/** Go slices strings by byte. */
function slice(text: string, start: number, end = Buffer.byteLength(text)): string {
  const bytes = Buffer.from(text);
  if (start < 0 || start > end || end > bytes.length)
    fail(`[${start}:${end}] is out of range for ${bytes.length} bytes`);
  return bytes.toString('utf8', start, end);
}

function truncate(length: number, text: string): string {
  const size = Buffer.byteLength(text);
  if (Math.abs(length) >= size) return text;
  return length < 0 ? slice(text, size + length) : slice(text, 0, length);
}

function abbreviate(text: string, from: number, width: number): string {
  const size = Buffer.byteLength(text);
  if (size <= width) return text;
  const offset = Math.min(from, size - (width - 3));
  if (offset <= 4) return `${slice(text, 0, width - 3)}...`;
  if (width < 7) return '';
  return `...${offset + width - 3 < size ? abbreviate(slice(text, offset), 0, width - 3) : slice(text, size - (width - 3))}`;
}

function trimSet(cutset: string, text: string): string {
  const characters = [...text];
  const set = new Set(cutset);
  const kept = (character: string): boolean => !set.has(character);
  return characters.slice(Math.max(0, characters.findIndex(kept)), characters.findLastIndex(kept) + 1).join('');
}

function repeat(times: number, text: string): string {
  if (times < 0) fail('the count is negative');
  spendText(times * text.length);
  return text.repeat(text === '' ? 0 : times);
}

function joinPaid(parts: readonly string[], separator: string): string {
  spendText(parts.reduce((total, part) => total + part.length + separator.length, 0));
  return parts.join(separator);
}

function split(separator: string, text: string, most = -1): string[] {
  const parts = separator === '' ? [...text] : text.split(separator);
  return most < 0 || parts.length <= most
    ? parts
    : most === 0
      ? []
      : [...parts.slice(0, most - 1), parts.slice(most - 1).join(separator)];
}

function wrap(text: string, width: number, newline: string, breaksWords: boolean): string {
  const lines: string[] = [];
  let start = 0;
  while (text.length - start > width) {
    if (text[start] === ' ') {
      start++;
      continue;
    }
    const before = text.slice(start, start + width + 1).lastIndexOf(' ');
    const end = before >= 0 ? start + before : breaksWords ? start + width : text.indexOf(' ', start + width);
    if (end < 0) break;
    lines.push(text.slice(start, end));
    start = text[end] === ' ' ? end + 1 : end;
  }
  return joinPaid([...lines, text.slice(start)], newline || '\n');
}

export function textsOf(value: Value): string[] {
  return (Array.isArray(value) ? value : [value]).filter((item) => !isNil(item)).map(textOf);
}

const indent = (width: number, text: string): string =>
  repeat(width, ' ') + joinPaid(text.split('\n'), `\n${repeat(width, ' ')}`);
const numbered = (parts: string[]): StringMap => new StringMap(parts.map((part, index) => [`_${index}`, part]));
const trimAll = fn('string string', trimSet);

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
  substr: fn('int int string', (start, end, text) =>
    start < 0 ? slice(text, 0, end) : slice(text, start, end < 0 || end > Buffer.byteLength(text) ? undefined : end),
  ),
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
    joinPaid(old === '' ? ['', ...text, ''] : text.split(old), added),
  ),
  plural: fn('string string int', (one, many, amount) => (amount === 1 ? one : many)),
  toString: fn('any', textOf),
  toStrings: fn('any', (value) => strings(textsOf(value))),
  join: fn('string any', (separator, value) => joinPaid(textsOf(value), separator)),
  split: fn('string string', (separator, text) => numbered(split(separator, text))),
  splitn: fn('string int string', (separator, most, text) => numbered(split(separator, text, most))),
  splitList: fn('string string', (separator, text) =>
    text + separator === '' ? nilList('[]string') : strings(split(separator, text)),
  ),
};
