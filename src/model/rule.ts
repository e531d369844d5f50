import type { Compared } from '../analysis/diff/changes';
import type { IndexedRepository } from '../repository/repository';
import type { Report, Severity } from './finding';

/** A repository that breaks a rule, and the edit that mends it. It is the rule's test and its page's example. */
export interface Example {
  /** A `main.js` among them is a cdk8s app, and is synthesized. Anything else is linted. */
  readonly files: Readonly<Record<string, string>>;
  /** Replaces the first text with the second, in the first file that has it. */
  readonly repair: readonly [string, string];
}

export interface Rule {
  readonly id: string;
  /** Of a finding that sets none. */
  readonly severity: Severity;
  /** What it finds, as a phrase. */
  readonly summary: string;
  readonly consequence: string;
  readonly fix: string;
  /** More for its page: when the severity differs, and what it leaves alone. */
  readonly details?: string;
  /** The controller's code that it follows. */
  readonly upstream: string;
  /** Rules whose findings on the same object are the cause of this one's, which is then left out. */
  readonly yieldsTo?: readonly string[];
  /** Its verdict could change with a patch or a placeholder, so it says nothing of an object that still has those. */
  readonly needsFinalForm?: boolean;
  readonly examples: () => readonly Example[];
  /** Absent where only lowering or `diff` can tell. */
  readonly check?: (repository: IndexedRepository) => Iterable<Report>;
  /** For `diff`: runs on each object that differs. */
  readonly compare?: (item: Compared) => Iterable<Report>;
}

export function repaired({ files, repair: [from, to] }: Example): { file: string; files: Record<string, string> } {
  const file = Object.keys(files).find((name) => files[name].includes(from)) ?? '';
  return { file, files: { ...files, [file]: files[file].replace(from, () => to) } };
}
