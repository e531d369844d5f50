import { compareText, isData } from '../base/data';
import { spend, spendText } from './meter';

/** An integer of a Go type other than `int`. Templates do not treat these types as `int`. */
export class SizedInteger {
  constructor(
    readonly value: bigint,
    readonly type: 'int64' | 'uint64' | 'uint8',
  ) {}
}

/** `map[string]string`, which Sprig's dict functions do not accept. */
export class StringMap extends Map<string, Value> {}

/** A slice. Without `type` it is a `[]interface {}`. A `nil` slice is empty, and is `null` in JSON. */
export type List = Value[] & { type?: string; nil?: boolean };

/** A Go struct. A template can call its methods, but cannot read its fields. */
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
 * Maps are never plain objects, so a key such as `constructor` cannot reach a JavaScript property.
 */
export type Value = string | boolean | number | bigint | SizedInteger | null | undefined | List | Dict | Struct;

/** The types of parameters: string, int, float64, bool, map[string]interface {}, or anything. */
export type Parameter = 'string' | 'int' | 'float' | 'bool' | 'dict' | 'any';

export interface Callable {
  readonly parameters: readonly Parameter[];
  /** Whether the last parameter repeats. */
  readonly variadic: boolean;
  readonly call: (...values: never[]) => Value;
}

export type Functions = Readonly<Record<string, Callable>>;

/** The TypeScript type of each Go type in a signature. */
interface ArgumentTypes {
  string: string;
  int: number;
  float: number;
  bool: boolean;
  dict: Dict;
}
type Argument<P> = P extends keyof ArgumentTypes ? ArgumentTypes[P] : Value;
type LastArguments<P> = P extends `...${infer Repeated}` ? Argument<Repeated>[] : [Argument<P>];
type SomeArguments<S> = S extends `${infer First} ${infer Rest}`
  ? [Argument<First>, ...SomeArguments<Rest>]
  : LastArguments<S>;
/** The arguments for a signature: `'string ...int'` gives `[string, ...number[]]`. */
type Arguments<S extends string> = S extends '' ? [] : SomeArguments<S>;

/** Declares a function by its Go signature, such as `'string ...any'`. An `int` arrives as a number. */
export function fn<S extends string>(signature: S, call: (...values: Arguments<S>) => Value): Callable {
  const parameters = signature.replace('...', '').split(' ').filter(Boolean) as Parameter[];
  return { parameters, variadic: signature.includes('...'), call: call as Callable['call'] };
}

export const int64 = (value: bigint): SizedInteger => new SizedInteger(BigInt.asIntN(64, value), 'int64');
export const listOf = (type: string | undefined, items: Value[]): List => Object.assign(items, { type });
export const stringList = (items: string[]): List => listOf('[]string', items);
export const nilList = (type?: string): List => Object.assign([], { type, nil: true });
export const isNil = (value: Value): value is null | undefined => value === null || value === undefined;
export const isDict = (value: Value): value is Dict => value instanceof Map && !(value instanceof StringMap);

export function integerOf(value: Value): bigint | undefined {
  if (typeof value === 'bigint') return value;
  return value instanceof SizedInteger ? value.value : undefined;
}

/** The name of the value's `reflect.Kind` in Go. */
export function kindOf(value: Value): string {
  if (isNil(value)) return 'invalid';
  if (value instanceof SizedInteger) return value.type;
  if (value instanceof Struct) return value.type.startsWith('*') ? 'ptr' : 'struct';
  if (typeof value === 'object') return Array.isArray(value) ? 'slice' : 'map';
  if (typeof value === 'string') return 'string';
  if (typeof value === 'number') return 'float64';
  return typeof value === 'bigint' ? 'int' : 'bool';
}

/** The name of the value's type in Go. */
export function typeOf(value: Value): string {
  if (isNil(value)) return '<nil>';
  if (Array.isArray(value)) return value.type ?? '[]interface {}';
  if (value instanceof Map) return value instanceof StringMap ? 'map[string]string' : 'map[string]interface {}';
  return value instanceof Struct ? value.type : kindOf(value);
}

/** Whether `if` treats the value as true. Sprig's `empty` is the opposite. */
export function isTrue(value: Value): boolean {
  if (Array.isArray(value)) return value.length > 0;
  if (value instanceof Map) return value.size > 0;
  if (value instanceof SizedInteger) return value.value !== 0n;
  return Boolean(value) || Number.isNaN(value);
}

export function sortedEntries(map: Dict): [string, Value][] {
  spend(map.size);
  return [...map].sort(([a], [b]) => compareText(a, b));
}

function listsAreEqual(a: List, b: List): boolean {
  if (a.length !== b.length || a.nil !== b.nil) return false;
  return a.every((item, index) => deepEqual(item, b[index]));
}

function mapsAreEqual(a: Dict, b: Dict): boolean {
  if (a.size !== b.size) return false;
  return [...a].every(([key, item]) => b.has(key) && deepEqual(item, b.get(key)));
}

/** Go's `reflect.DeepEqual`: values of different types are never equal. */
export function deepEqual(a: Value, b: Value): boolean {
  spend(typeof a === 'string' ? 1 + a.length / 256 : 1);
  if (typeof a !== 'object' || a === null) return (a ?? null) === (b ?? null);
  if (typeOf(a) !== typeOf(b)) return false;
  if (Array.isArray(a)) return listsAreEqual(a, b as List);
  if (a instanceof Map) return mapsAreEqual(a, b as Dict);
  if (a instanceof Struct) return a.text === (b as Struct).text;
  return a.value === integerOf(b);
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

/** Converts a value to plain data, as encoding it as JSON in Go would. */
export function toData(value: Value): unknown {
  spendText(typeof value === 'string' ? value.length : 0);
  if (Array.isArray(value)) return value.nil ? null : value.map(toData);
  if (value instanceof Map) return Object.fromEntries(sortedEntries(value).map(([key, item]) => [key, toData(item)]));
  if (value instanceof Struct) return value.json;
  const integer = integerOf(value);
  return integer === undefined ? (value ?? null) : Number(integer);
}

/** Gives the function that a template calls by a name, if there is one. */
export type FunctionFinder = (name: string) => Callable | undefined;

export function finderOf(functions: Functions): FunctionFinder {
  return (name) => (Object.hasOwn(functions, name) ? functions[name] : undefined);
}
