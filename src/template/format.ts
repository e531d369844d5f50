import { spendText } from './meter';
import { integerOf, isNil, Struct, sortedEntries, typeOf, type Value } from './values';

const padExponent = (text: string): string => text.replace(/(?<=e[-+])\d$/, (digit) => `0${digit}`);

/** With no precision given, 1000000 is the first number that Go prints with an exponent. */
const SHORTEST_EXPONENT = 6;

/** Go's `%g`: an exponent once that is below -4, or reaches the precision. */
function general(value: number, digits: number | undefined): string {
  const rounded = digits === undefined ? value : Number(value.toPrecision(Math.max(1, digits)));
  const scientific = rounded.toExponential();
  const exponent = Number(scientific.split('e')[1]);
  return exponent < -4 || exponent >= Math.max(1, digits ?? SHORTEST_EXPONENT)
    ? padExponent(scientific)
    : String(rounded);
}

/** `toFixed`, but an exact half goes to the even digit, as in Go. */
function fixed(value: number, digits: number): string {
  if (Math.abs(value) >= 1e21) return `${BigInt(value)}${digits > 0 ? '.' : ''}${'0'.repeat(digits)}`;
  const exact = value.toFixed(100);
  const cut = exact.indexOf('.') + digits + 1;
  const kept = exact.slice(0, cut).replace(/\.$/, '');
  return /^50*$/.test(exact.slice(cut)) && /[02468]$/.test(kept) ? kept : value.toFixed(digits);
}

function floatText(value: number, verb: string, precision?: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'NaN' : value > 0 ? '+Inf' : '-Inf';
  if (Object.is(value, -0)) return `-${floatText(0, verb, precision)}`;
  const digits = precision === undefined ? undefined : Math.min(precision, 99);
  const text = 'fF'.includes(verb)
    ? fixed(value, digits ?? 6)
    : 'eE'.includes(verb)
      ? padExponent(value.toExponential(digits ?? 6))
      : general(value, digits);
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

/** Go's `%q`. */
export function goQuote(text: string, asciiOnly = false): string {
  const escaped = text.replace(asciiOnly ? /["\\]|[^ -~]/gu : /["\\]|[^ \p{L}\p{M}\p{N}\p{P}\p{S}]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    const [letter, width] = code < 0x80 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
    return `\\${ESCAPES[character] ?? letter + code.toString(16).padStart(width, '0')}`;
  });
  return `"${escaped}"`;
}

interface Verb {
  readonly verb: string;
  readonly flags: string;
  readonly width?: number;
  readonly precision?: number;
}

const PLAIN: Verb = { verb: 'v', flags: '' };
const RADIXES: Record<string, [number, string]> = {
  v: [10, ''],
  d: [10, ''],
  b: [2, '0b'],
  o: [8, '0'],
  x: [16, '0x'],
  X: [16, '0x'],
};

function pad(text: string, { flags, width = 0 }: Verb, signed = false): string {
  const sign = signed && !/^[-+]/.test(text) ? (flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '') : '';
  const missing = width === 0 ? 0 : width - [...(sign + text)].length;
  if (missing <= 0) return sign + text;
  if (flags.includes('-')) return sign + text + ' '.repeat(missing);
  if (!flags.includes('0')) return ' '.repeat(missing) + sign + text;
  return (sign + text).replace(signed ? /^[-+ ]?/ : /^/, (lead) => lead + '0'.repeat(missing));
}

function integerText(value: bigint, spec: Verb): string | undefined {
  const { verb, flags, precision = 0 } = spec;
  const character = (): string => String.fromCodePoint(value >= 0n && value <= 0x10ffffn ? Number(value) : 0xfffd);
  if (verb === 'c') return pad(character(), spec);
  if (verb === 'q') return pad(`'${goQuote(character()).slice(1, -1)}'`, spec);
  if (verb === 'U') return pad(`U+${value.toString(16).toUpperCase().padStart(4, '0')}`, spec);
  if (!Object.hasOwn(RADIXES, verb)) return undefined;
  const [radix, prefix] = RADIXES[verb];
  const digits =
    (flags.includes('#') ? prefix : '') + (value < 0n ? -value : value).toString(radix).padStart(precision, '0');
  return pad((value < 0n ? '-' : '') + (verb === 'X' ? digits.toUpperCase() : digits), spec, true);
}

function stringText(value: string, spec: Verb): string | undefined {
  const { verb, flags, precision } = spec;
  const text = precision === undefined ? value : [...value].slice(0, precision).join('');
  if (verb === 'q' || (verb === 'v' && flags.includes('#'))) return pad(goQuote(text, flags.includes('+')), spec);
  if (verb === 's' || verb === 'v') return pad(text, spec);
  const hex = Buffer.from(value).subarray(0, precision).toString('hex');
  return verb === 'x' ? pad(hex, spec) : verb === 'X' ? pad(hex.toUpperCase(), spec) : undefined;
}

function formatted(value: Value, spec: Verb, nested = false): string {
  const { verb, flags } = spec;
  const literal = verb === 'v' && flags.includes('#');
  const inner = (item: Value): string => formatted(item, spec, true);
  const integer = integerOf(value);
  let text: string | undefined;
  if (verb === 'T') text = pad(typeOf(value), spec);
  else if (isNil(value)) text = verb === 'v' || nested ? '<nil>' : `%!${verb}(<nil>)`;
  else if (Array.isArray(value))
    text = literal ? `${typeOf(value)}{${value.map(inner).join(', ')}}` : `[${value.map(inner).join(' ')}]`;
  else if (value instanceof Map) {
    const entries = sortedEntries(value).map(([key, item]) => `${inner(key)}:${inner(item)}`);
    text = literal ? `${typeOf(value)}{${entries.join(', ')}}` : `map[${entries.join(' ')}]`;
  } else if (integer !== undefined)
    text = integerText(integer, verb === 'v' ? { ...spec, flags: flags.replace('+', '') } : spec);
  else if (typeof value === 'number')
    text = 'vfFeEgG'.includes(verb) ? pad(floatText(value, verb, spec.precision), spec, verb !== 'v') : undefined;
  else if (typeof value === 'boolean') text = 'vt'.includes(verb) ? pad(String(value), spec) : undefined;
  else text = stringText(value instanceof Struct ? value.text : String(value), spec);
  text ??= `%!${verb}(${typeOf(value)}=${formatted(value, { ...spec, verb: 'v' })})`;
  spendText(text.length);
  return text;
}

/** Go's `%v`. */
export function textOf(value: Value): string {
  return typeof value === 'string' ? value : formatted(value, PLAIN);
}

/** Go's `fmt.Sprint`: a space goes between two operands only if neither is a string. */
export function sprint(values: readonly Value[]): string {
  return values
    .map(
      (value, index) =>
        (index > 0 && typeof value !== 'string' && typeof values[index - 1] !== 'string' ? ' ' : '') + textOf(value),
    )
    .join('');
}

const DIRECTIVE = /%([-+# 0]*)(?:\[(\d+)\])?(\d+|\*)?(?:\.(\d*|\*)(?![\d*]))?(?:\[(\d+)\])?(.|$)/gsu;

/** Go's `fmt.Sprintf`, with the text that it prints for a wrong, missing or extra operand. */
export function sprintf(format: string, values: readonly Value[]): string {
  let next = 0;
  let reordered = false;
  const size = (written: string | undefined): number | undefined => {
    const amount =
      written === '*' ? Number(integerOf(values[next++]) ?? 0) : written === undefined ? undefined : Number(written);
    spendText(amount ?? 0);
    return amount;
  };
  const text = format.replace(DIRECTIVE, (_, flags: string, early, width, precision, late, verb: string) => {
    if (verb === '') return '%!(NOVERB)';
    if (verb === '%') return '%';
    const index: string | undefined = late ?? early;
    reordered ||= index !== undefined;
    if (index !== undefined && (Number(index) < 1 || Number(index) > values.length)) return `%!${verb}(BADINDEX)`;
    if (index !== undefined) next = Number(index) - 1;
    const spec = { verb, flags, width: size(width), precision: size(precision) };
    return next < values.length
      ? formatted(values[next++], { ...spec, precision: spec.precision && Math.max(0, spec.precision) })
      : `%!${verb}(MISSING)`;
  });
  const extra = reordered
    ? []
    : values.slice(next).map((value) => (isNil(value) ? '<nil>' : `${typeOf(value)}=${textOf(value)}`));
  return extra.length > 0 ? `${text}%!(EXTRA ${extra.join(', ')})` : text;
}
