// Describes the types of props at run time. JavaScript and tsx do not check types, so any value can arrive.

import { isData, type Path } from '../../src/base/data';
import { isReference } from './props';

/** A value in props that has the wrong type. */
export interface TypeMistake {
  readonly path: Path;
  /** Completes "must be …". */
  readonly expected: string;
  readonly found: unknown;
  /** It is reported only if lowering fails. Otherwise it is harmless, or another check reports it. */
  readonly isQuiet?: boolean;
}

/** Lists the parts of a value that have the wrong type. Only the values that lowering reads need a shape. */
export type Shape = (value: unknown, path: Path) => TypeMistake[];

/** The shape of the values that pass a test. A reference always passes, because cdk8s may resolve it to any type. */
export function shapeOf(expected: string, accepts: (value: unknown) => boolean): Shape {
  return (found, path) => {
    if (accepts(found) || isReference(found)) return [];
    return [{ path, expected, found, isQuiet: found === null || found === undefined }];
  };
}

export const TEXT = shapeOf('text', (value) => typeof value === 'string');
export const BOOLEAN = shapeOf('true or false', (value) => typeof value === 'boolean');
export const MAP = shapeOf('a map', isData);
export const LIST = shapeOf('a list', Array.isArray);

export function oneOf(...choices: string[]): Shape {
  const expected = choices.map((choice) => `'${choice}'`).join(' or ');
  return shapeOf(expected, (value) => choices.includes(value as string));
}

export function listOf(itemShape: Shape): Shape {
  return (value, path) => {
    if (!Array.isArray(value)) return LIST(value, path);
    return value.flatMap((item, index) => itemShape(item, [...path, index]));
  };
}

/** A map in which the listed fields, where they are set, have their shapes. */
export function mapWith(fields: Readonly<Record<string, Shape>>): Shape {
  const keys = Object.keys(fields);
  return (value, path) => {
    if (!isData(value) || isReference(value)) return MAP(value, path);
    const mistakes: TypeMistake[] = [];
    for (const key of keys) {
      if (value[key] !== undefined)
        for (const mistake of fields[key](value[key], [...path, key])) mistakes.push(mistake);
    }
    return mistakes;
  };
}

/** A map whose values all have one shape. */
export function mapOf(valueShape: Shape): Shape {
  return (value, path) => {
    if (!isData(value) || isReference(value)) return MAP(value, path);
    return Object.entries(value).flatMap(([key, item]) => valueShape(item, [...path, key]));
  };
}

/** For a value that has a check of its own, such as the manifest's schema, which runs if lowering gets that far. */
export function checkedLater(shape: Shape): Shape {
  return (value, path) => shape(value, path).map((mistake) => ({ ...mistake, isQuiet: true }));
}
