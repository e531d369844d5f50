import type { UnitChange } from './change';
import type { Report, Severity } from './finding';
import type { Repository } from './repository';

/** The files of a small repository. A `main.js` among them is a cdk8s app, and is synthesized. Anything else is linted. */
export type ExampleFiles = Readonly<Record<string, string>>;

/** A repository that breaks a rule, and the edit that repairs it. It is the rule's test and the example on its page. */
export interface Example {
  readonly files: ExampleFiles;
  /** Replaces the first text with the second, in the first file that has it. */
  readonly repair: readonly [string, string];
}

/** A repository that comes close to breaking a rule, and must give no finding of it. */
export interface NearMiss {
  /** Why the rule has nothing to say here, as a sentence. */
  readonly why: string;
  readonly files: ExampleFiles;
}

export type Check = (repository: Repository) => Iterable<Report>;

export interface Rule {
  readonly id: string;
  /** The severity of a finding that sets none. */
  readonly severity: Severity;
  /** What it finds, as a phrase. */
  readonly summary: string;
  readonly consequence: string;
  readonly fix: string;
  /** More for its page: when the severity differs, and what it does not report. */
  readonly details?: string;
  /** The controller's code that it follows. */
  readonly upstream: string;
  /** If one of these rules has a finding on the same object, that is the cause, and this rule's finding is dropped. */
  readonly yieldsTo?: readonly string[];
  /** A patch or a placeholder could change its verdict, so it says nothing about an object that still has one. */
  readonly needsFinalForm?: boolean;
  /**
   * A finding is dropped if the text that it points at has a placeholder, which another tool will fill in.
   * With `nested`, a placeholder anywhere in a map or list counts too. With `expected`, the rule is about templates,
   * and only other fields can put its finding in doubt. With `irrelevant`, no placeholder ever drops a finding.
   */
  readonly placeholders?: 'nested' | 'expected' | 'irrelevant';
  readonly examples: () => readonly Example[];
  readonly nearMisses?: () => readonly NearMiss[];
  /** It is absent where only synth, `diff` or the engines' `sharedChecks` can tell. */
  readonly check?: Check;
  /** For `diff`: runs on each unit that differs. */
  readonly compare?: (change: UnitChange) => Iterable<Report>;
  /** Each finding of its `compare` means that the change deletes running resources. */
  readonly provesDeletion?: boolean;
}

export function repaired({ files, repair: [from, to] }: Example): { file: string; files: Record<string, string> } {
  const file = Object.keys(files).find((name) => files[name].includes(from)) ?? '';
  return { file, files: { ...files, [file]: files[file].replace(from, () => to) } };
}
