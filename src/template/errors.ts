export type TemplateErrorKind =
  /** A map does not have a key, and the option `missingkey=error` is set. */
  | 'missing-key'
  /** A key is read from a value that is not a map. */
  | 'not-a-map'
  /** The template exceeds one of the `LIMITS`. */
  | 'limit'
  /** Only the controller can know the result. */
  | 'unknowable';

export interface TemplateErrorDetails {
  readonly kind?: TemplateErrorKind;
  /** The keys, variables, functions and templates that the error is about, or that it suggests. */
  readonly names?: readonly string[];
  readonly offset?: number;
}

/** A template that Go would reject, or that waves cannot render. */
export class TemplateError extends Error {
  readonly kind?: TemplateErrorKind;
  readonly names: readonly string[];
  /** The offset in the template's text. The parser sets it, or else the innermost action that was running. */
  offset?: number;

  constructor(message: string, { kind, names = [], offset }: TemplateErrorDetails = {}) {
    super(message);
    this.kind = kind;
    this.names = names;
    this.offset = offset;
  }
}

export function syntaxError(message: string, offset: number, names?: readonly string[]): TemplateError {
  return new TemplateError(message, { offset, names });
}

export function fail(message: string, details?: TemplateErrorDetails): never {
  throw new TemplateError(message, details);
}

/** Fails because only the controller can know the result, such as the current time. */
export function failAsUnknowable(reason: string): never {
  fail(reason, { kind: 'unknowable' });
}

export function failOnLimit(message: string): never {
  fail(message, { kind: 'limit' });
}

/** The message for a `RangeError`, which JavaScript throws when a string is too long or the stack overflows. */
export const VALUE_TOO_LARGE = 'a value exceeds the limit on size or nesting';

/** Whether an error must reach the caller unchanged, because it is not an error that Go's function would give. */
export function mustPropagate(error: unknown): boolean {
  return error instanceof RangeError || (error instanceof TemplateError && error.kind !== undefined);
}

/** For the functions that ignore their error and return `fallback` instead. */
export function withFallback<T>(attempt: () => T, fallback: T): T {
  try {
    return attempt();
  } catch (error) {
    if (mustPropagate(error)) throw error;
    return fallback;
  }
}
