import type { ChangeSet, UnitChange } from './change';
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

export interface ChangeReport extends Report {
  /** It depends on a race, so it proves nothing. */
  readonly isOnlyPossible?: boolean;
}

export type Check = (repository: Repository) => Iterable<Report>;

export interface Rule {
  /** Such as `fleet/limit`. Users write it in settings, suppressions and baselines, so it never changes. */
  readonly id: string;
  /** The severity of a finding that sets none. */
  readonly severity: Severity;
  /** What it finds, as a phrase that can follow "Finds". */
  readonly summary: string;
  /** What goes wrong if nobody fixes it, in full sentences. A finding may give its own. */
  readonly consequence: string;
  /** What to do, as an instruction with no capital letter or full stop. A finding may give its own. */
  readonly fix: string;
  /** More text for its page, such as when the severity differs. */
  readonly details?: string;
  /** The controller's code that it follows. */
  readonly upstream: string;
  /** If one of these rules has a finding on the same object, that is the cause, and this rule's finding is dropped. */
  readonly yieldsTo?: readonly string[];
  /** The same, for a finding of one of these rules anywhere in the same file. */
  readonly yieldsInFileTo?: readonly string[];
  /** In `synth` its findings are at most warnings, because programs that synthesized without the rule must still do so. */
  readonly onlyWarnsInSynth?: boolean;
  /** Set it if a patch or a placeholder could change the result. Objects that still have one are then not reported. */
  readonly needsFinalForm?: boolean;
  /**
   * A finding is dropped if the text that it points at has a placeholder, which another tool will fill in.
   * - `nested`: a placeholder anywhere inside a map or list counts too.
   * - `expected`: the rule is about templates, so only a placeholder in another field can drop its finding.
   * - `irrelevant`: a placeholder never drops a finding.
   */
  readonly placeholders?: 'nested' | 'expected' | 'irrelevant';
  /** The first one is shown on the rule's page. */
  readonly examples: () => readonly Example[];
  /** At least one. Their reasons are listed on the rule's page. */
  readonly nearMisses: () => readonly NearMiss[];
  /** Set if some of its reports have an `autofix`. */
  readonly autofix?: {
    /** What `lint --fix` does, and what it leaves, in full sentences. */
    readonly description: string;
    /** The repair of each is exactly the edit that `lint --fix` makes. */
    readonly examples: () => readonly Example[];
  };
  /** For `lint` and `synth`. A rule has none if its findings come from lowering, `compare` or `sharedChecks`. */
  readonly check?: Check;
  /** For `diff`: runs on each unit that differs. */
  readonly compare?: (change: UnitChange, all: ChangeSet) => Iterable<ChangeReport>;
  /** Each finding of its `compare` means that the change deletes running resources, unless it `isOnlyPossible`. */
  readonly provesDeletion?: boolean;
}

/** The files of an example after its repair, and the name of the file that the repair changes. */
export function repaired({ files, repair: [from, to] }: Example): { file: string; files: Record<string, string> } {
  const file = Object.keys(files).find((name) => files[name].includes(from)) ?? '';
  return { file, files: { ...files, [file]: files[file].replace(from, () => to) } };
}
