import { compareText, isData } from '../../../base/data';
import { goQuote, textOf } from '../../../template/format';
import { plainScalar } from '../../../yaml/read';

// What `toYaml` gives lands in annotations and Helm values as text, so it must match Go's writer to the byte.

const WIDTH = 80;
const DATE_OR_TIME =
  /^\d{4}-\d\d?-\d\d?($|[Tt ]\d)|^[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?$|^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;
const UNPRINTABLE = /[^\n -~\u00a0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
const NOT_PLAIN = /^([#,[\]{}&*!|>'"%@` ]|[-?](\s|$)|---|\.\.\.)|:(\s|$)|\s#| $/;

/** Other characters come before letters, and runs of digits go by their value. */
const sortKey = (key: string): string =>
  key.replace(/\d+|./gsu, (part) =>
    /\d/.test(part) ? `1${part.padStart(20, '0')}` : /\p{L}/u.test(part) ? `2${part}` : `0${part}`,
  );

/** Breaks at the first single space past the width. */
function fold(text: string, column: number, indent: number): string {
  const [first, ...words] = text.split(/(?<=[^ ]) (?=[^ ])/);
  let end = column + first.length;
  return words.reduce((done, word) => {
    const breaks = end > WIDTH;
    end = (breaks ? indent : end + 1) + word.length;
    return done + (breaks ? `\n${' '.repeat(indent)}` : ' ') + word;
  }, first);
}

function literal(text: string, indent: number): string {
  const chomp = !text.endsWith('\n') ? '-' : text === '\n' || text.endsWith('\n\n') ? '+' : '';
  const lines = text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => line && ' '.repeat(indent) + line);
  return `|${/^[ \n]/.test(text) ? '2' : ''}${chomp}\n${lines.join('\n')}`;
}

/** `column` is where it starts; a key, which is never folded, has none. */
function scalar(value: unknown, indent: number, column = Number.NEGATIVE_INFINITY): string {
  if (typeof value === 'number')
    return Number.isInteger(value) && Math.abs(value) < 2 ** 64 ? String(value) : textOf(value);
  if (typeof value !== 'string') return Array.isArray(value) ? '[]' : isData(value) ? '{}' : String(value);
  const multiline = value.includes('\n');
  const escapes = UNPRINTABLE.test(value) || (multiline && (/ (\n|$)/.test(value) || column < 0));
  if (multiline && !escapes) return literal(value, indent);
  if (escapes || value === '' || plainScalar(value) !== value || DATE_OR_TIME.test(value))
    return fold(goQuote(value), column, indent);
  return fold(NOT_PLAIN.test(value) ? `'${value.replaceAll("'", "''")}'` : value, column, indent);
}

const isBlock = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && Object.keys(value).length > 0;

/** The lines of a map or list, of which the first is not indented. */
function block(value: object, indent: number): string {
  const next = indent + 2;
  const entry = ([key, item]: [string, unknown]): string => {
    const head = `${scalar(key, next)}:`;
    if (!isBlock(item)) return `${head} ${scalar(item, next, indent + head.length + 1)}`;
    const inner = Array.isArray(item) ? indent : next;
    return `${head}\n${' '.repeat(inner)}${block(item, inner)}`;
  };
  const parts = Array.isArray(value)
    ? value.map((item) => `- ${isBlock(item) ? block(item, next) : scalar(item, next, next)}`)
    : Object.entries(value)
        .sort(([a], [b]) => compareText(sortKey(a), sortKey(b)))
        .map(entry);
  return parts.join(`\n${' '.repeat(indent)}`);
}

export function goYaml(value: unknown): string {
  return isBlock(value) ? block(value, 0) : scalar(value, 2, 0);
}
