import { spendText } from './meter';
import { type Dict, integerOf, isNil, type List, Struct, sortedEntries, typeOf, type Value } from './values';

/** Go prints at least two digits in an exponent. */
const padExponent = (text: string): string => text.replace(/(?<=e[-+])\d$/, (digit) => `0${digit}`);

/** When no precision is given, 1000000 is the first number that Go prints with an exponent. */
const FIRST_PRINTED_EXPONENT = 6;
const DEFAULT_PRECISION = 6;
/** JavaScript cannot print more digits than this. */
const MAX_PRECISION = 99;

/** Go's `%g`. It prints the exponent only if that is below -4, or is at least the precision. */
function formatGeneral(value: number, digits: number | undefined): string {
  const rounded = digits === undefined ? value : Number(value.toPrecision(Math.max(1, digits)));
  const scientific = rounded.toExponential();
  const exponent = Number(scientific.split('e')[1]);
  const printsExponent = exponent < -4 || exponent >= Math.max(1, digits ?? FIRST_PRINTED_EXPONENT);
  return printsExponent ? padExponent(scientific) : String(rounded);
}

/** Go's `%f`. Unlike `toFixed`, it rounds an exact half to the even digit, and never prints an exponent. */
function formatFixed(value: number, digits: number): string {
  if (Math.abs(value) >= 1e21) {
    const fraction = digits > 0 ? `.${'0'.repeat(digits)}` : '';
    return `${BigInt(value)}${fraction}`;
  }
  const exact = value.toFixed(100);
  const end = exact.indexOf('.') + digits + 1;
  const truncated = exact.slice(0, end).replace(/\.$/, '');
  const isExactHalf = /^50*$/.test(exact.slice(end));
  const isEven = /[02468]$/.test(truncated);
  return isExactHalf && isEven ? truncated : value.toFixed(digits);
}

function floatText(value: number, verb: string, precision?: number): string {
  if (Number.isNaN(value)) return 'NaN';
  if (!Number.isFinite(value)) return value > 0 ? '+Inf' : '-Inf';
  if (Object.is(value, -0)) return `-${floatText(0, verb, precision)}`;
  const digits = precision === undefined ? undefined : Math.min(precision, MAX_PRECISION);
  if ('fF'.includes(verb)) return formatFixed(value, digits ?? DEFAULT_PRECISION);
  const text = 'eE'.includes(verb)
    ? padExponent(value.toExponential(digits ?? DEFAULT_PRECISION))
    : formatGeneral(value, digits);
  return 'EG'.includes(verb) ? text.toUpperCase() : text;
}

const ESCAPES: Record<string, string> = {
  '\x07': 'a',
  '\b': 'b',
  '\f': 'f',
  '\n': 'n',
  '\r': 'r',
  '\t': 't',
  '\v': 'v',
  '"': '"',
  '\\': '\\',
};

/** It is made only when it is needed, because Unicode classes take long to set up. */
const escapedCharacter = (): RegExp => /["\\]|[^ \p{L}\p{M}\p{N}\p{P}\p{S}]/gu;
const ESCAPED_CHARACTER_IN_ASCII = /["\\]|[^ -~]/gu;

function escapeCharacter(character: string): string {
  const letter = ESCAPES[character];
  if (letter) return `\\${letter}`;
  const code = character.codePointAt(0) ?? 0;
  const hex = code.toString(16);
  if (code < 0x80) return `\\x${hex.padStart(2, '0')}`;
  if (code < 0x10000) return `\\u${hex.padStart(4, '0')}`;
  return `\\U${hex.padStart(8, '0')}`;
}

/** Go's `%q`. */
export function goQuote(text: string, asciiOnly = false): string {
  const escaped = text.replace(asciiOnly ? ESCAPED_CHARACTER_IN_ASCII : escapedCharacter(), escapeCharacter);
  return `"${escaped}"`;
}

/** One directive of a format, such as `%-5.2f`. The verb is its last letter. */
interface Directive {
  readonly verb: string;
  readonly flags: string;
  readonly width?: number;
  readonly precision?: number;
}

const DEFAULT_DIRECTIVE: Directive = { verb: 'v', flags: '' };

/** For each verb that prints an integer as digits: the base, and the prefix that the flag `#` adds. */
const INTEGER_VERBS: Record<string, { radix: number; prefix: string }> = {
  v: { radix: 10, prefix: '' },
  d: { radix: 10, prefix: '' },
  b: { radix: 2, prefix: '0b' },
  o: { radix: 8, prefix: '0' },
  x: { radix: 16, prefix: '0x' },
  X: { radix: 16, prefix: '0x' },
};

/** Pads a text to the directive's width. Zeros are inserted after the first `signLength` characters. */
function pad(text: string, { flags, width = 0 }: Directive, signLength = 0): string {
  const missing = width === 0 ? 0 : width - [...text].length;
  if (missing <= 0) return text;
  if (flags.includes('-')) return text + ' '.repeat(missing);
  if (!flags.includes('0')) return ' '.repeat(missing) + text;
  return text.slice(0, signLength) + '0'.repeat(missing) + text.slice(signLength);
}

/** Pads a number, and adds the sign that the flag `+` or a space asks for. */
function padNumber(text: string, directive: Directive): string {
  if (/^[-+]/.test(text)) return pad(text, directive, 1);
  if (directive.flags.includes('+')) return pad(`+${text}`, directive, 1);
  if (directive.flags.includes(' ')) return pad(` ${text}`, directive, 1);
  return pad(text, directive);
}

function characterOf(code: bigint): string {
  const isValid = code >= 0n && code <= 0x10ffffn;
  return isValid ? String.fromCodePoint(Number(code)) : '\ufffd';
}

/** `%#v` prints a value as it is written in Go source. */
const isGoSyntax = ({ verb, flags }: Directive): boolean => verb === 'v' && flags.includes('#');

function formatInteger(value: bigint, directive: Directive): string | undefined {
  const { verb, flags, precision = 0 } = directive;
  if (verb === 'c') return pad(characterOf(value), directive);
  if (verb === 'q') {
    const escaped = goQuote(characterOf(value)).slice(1, -1);
    return pad(`'${escaped}'`, directive);
  }
  if (verb === 'U') {
    const hex = value.toString(16).toUpperCase().padStart(4, '0');
    return pad(`U+${hex}`, directive);
  }
  if (!Object.hasOwn(INTEGER_VERBS, verb)) return undefined;
  const { radix, prefix } = INTEGER_VERBS[verb];
  const magnitude = value < 0n ? -value : value;
  let text = magnitude.toString(radix).padStart(precision, '0');
  if (flags.includes('#')) text = prefix + text;
  if (verb === 'X') text = text.toUpperCase();
  if (value < 0n) text = `-${text}`;
  // In `%+v`, the plus does not ask for a sign.
  return padNumber(text, verb === 'v' ? { ...directive, flags: flags.replace('+', '') } : directive);
}

function formatFloat(value: number, directive: Directive): string | undefined {
  const { verb, precision } = directive;
  if (!'vfFeEgG'.includes(verb)) return undefined;
  const text = floatText(value, verb, precision);
  return verb === 'v' ? pad(text, directive) : padNumber(text, directive);
}

function formatString(value: string, directive: Directive): string | undefined {
  const { verb, flags, precision } = directive;
  const text = precision === undefined ? value : [...value].slice(0, precision).join('');
  if (verb === 'q' || isGoSyntax(directive)) return pad(goQuote(text, flags.includes('+')), directive);
  if (verb === 's' || verb === 'v') return pad(text, directive);
  if (verb !== 'x' && verb !== 'X') return undefined;
  const hex = Buffer.from(value).subarray(0, precision).toString('hex');
  return pad(verb === 'X' ? hex.toUpperCase() : hex, directive);
}

function formatSlice(list: List, directive: Directive): string {
  const items = list.map((item) => formatValue(item, directive, true));
  return isGoSyntax(directive) ? `${typeOf(list)}{${items.join(', ')}}` : `[${items.join(' ')}]`;
}

function formatMap(map: Dict, directive: Directive): string {
  const format = (value: Value): string => formatValue(value, directive, true);
  const entries = sortedEntries(map).map(([key, item]) => `${format(key)}:${format(item)}`);
  return isGoSyntax(directive) ? `${typeOf(map)}{${entries.join(', ')}}` : `map[${entries.join(' ')}]`;
}

/** Returns undefined if the verb does not apply to the type of the value. */
function formatByType(value: Value, directive: Directive, isNested: boolean): string | undefined {
  const { verb } = directive;
  if (verb === 'T') return pad(typeOf(value), directive);
  if (isNil(value)) return verb === 'v' || isNested ? '<nil>' : `%!${verb}(<nil>)`;
  if (Array.isArray(value)) return formatSlice(value, directive);
  if (value instanceof Map) return formatMap(value, directive);
  const integer = integerOf(value);
  if (integer !== undefined) return formatInteger(integer, directive);
  if (typeof value === 'number') return formatFloat(value, directive);
  if (typeof value === 'boolean') return 'vt'.includes(verb) ? pad(String(value), directive) : undefined;
  return formatString(value instanceof Struct ? value.text : String(value), directive);
}

function formatValue(value: Value, directive: Directive, isNested = false): string {
  let text = formatByType(value, directive, isNested);
  if (text === undefined) {
    const defaultText = formatValue(value, { ...directive, verb: 'v' });
    text = `%!${directive.verb}(${typeOf(value)}=${defaultText})`;
  }
  spendText(text.length);
  return text;
}

/** Go's `%v`. */
export function textOf(value: Value): string {
  return typeof value === 'string' ? value : formatValue(value, DEFAULT_DIRECTIVE);
}

/** Go's `fmt.Sprint`. It puts a space between two operands only if neither is a string. */
export function sprint(values: readonly Value[]): string {
  let text = '';
  for (const [index, value] of values.entries()) {
    const needsSpace = index > 0 && typeof value !== 'string' && typeof values[index - 1] !== 'string';
    if (needsSpace) text += ' ';
    text += textOf(value);
  }
  return text;
}

/** Captures the flags, an operand's index, the width, the precision, an index in its other place, and the verb. */
const DIRECTIVE = /%([-+# 0]*)(?:\[(\d+)\])?(\d+|\*)?(?:\.(\d*|\*)(?![\d*]))?(?:\[(\d+)\])?(.|$)/gsu;

/** Go's `fmt.Sprintf`, including the text that it prints for a wrong, missing or extra operand. */
export function sprintf(format: string, values: readonly Value[]): string {
  let nextOperand = 0;
  let usesIndexes = false;
  const takeOperand = (): Value => values[nextOperand++];

  // Reads a width or a precision. For `*`, it is the next operand.
  const readSize = (written: string | undefined): number | undefined => {
    let size: number | undefined;
    if (written === '*') size = Number(integerOf(takeOperand()) ?? 0);
    else if (written !== undefined) size = Number(written);
    spendText(size ?? 0);
    return size;
  };

  const text = format.replace(DIRECTIVE, (_, flags, earlyIndex, writtenWidth, writtenPrecision, lateIndex, verb) => {
    if (verb === '') return '%!(NOVERB)';
    if (verb === '%') return '%';
    const writtenIndex: string | undefined = lateIndex ?? earlyIndex;
    if (writtenIndex !== undefined) {
      usesIndexes = true;
      const index = Number(writtenIndex);
      if (index < 1 || index > values.length) return `%!${verb}(BADINDEX)`;
      nextOperand = index - 1;
    }
    const width = readSize(writtenWidth);
    let precision = readSize(writtenPrecision);
    if (precision !== undefined && precision < 0) precision = 0;
    if (nextOperand >= values.length) return `%!${verb}(MISSING)`;
    return formatValue(takeOperand(), { verb, flags, width, precision });
  });

  if (usesIndexes || nextOperand >= values.length) return text;
  const extra = values
    .slice(nextOperand)
    .map((value) => (isNil(value) ? '<nil>' : `${typeOf(value)}=${textOf(value)}`));
  return `${text}%!(EXTRA ${extra.join(', ')})`;
}
