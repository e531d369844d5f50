import { compareText, isData } from '../base/data';
import { spend, spendText } from './meter';

/** Go's integer types other than `int`, which templates keep apart from it. */
export class Sized {
  constructor(
    readonly value: bigint,
    readonly type: 'int64' | 'uint64' | 'uint8',
  ) {}
}

/** `map[string]string`, which Sprig's dict functions refuse. */
export class StringMap extends Map<string, Value> {}

/** A slice. Without `type` it is a `[]interface {}`; a `nil` one is `null` in JSON. */
export type List = Value[] & { type?: string; nil?: boolean };

/** A Go struct, of which a template sees only the methods. */
export class Struct {
  constructor(
    readonly type: string,
    readonly text: string,
    readonly methods: ReadonlyMap<string, Callable>,
    readonly json = text,
  ) {}
}

export type Dict = Map<string, Value>;

/**
 * A Go value. A number is a `float64` and a bigint an `int`; null is a nil interface, and undefined is "no value".
 * Maps are never plain objects, so no key can reach anything of JavaScript's.
 */
export type Value = string | boolean | number | bigint | Sized | null | undefined | List | Dict | Struct;

/** The types of parameters: string, int, float64, bool, map[string]interface {}, or anything. */
export type Parameter = 'string' | 'int' | 'float' | 'bool' | 'dict' | 'any';

export interface Callable {
  readonly parameters: readonly Parameter[];
  /** Whether the last parameter repeats. */
  readonly variadic: boolean;
  readonly call: (...values: never[]) => Value;
}

export type Functions = Readonly<Record<string, Callable>>;

type Argument<P> = P extends 'string'
  ? string
  : P extends 'int' | 'float'
    ? number
    : P extends 'bool'
      ? boolean
      : P extends 'dict'
        ? Dict
        : Value;
type Arguments<S extends string> = S extends ''
  ? []
  : S extends `${infer P} ${infer Rest}`
    ? [Argument<P>, ...Arguments<Rest>]
    : S extends `...${infer P}`
      ? Argument<P>[]
      : [Argument<S>];

/** Declares a function by its Go signature, such as `'string ...any'`. An `int` arrives as a number. */
export function fn<S extends string>(signature: S, call: (...values: Arguments<S>) => Value): Callable {
  const parameters = signature.replace('...', '').split(' ').filter(Boolean) as Parameter[];
  return { parameters, variadic: signature.includes('...'), call: call as Callable['call'] };
}

export const int64 = (value: bigint): Sized => new Sized(BigInt.asIntN(64, value), 'int64');
export const listOf = (type: string | undefined, items: Value[]): List => Object.assign(items, { type });
export const strings = (items: string[]): List => listOf('[]string', items);
export const nilList = (type?: string): List => Object.assign([], { type, nil: true });
export const isNil = (value: Value): value is null | undefined => value === null || value === undefined;
export const isDict = (value: Value): value is Dict => value instanceof Map && !(value instanceof StringMap);

export function integerOf(value: Value): bigint | undefined {
  return typeof value === 'bigint' ? value : value instanceof Sized ? value.value : undefined;
}

export function kindOf(value: Value): string {
  if (isNil(value)) return 'invalid';
  if (value instanceof Sized) return value.type;
  if (value instanceof Struct) return value.type.startsWith('*') ? 'ptr' : 'struct';
  if (typeof value === 'object') return Array.isArray(value) ? 'slice' : 'map';
  return typeof value === 'string'
    ? 'string'
    : typeof value === 'number'
      ? 'float64'
      : typeof value === 'bigint'
        ? 'int'
        : 'bool';
}

export function typeOf(value: Value): string {
  if (isNil(value)) return '<nil>';
  if (Array.isArray(value)) return value.type ?? '[]interface {}';
  if (value instanceof Map) return value instanceof StringMap ? 'map[string]string' : 'map[string]interface {}';
  return value instanceof Struct ? value.type : kindOf(value);
}

/** Whether `if` takes it. Sprig's `empty` is the opposite. */
export function isTrue(value: Value): boolean {
  if (Array.isArray(value)) return value.length > 0;
  if (value instanceof Map) return value.size > 0;
  return value instanceof Sized ? value.value !== 0n : Boolean(value) || Number.isNaN(value);
}

export function sortedEntries(map: Dict): [string, Value][] {
  spend(map.size);
  return [...map].sort(([a], [b]) => compareText(a, b));
}

export function deepEqual(a: Value, b: Value): boolean {
  spend(typeof a === 'string' ? 1 + a.length / 256 : 1);
  if (typeof a !== 'object' || a === null) return (a ?? null) === (b ?? null);
  if (typeOf(a) !== typeOf(b)) return false;
  if (Array.isArray(a))
    return (
      a.length === (b as List).length &&
      a.nil === (b as List).nil &&
      a.every((item, index) => deepEqual(item, (b as List)[index]))
    );
  if (a instanceof Map)
    return (
      a.size === (b as Dict).size &&
      [...a].every(([key, item]) => (b as Dict).has(key) && deepEqual(item, (b as Dict).get(key)))
    );
  return a instanceof Struct ? a.text === (b as Struct).text : a.value === integerOf(b);
}

/** Parsed JSON or YAML as Go decodes it into an `interface {}`. */
export function fromData(data: unknown): Value {
  spend(1);
  if (Array.isArray(data)) return data.map(fromData);
  if (!isData(data)) return (data ?? null) as Value;
  const map: Dict = new Map();
  for (const key of Object.keys(data)) map.set(key, fromData(data[key]));
  return map;
}

export function toData(value: Value): unknown {
  spendText(typeof value === 'string' ? value.length : 0);
  if (Array.isArray(value)) return value.nil ? null : value.map(toData);
  if (value instanceof Map) return Object.fromEntries(sortedEntries(value).map(([key, item]) => [key, toData(item)]));
  if (value instanceof Struct) return value.json;
  const integer = integerOf(value);
  return integer === undefined ? (value ?? null) : Number(integer);
}
