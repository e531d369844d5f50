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

/** Replaces a part of a file. Lines and columns count from 1, and columns count UTF-16 units. */
export interface TextEdit {
  /** The line on which the part starts. */
  readonly line: number;
  /** The column of its first character. */
  readonly column: number;
  /** The line on which it ends. */
  readonly endLine: number;
  /** The column after its last character. */
  readonly endColumn: number;
  /** What takes its place, with the line ends that the file has. */
  readonly text: string;
}

/** How `waves lint --fix` corrects a finding. */
export interface Autofix {
  /** What it does to the file. */
  readonly summary: string;
  /** What the controller does differently afterwards, if anything. */
  readonly effect?: string;
  /** That difference is in when, or in which order, targets get a release. */
  readonly changesRollout: boolean;
  /** The edits to the finding's file. They are absent if they would show a credential, or if the fix needs another before or after it. */
  readonly edits?: readonly TextEdit[];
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
  /** In the result of `lint`, it is set if `--fix` corrects the finding. */
  readonly autofix?: Autofix;
  /** In the result of `lint`: why `--fix` leaves the finding, although its rule has an edit for it. */
  readonly whyNotFixed?: string;
}
