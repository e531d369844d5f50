/** A path that a file of the output names, relative to the folder that is copied. */
export interface NamedPath {
  readonly path: string;
  /** The file or option that names it. */
  readonly by: string;
  /** Set if its absence breaks more than this folder: what then happens. */
  readonly widerFailure?: string;
}
