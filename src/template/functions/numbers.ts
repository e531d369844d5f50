import type DecimalType from 'decimal.js-light';
import { once } from '../../base/data';
import { fail } from '../errors';
import { textOf } from '../format';
import { FLOAT, parseInteger } from '../literals';
import { spendItems } from '../meter';
import { type Callable, type Functions, fn, int64, integerOf, listOf, type Value } from '../values';

/** Sprig's conversions never fail. A value that is not a number becomes 0. */
export function toInteger(value: Value): bigint {
  if (typeof value === 'number') return Number.isFinite(value) ? BigInt.asIntN(64, BigInt(Math.trunc(value))) : 0n;
  if (typeof value === 'string') return parseInteger(value.replace(/\.0+$/, '')) ?? 0n;
  return integerOf(value) ?? (value === true ? 1n : 0n);
}

function toFloat(value: Value): number {
  if (typeof value === 'string') return FLOAT.test(value) ? Number(value) : 0;
  return typeof value === 'number' ? value : Number(toInteger(value));
}

/** A function that combines its arguments from left to right. Each result overflows as an int64 does. */
function integerOperation(signature: 'any any' | 'any ...any', combine: (a: bigint, b: bigint) => bigint): Callable {
  return fn(signature, (...values: Value[]) => {
    const result = values.map(toInteger).reduce((a, b) => BigInt.asIntN(64, combine(a, b)));
    return int64(result);
  });
}

const nonZero = (value: bigint): bigint => (value === 0n ? fail('division by zero') : value);
const decimalLibrary = once((): typeof DecimalType => require('decimal.js-light').clone({ precision: 700 }));

/** Sprig does float arithmetic in decimal, so 0.1 + 0.2 is 0.3. */
function inDecimal(values: Value[], combine: (a: DecimalType, b: DecimalType) => DecimalType): number {
  const Decimal = decimalLibrary();
  return values
    .map((value) => new Decimal(toFloat(value)))
    .reduce(combine)
    .toNumber();
}

function integerRange(start: number, stop: number, step: number): Value[] {
  const length = step === 0 ? 0 : Math.max(0, Math.ceil((stop - start) / step));
  spendItems(length);
  const integers = Array.from({ length }, (_, index) => BigInt(start + index * step));
  return listOf('[]int', integers);
}

/** As for the shell's `seq`, the arguments are `last`, or `first last`, or `first step last`. */
function sequence(bounds: number[]): string {
  if (bounds.length === 0 || bounds.length > 3) return '';
  const start = bounds.length > 1 ? bounds[0] : 1;
  const end = bounds[bounds.length - 1];
  const direction = end < start ? -1 : 1;
  const step = bounds.length === 3 ? bounds[1] : direction;
  return integerRange(start, end + direction, step).join(' ');
}

function round(value: Value, places: number, threshold = 0.5): number {
  const scaled = 10 ** places * toFloat(value);
  const rounded = scaled % 1 >= threshold ? Math.ceil(scaled) : Math.floor(scaled);
  return rounded / 10 ** places;
}

/** Sprig's `toDecimal`, which reads its argument as an octal number. */
function parseOctal(value: Value): bigint {
  const text = textOf(value);
  if (!/^[-+]?[0-7]+$/.test(text)) return 0n;
  return parseInteger(text.replace(/\d/, '0o$&')) ?? 0n;
}

function larger(a: bigint, b: bigint): bigint {
  if (a > b) return a;
  return b;
}

function smaller(a: bigint, b: bigint): bigint {
  if (a < b) return a;
  return b;
}

const max = integerOperation('any ...any', larger);

export const NUMBERS: Functions = {
  int: fn('any', toInteger),
  int64: fn('any', (value) => int64(toInteger(value))),
  float64: fn('any', toFloat),
  atoi: fn('string', (text) => (/^[-+]?\d{1,19}$/.test(text) ? BigInt.asIntN(64, BigInt(text)) : 0n)),
  toDecimal: fn('any', (value) => int64(parseOctal(value))),
  add: fn('...any', (...values) => int64(values.reduce((sum: bigint, value) => sum + toInteger(value), 0n))),
  add1: fn('any', (value) => int64(toInteger(value) + 1n)),
  sub: integerOperation('any any', (a, b) => a - b),
  mul: integerOperation('any ...any', (a, b) => a * b),
  div: integerOperation('any any', (a, b) => a / nonZero(b)),
  mod: integerOperation('any any', (a, b) => a % nonZero(b)),
  max,
  biggest: max,
  min: integerOperation('any ...any', smaller),
  addf: fn('...any', (...values) => inDecimal([0, ...values], (a, b) => a.plus(b))),
  add1f: fn('any', (value) => inDecimal([value, 1], (a, b) => a.plus(b))),
  subf: fn('any ...any', (...values) => inDecimal(values, (a, b) => a.minus(b))),
  mulf: fn('any ...any', (...values) => inDecimal(values, (a, b) => a.times(b))),
  divf: fn('any ...any', (...values) =>
    inDecimal(values, (a, b) => (b.isZero() ? fail('division by zero') : a.dividedBy(b).toDecimalPlaces(16))),
  ),
  maxf: fn('any ...any', (...values) => Math.max(...values.map(toFloat))),
  minf: fn('any ...any', (...values) => Math.min(...values.map(toFloat))),
  ceil: fn('any', (value) => Math.ceil(toFloat(value))),
  floor: fn('any', (value) => Math.floor(toFloat(value))),
  round: fn('any int ...float', (value, places, ...rest) => round(value, places, rest[0])),
  until: fn('int', (amount) => integerRange(0, amount, amount < 0 ? -1 : 1)),
  untilStep: fn('int int int', integerRange),
  seq: fn('...int', (...bounds) => sequence(bounds)),
};
