import type { Path } from '../../../base/data';
import type { Unknown } from '../../../model/finding';
import type { TemplateErrorKind } from '../../../template/errors';
import type { Dict } from '../../../template/values';

export interface FailureDetails {
  /** `invalid-option` is an entry of `goTemplateOptions` that Go does not know. */
  readonly kind?: TemplateErrorKind | 'invalid-option';
  /** The keys, variables, functions and templates that the failure is about, or that it suggests. */
  readonly names?: readonly string[];
  /** The parameter set whose Application was being rendered. */
  readonly element?: Dict;
}

/** Stops the expansion of one ApplicationSet, because the controller would fail or a limit is exceeded. */
export class Failure extends Error {
  constructor(
    message: string,
    /** The field in the set. A number after the path of a text is a line within that text. */
    readonly path: Path,
    readonly details: FailureDetails = {},
  ) {
    super(message);
  }
}

/** Stops the expansion of one ApplicationSet, because only the controller can know the result. */
export class Unknowable extends Error {
  constructor(readonly unknown: Unknown) {
    super(unknown.reason);
  }
}
