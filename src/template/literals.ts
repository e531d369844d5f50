import { syntaxError, type Token } from './lexer';

const SIMPLE: Record<string, number> = { a: 7, b: 8, f: 12, n: 10, r: 13, t: 9, v: 11, '\\': 92 };

/** The text of a Go string or character literal. */
export function unquote({ text, offset }: Token): string {
  const body = text.slice(1, -1);
  if (text[0] === '`') return body.replaceAll('\r', '');
  // An escape such as \xc3 is one byte, so the text is put together from bytes.
  const parts = body
    .split(/(\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-3][0-7]{2}|.))/s)
    .map((part, index) => {
      const [, letter] = part;
      if (index % 2 === 0) return Buffer.from(part);
      if (letter === text[0]) return Buffer.from(letter);
      if (part.length === 2 && Object.hasOwn(SIMPLE, letter)) return Buffer.of(SIMPLE[letter]);
      const code = /\d/.test(letter) ? Number.parseInt(part.slice(1), 8) : Number.parseInt(part.slice(2), 16);
      if (part.length === 2 || code > 0x10ffff)
        throw syntaxError(`${part} is no escape; write \\${part}, or use a raw string in backticks`, offset);
      return 'uU'.includes(letter) ? Buffer.from(String.fromCodePoint(code)) : Buffer.of(code);
    });
  return Buffer.concat(parts).toString();
}

/** An integer in any of Go's bases, where a leading 0 means octal. */
export function parseInteger(text: string): bigint | undefined {
  const [, sign, digits] =
    /^([-+]?)(0[xX][\da-fA-F]+|0[bB][01]+|0[oO]?[0-7]+|0|[1-9]\d*)$/.exec(
      text.replace(/(?<=[\da-zA-Z])_(?=[\da-fA-F])/g, ''),
    ) ?? [];
  if (digits === undefined || digits.length > 70) return undefined;
  const value = BigInt(digits.replace(/^0(?=\d)/, '0o')) * (sign === '-' ? -1n : 1n);
  return BigInt.asIntN(64, value) === value ? value : undefined;
}

export const FLOAT = /^[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?$/;

/** A number or character literal: an `int`, unless it is written as a float. */
export function numberOf(token: Token): bigint | number {
  if (token.type === 'character') {
    const [first, more] = unquote(token);
    if (first === undefined || more !== undefined)
      throw syntaxError(`${token.text} is no single character; put text in double quotes`, token.offset);
    return BigInt(first.codePointAt(0) ?? 0);
  }
  const text = token.text.replaceAll('_', '');
  const value = parseInteger(token.text) ?? (/[.eE]/.test(text) && FLOAT.test(text) ? Number(text) : undefined);
  if (value === undefined || (typeof value === 'number' && !Number.isFinite(value)))
    throw syntaxError(`${token.text} is no number that Go can hold`, token.offset);
  return value;
}
