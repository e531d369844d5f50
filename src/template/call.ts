import { formatCount, messageOf } from '../base/text';
import { fail, mustPropagate, TemplateError } from './errors';
import { spend, spendItems, spendText } from './meter';
import { type Callable, isDict, isNil, type Parameter, typeOf, type Value } from './values';

export interface Argument {
  readonly value: Value;
  /** Whether it is written in the template. A literal is converted to the type of its parameter. */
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

/** Converts an argument to the type of its parameter, or fails if Go would not accept it. */
function convert({ value, literal }: Argument, parameter: Parameter, name: string): Value {
  switch (parameter) {
    case 'any':
      return value ?? null;
    case 'string':
      if (typeof value === 'string') return value;
      break;
    case 'bool':
      if (typeof value === 'boolean') return value;
      break;
    case 'int':
      if (typeof value === 'bigint' || (literal && Number.isInteger(value))) return Number(value);
      break;
    case 'float':
      if (typeof value === 'number' || (literal && typeof value === 'bigint')) return Number(value);
      break;
    case 'dict':
      if (isDict(value)) return value;
      if (value === undefined || (literal && value === null)) return new Map();
      break;
  }
  const found = isNil(value) ? 'no value (the key is missing or null)' : typeOf(value);
  fail(`${name} expects ${GO_TYPES[parameter]}, but got ${found}`, { names: [name] });
}

function checkArgumentCount(name: string, { parameters, variadic }: Callable, count: number): void {
  const required = variadic ? parameters.length - 1 : parameters.length;
  if (count === required || (variadic && count > required)) return;
  const amount = formatCount(required, 'argument');
  const expected = variadic ? `at least ${amount}` : amount;
  fail(`${name} takes ${expected}, but got ${count}`, { names: [name] });
}

/** Calls a function as Go does: the number and the types of the arguments must match exactly. */
export function call(name: string, callable: Callable, args: readonly Argument[]): Value {
  checkArgumentCount(name, callable, args.length);
  const { parameters } = callable;
  const values = args.map((argument, index) => {
    const parameter = parameters[Math.min(index, parameters.length - 1)];
    return convert(argument, parameter, name);
  });
  for (const value of values) spend(typeof value === 'string' ? 1 + value.length / 16 : 1);
  let result: Value;
  try {
    result = callable.call(...(values as never[]));
  } catch (error) {
    if (mustPropagate(error)) throw error;
    const innerNames = error instanceof TemplateError ? error.names : [];
    fail(`${name}: ${messageOf(error)}`, { names: [name, ...innerNames] });
  }
  if (typeof result === 'string') spendText(result.length);
  else if (Array.isArray(result)) spendItems(result.length);
  return result;
}
