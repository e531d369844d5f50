// Writes maps and lists of one-line values with the same bytes as the `yaml` package, many times as fast. The package
// still decides how to write each value that is not a plain word.
import { cachedRecent, type Data } from '../../base/data';
import { DEPENDS_ON_INDENTATION, writeInFull } from '../write-in-full';

/** Names, paths and URLs, which need no quotes unless they are among `NOT_TEXT`. */
const WORD = /^[A-Za-z][\w./-]*(?::[\w./-]+)?$/;
/** YAML 1.1 reads `e3` as a number. */
const NOT_TEXT = /^(?:y|n|yes|no|on|off|true|false|null|e-?\d+)$/i;
/** With its escapes, a longer key may be so long that it is written on a line of its own. */
const LONGEST_KEY = 128;

/** Wraps `write` so that it is asked only about new texts that stay on one line. */
function textWriter(write: (text: string) => string): (text: string) => string | undefined {
  return cachedRecent(2000, (text) => {
    if (WORD.test(text) && !NOT_TEXT.test(text)) return text;
    return DEPENDS_ON_INDENTATION.test(text) ? undefined : write(text);
  });
}

const writeKey = textWriter((key) => writeInFull({ [key]: 0 }).slice(0, -': 0\n'.length));
const writeText = textWriter((text) => writeInFull([text]).slice('- '.length, -1));

function writeScalar(value: unknown): string | undefined {
  if (typeof value === 'string') return writeText(value);
  const isInteger = Number.isSafeInteger(value) && !Object.is(value, -0);
  return isInteger || typeof value === 'boolean' || value === null ? String(value) : undefined;
}

const isPlainMap = (value: unknown): value is Data =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** Each of these returns whole lines, with `head` before the first and `indent` before each of the others. */
function writeList(list: readonly unknown[], head: string, indent: string): string | undefined {
  let lines = '';
  for (const item of list) {
    const itemHead = `${lines === '' ? head : indent}- `;
    const written = writeValue(item, itemHead, itemHead, `${indent}  `);
    if (written === undefined) return undefined;
    lines += written;
  }
  return lines;
}

function writeMap(map: Data, head: string, indent: string): string | undefined {
  const inner = `${indent}  `;
  let lines = '';
  for (const key of Object.keys(map)) {
    const value = map[key];
    if (value === undefined) continue;
    const writtenKey = key.length <= LONGEST_KEY ? writeKey(key) : undefined;
    if (writtenKey === undefined) return undefined;
    const start = (lines === '' ? head : indent) + writtenKey;
    const written = writeValue(value, `${start}: `, typeof value === 'object' ? `${start}:\n${inner}` : '', inner);
    if (written === undefined) return undefined;
    lines += written;
  }
  return lines;
}

/** `scalarHead` goes before a value that stays on the line, and `blockHead` before the first entry of any other. */
function writeValue(value: unknown, scalarHead: string, blockHead: string, indent: string): string | undefined {
  if (Array.isArray(value)) return value.length === 0 ? `${scalarHead}[]\n` : writeList(value, blockHead, indent);
  if (isPlainMap(value)) {
    const lines = writeMap(value, blockHead, indent);
    return lines === '' ? `${scalarHead}{}\n` : lines;
  }
  const scalar = writeScalar(value);
  return scalar === undefined ? undefined : `${scalarHead}${scalar}\n`;
}

/** One document, or undefined if it is not a map or a list, or if it has a value that needs several lines. */
export function writeSimple(document: unknown): string | undefined {
  return typeof document === 'object' && document !== null ? writeValue(document, '', '', '') : undefined;
}
