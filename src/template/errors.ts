/** A template that Go would refuse, or that is past a limit of ours. */
export class TemplateError extends Error {
  /** Where in the template's text; set by the parser, or by the innermost action that was running. */
  offset?: number;

  constructor(
    message: string,
    readonly kind?: 'missing-key' | 'limit' | 'unknowable',
  ) {
    super(message);
  }
}

export function fail(message: string): never {
  throw new TemplateError(message);
}

/** For a result that only the controller can know, such as the time. */
export function unknowable(reason: string): never {
  throw new TemplateError(reason, 'unknowable');
}

export function pastLimit(what: string): never {
  throw new TemplateError(what, 'limit');
}
