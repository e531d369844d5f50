// Checks the options of the library's functions. JavaScript and tsx do not check types, so any value can arrive.

import { isData } from '../../src/base/data';
import { InputError } from '../../src/base/errors';
import { quote } from '../../src/base/text';
import { unknownKeys } from '../../src/model/check-keys';
import { mapWith, type Shape } from './shapes';
import { mistakeText } from './type-mistakes';

/** The shape of each option of a function. */
export type OptionShapes<Options> = Readonly<Record<keyof Options, Shape>>;

type Shapes = Readonly<Record<string, Shape>>;

/** Throws if one of the options has the wrong type. An option that is null counts as not given. */
function checkOptionTypes(name: string, options: unknown, shapes: Shapes): void {
  if (!isData(options)) throw new InputError(`${name} takes its options as one object`);
  const mistake = mapWith(shapes)({ ...options }, []).find(({ isQuiet, path }) => !isQuiet || path.length > 1);
  if (mistake) throw new InputError(mistakeText(mistake, name));
}

/** A message for each option that the function does not have. */
function unknownOptionMessages(name: string, options: object, shapes: Shapes): string[] {
  const known = Object.keys(shapes);
  return unknownKeys(options, known).map(({ key, intended }) => {
    const hint = intended ? `did you mean ${quote(intended)}?` : `its options are ${known.join(', ')}`;
    return `${name} has no option ${quote(key)}; ${hint}`;
  });
}

/** Throws for a wrong type, and for an unknown option, because a test that ignored it could pass for the wrong reason. */
export function checkOptions(name: string, options: object, shapes: Shapes): void {
  checkOptionTypes(name, options, shapes);
  const [message] = unknownOptionMessages(name, options, shapes);
  if (message) throw new InputError(message);
}

/** Throws for a wrong type, but only warns about an unknown option. Released programs may pass those to `lint` and `plan`. */
export function checkOptionsLeniently(
  name: string,
  options: { readonly onWarning?: (message: string) => void },
  shapes: Shapes,
): void {
  checkOptionTypes(name, options, shapes);
  for (const message of unknownOptionMessages(name, options, shapes)) options.onWarning?.(message);
}
