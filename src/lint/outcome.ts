import type { Finding } from '../model/finding';
import type { Repository } from '../model/repository';
import type { Rule } from '../model/rule';
import type { FileEdit } from '../repository/write-files';
import type { Coverage } from './coverage';

/** What `waves lint` found. */
export interface LintOutcome {
  /** Sorted by file, line, column and rule. */
  readonly findings: readonly Finding[];
  readonly summary: Coverage & {
    /** How many findings were hidden by a suppression, and how many by the baseline. */
    readonly suppressed: number;
    readonly baselined: number;
    /** How many findings `--only` leaves out. */
    readonly notSelected: number;
    /** How many entries of the baseline no longer match a finding. */
    readonly staleBaseline: number;
    /** How many findings `--fix` would try to mend. It is set only if no fix was tried. */
    readonly fixable?: number;
  };
  /** The name of the baseline, if the command has written it. */
  readonly writtenBaseline?: string;
  /** The findings behind the counts `suppressed` and `baselined`. */
  readonly listHidden: () => Record<'suppressed' | 'baselined', readonly Finding[]>;
  /** What `--fix` has done, or would do. It is absent if no fix was tried. */
  readonly fixes?: {
    readonly isWritten: boolean;
    /** Each has an `autofix`. */
    readonly mended: readonly Finding[];
    readonly files: readonly FileEdit[];
    /** Some of the files are YAML source, so the output no longer matches them. */
    readonly needsSynth?: boolean;
  };
  /** The rules that ran. */
  readonly rules: readonly Rule[];
  /** The files that the findings point into. They may not all be on disk. */
  readonly files: Pick<Repository, 'root' | 'tree'>;
}
