// Writes YAML with exactly the same bytes as Go's writer. The result of the template function `toYaml` becomes text
// in annotations and Helm values, and Fleet expands `${ }` in the text that it writes for a bundle's values.
import { isData, sortedBy } from '../base/data';
import { goQuote, textOf } from '../template/format';
import { plainScalar } from './plain-scalar';

const LINE_WIDTH = 80;
/** Dates, times, infinity and NaN. Go's writer quotes text that looks like one of these. */
const LOOKS_LIKE_OTHER_TYPE =
  /^\d{4}-\d\d?-\d\d?($|[Tt ]\d)|^[-+]?\d[\d_]*(:[0-5]?\d)+(\.[\d_]*)?$|^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/;
const UNPRINTABLE = /[^\n -~\u00a0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
/** Text that would be read as YAML syntax if it had no quotes. */
const NEEDS_QUOTES = /^([#,[\]{}&*!|>'"%@` ]|[-?](\s|$)|---|\.\.\.)|:(\s|$)|\s#| $/;

/** Go sorts keys with other characters first, then numbers by their value, and then letters. */
function sortKey(key: string): string {
  return key.replace(/\d+|./gsu, (part) => {
    if (/\d/.test(part)) return `1${part.padStart(20, '0')}`;
    return /\p{L}/u.test(part) ? `2${part}` : `0${part}`;
  });
}

/** Breaks a line at the first single space after `LINE_WIDTH`. The text starts at `startColumn`. */
function foldLines(text: string, startColumn: number | undefined, indent: number): string {
  if (startColumn === undefined) return text;
  const [firstWord, ...words] = text.split(/(?<=[^ ]) (?=[^ ])/);
  let result = firstWord;
  let column = startColumn + firstWord.length;
  for (const word of words) {
    if (column > LINE_WIDTH) {
      result += `\n${' '.repeat(indent)}${word}`;
      column = indent + word.length;
    } else {
      result += ` ${word}`;
      column += 1 + word.length;
    }
  }
  return result;
}

/** The sign after `|` that says how many line breaks end the text. */
function chompingIndicator(text: string): string {
  if (!text.endsWith('\n')) return '-';
  return text === '\n' || text.endsWith('\n\n') ? '+' : '';
}

function writeLiteralBlock(text: string, indent: number): string {
  const indentationIndicator = /^[ \n]/.test(text) ? '2' : '';
  const lines = text.replace(/\n$/, '').split('\n');
  const indented = lines.map((line) => (line === '' ? '' : ' '.repeat(indent) + line));
  return `|${indentationIndicator}${chompingIndicator(text)}\n${indented.join('\n')}`;
}

function needsDoubleQuotes(text: string): boolean {
  if (text === '' || text.includes('\n') || UNPRINTABLE.test(text)) return true;
  return plainScalar(text) !== text || LOOKS_LIKE_OTHER_TYPE.test(text);
}

/** `column` is where the text starts. It is undefined for a key, which is always written on one line. */
function writeString(text: string, indent: number, column?: number): string {
  if (text.includes('\n') && column !== undefined) {
    const hasTrailingSpace = / (\n|$)/.test(text);
    if (!hasTrailingSpace && !UNPRINTABLE.test(text)) return writeLiteralBlock(text, indent);
  }
  let written = text;
  if (needsDoubleQuotes(text)) written = goQuote(text);
  else if (NEEDS_QUOTES.test(text)) written = `'${text.replaceAll("'", "''")}'`;
  return foldLines(written, column, indent);
}

/** Writes a scalar, an empty list or an empty map. */
function writeSimpleValue(value: unknown, indent: number, column: number): string {
  if (typeof value === 'string') return writeString(value, indent, column);
  if (typeof value === 'number') {
    const fitsInInteger = Number.isInteger(value) && Math.abs(value) < 2 ** 64;
    return fitsInInteger ? String(value) : textOf(value);
  }
  if (Array.isArray(value)) return '[]';
  return isData(value) ? '{}' : String(value);
}

const hasEntries = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && Object.keys(value).length > 0;

function writeListItem(item: unknown, indent: number): string {
  const itemIndent = indent + 2;
  const written = hasEntries(item) ? writeCollection(item, itemIndent) : writeSimpleValue(item, itemIndent, itemIndent);
  return `- ${written}`;
}

function writeMapEntry(key: string, value: unknown, indent: number): string {
  const head = `${writeString(key, indent + 2)}:`;
  if (!hasEntries(value)) {
    const column = indent + head.length + 1;
    return `${head} ${writeSimpleValue(value, indent + 2, column)}`;
  }
  // Go does not indent a list under its key.
  const valueIndent = Array.isArray(value) ? indent : indent + 2;
  return `${head}\n${' '.repeat(valueIndent)}${writeCollection(value, valueIndent)}`;
}

/** Writes a map or a list. The caller indents the first line. */
function writeCollection(value: object, indent: number): string {
  const separator = `\n${' '.repeat(indent)}`;
  if (Array.isArray(value)) return value.map((item) => writeListItem(item, indent)).join(separator);
  const entries = sortedBy(Object.entries(value), ([key]) => sortKey(key));
  return entries.map(([key, item]) => writeMapEntry(key, item, indent)).join(separator);
}

export function goYaml(value: unknown): string {
  return hasEntries(value) ? writeCollection(value, 0) : writeSimpleValue(value, 2, 0);
}
