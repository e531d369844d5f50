import { messageOf } from '../base/text';
import { fail, TemplateError } from './errors';
import { spend, spendItems, spendText } from './meter';
import { type Callable, isDict, isNil, type Parameter, typeOf, type Value } from './values';

export interface Argument {
  readonly value: Value;
  /** A literal takes the type that its parameter wants. */
  readonly literal: boolean;
}

const GO_TYPES: Record<Parameter, string> = {
  string: 'string',
  int: 'int',
  float: 'float64',
  bool: 'bool',
  dict: 'map[string]interface {}',
  any: '',
};

function convert({ value, literal }: Argument, parameter: Parameter, name: string): Value {
  if (parameter === 'any') return value ?? null;
  const numeric = literal && (typeof value === 'number' || typeof value === 'bigint');
  if (parameter === 'int' && (typeof value === 'bigint' || (numeric && Number.isInteger(value)))) return Number(value);
  if (parameter === 'float' && (typeof value === 'number' || numeric)) return Number(value);
  if (parameter === 'dict' && (isDict(value) || value === undefined || (literal && value === null)))
    return value ?? new Map();
  if ((parameter === 'string' && typeof value === 'string') || (parameter === 'bool' && typeof value === 'boolean'))
    return value;
  return fail(
    `${name} expects ${GO_TYPES[parameter]}, and got ${isNil(value) ? 'no value (the key is missing or null)' : typeOf(value)}`,
  );
}

/** Calls a function as Go does: the count and types of its arguments must fit exactly. */
export function call(name: string, { parameters, variadic, call: run }: Callable, given: readonly Argument[]): Value {
  const fixed = parameters.length - Number(variadic);
  if (variadic ? given.length < fixed : given.length !== fixed)
    fail(
      `${name} takes ${variadic ? 'at least ' : ''}${fixed} argument${fixed === 1 ? '' : 's'}, and got ${given.length}`,
    );
  const values = given.map((argument, index) =>
    convert(argument, parameters[Math.min(index, parameters.length - 1)], name),
  );
  for (const value of values) spend(typeof value === 'string' ? 1 + value.length / 16 : 1);
  let result: Value;
  try {
    result = (run as (...all: Value[]) => Value)(...values);
  } catch (error) {
    if (error instanceof RangeError || (error instanceof TemplateError && error.kind)) throw error;
    fail(`${name}: ${messageOf(error)}`);
  }
  if (typeof result === 'string') spendText(result.length);
  else if (Array.isArray(result)) spendItems(result.length);
  return result;
}
