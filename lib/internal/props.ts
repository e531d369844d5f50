import { isData, mapValues } from '../../src/base/data';

/** Tests the depth of the prototype chain, because a test runner may create objects in another realm. */
export function isPlainObject(value: object): boolean {
  return Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) === null;
}

/** Whether a value is a construct, a cdk8s token or a reference such as `Application.fromName(…)`, and not data. */
export function isReference(value: unknown): boolean {
  if (!isData(value)) return false;
  return !isPlainObject(value) || Object.getOwnPropertySymbols(value).length > 0 || typeof value.resolve === 'function';
}

/** A deep copy of the plain data in props, so that a later change to them does not reach the construct. */
export function snapshot<T>(value: T): T {
  if (Array.isArray(value)) return value.map(snapshot) as T;
  if (!isData(value) || isReference(value)) return value;
  return mapValues(value, snapshot) as T;
}

/** A copy of a construct's props. A JavaScript program may leave them out, and the checks then say what is missing. */
export function copyProps<P extends object>(props: P | undefined): P {
  return snapshot(props ?? ({} as P));
}
