// A finding as the public API and the released JSON give it. A field may be added, but none may be renamed or removed.
// It is in this layer because `WavesError` has findings.

/** A place in a file. */
export interface Position {
  /** The path of the file. In a result, it is relative to the repository's root. */
  readonly file: string;
  /** Counts from 1. */
  readonly line: number;
  /** Counts from 1. */
  readonly column: number;
  /** How many characters of the line it covers. */
  readonly length?: number;
}

/** An error fails the command. A warning fails it only past `--max-warnings`, and info never does. */
export type Severity = 'error' | 'warning' | 'info';

/** Another place that a finding involves. */
export interface RelatedPosition extends Position {
  /** What that place has to do with the finding. */
  readonly note: string;
}

/** One thing that a rule reports. */
export interface Finding extends Position {
  /** The rule's id, such as `fleet/ungated-partition`. */
  readonly rule: string;
  /** The rule's severity, unless waves.yaml sets another or the rule could not be sure. */
  readonly severity: Severity;
  /** What is wrong, with your names and numbers. */
  readonly message: string;
  /** What happens if it stays. */
  readonly consequence: string;
  /** What to change. */
  readonly fix: string;
  /** The object and field that it is about. It stays the same when lines move. */
  readonly subject: string;
  /** A remark on the place itself. */
  readonly note?: string;
  /** Other places that it involves. */
  readonly related?: readonly RelatedPosition[];
}
