import { isData, mapValues } from '../../src/base/data';

/** By the depth of its prototypes, since a test runner may make objects in another realm. */
export function isPlainObject(value: object): boolean {
  return Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) === null;
}

/** A reference such as `Application.fromName(…)` carries a symbol, and a cdk8s token has a `resolve`. */
function hasIdentity(value: Record<string, unknown>): boolean {
  return Object.getOwnPropertySymbols(value).length > 0 || typeof value.resolve === 'function';
}

/** A deep copy of the plain data in props, so that a later change to them does not reach the construct. */
export function snapshot<T>(value: T): T {
  if (Array.isArray(value)) return value.map(snapshot) as T;
  return isData(value) && isPlainObject(value) && !hasIdentity(value) ? (mapValues(value, snapshot) as T) : value;
}
