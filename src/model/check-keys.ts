import type { Site } from '../base/position';
import { quote } from '../base/text';
import type { Complain } from './finding';
import { intendedField } from './misspelling';

/** Each key of `options` that is not in `known`, with the known key that was probably meant. */
export function unknownKeys(options: object, known: readonly string[]): { key: string; intended?: string }[] {
  const unknown = Object.keys(options).filter((key) => !known.includes(key));
  return unknown.map((key) => ({ key, intended: intendedField(key, known, options) }));
}

/** Reports the unknown keys of some options. TypeScript would refuse them, but JavaScript, tsx and spreads do not. */
export function checkKeys(
  options: object,
  known: readonly string[],
  subject: string,
  site: Site,
  complain: Complain,
): void {
  for (const { key, intended } of unknownKeys(options, known)) {
    const suggestion = intended ? `did you mean ${quote(intended)}? ` : '';
    complain({
      rule: 'schema/unknown-field',
      site,
      message: `${subject} has no option ${quote(key)}`,
      consequence: 'It would be ignored.',
      fix: `${suggestion}The options are ${known.join(', ')}`,
      about: key,
    });
  }
}
