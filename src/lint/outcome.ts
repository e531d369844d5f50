import type { Finding } from '../model/finding';
import type { Repository } from '../model/repository';
import type { Rule } from '../model/rule';
import type { Coverage } from './coverage';

/** What `waves lint` found. */
export interface LintOutcome {
  /** Sorted by file, line, column and rule. */
  readonly findings: readonly Finding[];
  readonly summary: Coverage & {
    /** How many findings were hidden by a suppression, and how many by the baseline. */
    readonly suppressed: number;
    readonly baselined: number;
    /** How many entries of the baseline no longer match a finding. */
    readonly staleBaseline: number;
  };
  /** The findings behind the counts `suppressed` and `baselined`. */
  readonly listHidden?: () => Record<'suppressed' | 'baselined', readonly Finding[]>;
  /** The rules that ran. */
  readonly rules: readonly Rule[];
  /** The files that the findings point into. They may not all be on disk. */
  readonly files: Pick<Repository, 'root' | 'tree'>;
}
