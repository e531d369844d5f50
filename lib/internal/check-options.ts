// Checks the options of the library's functions. JavaScript and tsx do not check types, so any value can arrive.

import { isData } from '../../src/base/data';
import { InputError } from '../../src/base/errors';
import { quote } from '../../src/base/text';
import { intendedField } from '../../src/model/misspelling';
import { mapWith, type Shape } from './shapes';
import { mistakeText } from './type-mistakes';

/** The shape of each option of a function. */
export type OptionShapes<Options> = Readonly<Record<keyof Options, Shape>>;

/** Throws if one of the options has the wrong type. An option that is null counts as not given. */
export function checkOptionTypes(name: string, options: unknown, shapes: Readonly<Record<string, Shape>>): void {
  if (!isData(options)) throw new InputError(`${name} takes its options as one object`);
  const mistake = mapWith(shapes)({ ...options }, []).find(({ isQuiet, path }) => !isQuiet || path.length > 1);
  if (mistake) throw new InputError(mistakeText(mistake, name));
}

/** Throws also for a misspelt option, because a test that ignored it could pass for the wrong reason. */
export function checkOptions(name: string, options: object, shapes: Readonly<Record<string, Shape>>): void {
  checkOptionTypes(name, options, shapes);
  const known = Object.keys(shapes);
  for (const key of Object.keys(options).filter((written) => !known.includes(written))) {
    const intended = intendedField(key, known, options);
    if (intended) throw new InputError(`${name} has no option ${quote(key)}; did you mean ${quote(intended)}?`);
  }
}
