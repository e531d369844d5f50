import type { Site } from '../base/position';
import { quote } from '../base/text';
import type { Complain } from './finding';
import { intendedField } from './misspelling';

/** Reports the unknown keys of some options. TypeScript would refuse them, but JavaScript, tsx and spreads do not. */
export function checkKeys(
  options: object,
  known: readonly string[],
  subject: string,
  site: Site,
  complain: Complain,
): void {
  for (const key of Object.keys(options).filter((name) => !known.includes(name))) {
    const intended = intendedField(key, known, options);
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
