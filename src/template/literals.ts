import { syntaxError } from './errors';
import type { Token } from './lexer';

/** The byte that each one-letter escape, such as `\n`, stands for. */
const LETTER_ESCAPES: Record<string, number> = { a: 7, b: 8, f: 12, n: 10, r: 13, t: 9, v: 11, '\\': 92 };
const ESCAPE = /(\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-3][0-7]{2}|.))/s;
const MAX_CODE_POINT = 0x10ffff;

/** The bytes that an escape sequence in `literal` stands for. */
function bytesOfEscape(sequence: string, literal: Token): Buffer {
  const letter = sequence[1];
  const quoteCharacter = literal.text[0];
  if (letter === quoteCharacter) return Buffer.from(letter);
  if (Object.hasOwn(LETTER_ESCAPES, letter)) return Buffer.of(LETTER_ESCAPES[letter]);
  const hasDigits = sequence.length > 2;
  const isOctal = /\d/.test(letter);
  const code = isOctal ? Number.parseInt(sequence.slice(1), 8) : Number.parseInt(sequence.slice(2), 16);
  if (!hasDigits || code > MAX_CODE_POINT) {
    const message = `${sequence} is not a valid escape; write \\${sequence}, or use a raw string in backticks`;
    throw syntaxError(message, literal.offset);
  }
  return 'uU'.includes(letter) ? Buffer.from(String.fromCodePoint(code)) : Buffer.of(code);
}

/** The text of a Go string or character literal. */
export function unquote(literal: Token): string {
  const body = literal.text.slice(1, -1);
  if (literal.text[0] === '`') return body.replaceAll('\r', '');
  // An escape such as \xc3 is one byte, so the text is built from bytes. `split` puts the escapes at the odd indexes.
  const parts = body.split(ESCAPE);
  const bytes = parts.map((part, index) => (index % 2 === 0 ? Buffer.from(part) : bytesOfEscape(part, literal)));
  return Buffer.concat(bytes).toString();
}

const INTEGER = /^([-+]?)(0[xX][\da-fA-F]+|0[bB][01]+|0[oO]?[0-7]+|0|[1-9]\d*)$/;
const DIGIT_SEPARATOR = /(?<=[\da-zA-Z])_(?=[\da-fA-F])/g;
/** Enough for 64 bits in binary. Converting a much longer text would be slow. */
const MAX_DIGITS = 70;

/** Parses an integer in any of Go's bases, where a leading 0 means octal. Undefined unless it is a valid int64. */
export function parseInteger(text: string): bigint | undefined {
  const match = INTEGER.exec(text.replace(DIGIT_SEPARATOR, ''));
  if (!match) return undefined;
  const [, sign, digits] = match;
  if (digits.length > MAX_DIGITS) return undefined;
  const magnitude = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  const value = sign === '-' ? -magnitude : magnitude;
  return BigInt.asIntN(64, value) === value ? value : undefined;
}

export const FLOAT = /^[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?$/;

function codePointOf(literal: Token): bigint {
  const characters = [...unquote(literal)];
  if (characters.length !== 1) {
    throw syntaxError(`${literal.text} is not a single character; put text in double quotes`, literal.offset);
  }
  return BigInt(characters[0].codePointAt(0) ?? 0);
}

/** The value of a number or character literal. It is an `int`, unless it is written as a float. */
export function numberOf(literal: Token): bigint | number {
  if (literal.type === 'character') return codePointOf(literal);
  const integer = parseInteger(literal.text);
  if (integer !== undefined) return integer;
  const text = literal.text.replaceAll('_', '');
  const isFloat = /[.eE]/.test(text) && FLOAT.test(text);
  if (isFloat && Number.isFinite(Number(text))) return Number(text);
  throw syntaxError(`${literal.text} is not a valid number, or is too large for Go`, literal.offset);
}
