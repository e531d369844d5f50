/** A path that a file of the output names, relative to the folder that is copied. */
export interface NamedPath {
  readonly path: string;
  /** The file or option that names it. */
  readonly by: string;
  /** What else fails if the path is missing. It is set only if more than this folder is affected. */
  readonly widerFailure?: string;
}
