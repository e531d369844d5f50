import type { Path } from '../../../base/data';
import type { Unknown } from '../../../model/finding';

/** Ends the expansion of one set. `path` leads to the field in the set, and then to a line within its text. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly path: Path,
    readonly kind?: 'missing-key' | 'limit',
  ) {
    super(message);
  }
}

/** Ends it because only the controller can know the answer. */
export class Unknowable extends Error {
  constructor(readonly unknown: Unknown) {
    super(unknown.reason);
  }
}
