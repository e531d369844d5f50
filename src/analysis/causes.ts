// Many targets often have one cause, which is then shown once.

import { groupBy, unique } from '../base/data';
import type { Cause } from '../model/status';

/** A cause that one or more objects have. The message, the time and the command are those of the first. */
export interface SharedCause extends Cause {
  /** The other objects that have it. */
  readonly others: readonly string[];
}

/** The messages for one cause differ in the names and addresses that they contain. */
function patternOf({ subject, message }: Cause): string {
  return message.replaceAll(subject, '').replace(/[\w.:/-]*\d[\w.:/-]*/g, '#');
}

/** The most widespread cause comes first. */
export function shareCauses(causes: readonly Cause[]): SharedCause[] {
  const shared = [...groupBy(causes, patternOf).values()].map(([first, ...rest]) => ({
    ...first,
    others: unique(rest.map(({ subject }) => subject)).filter((subject) => subject !== first.subject),
  }));
  return shared.sort((a, b) => b.others.length - a.others.length);
}
