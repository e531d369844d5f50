import type { Changes } from './changes';
import type { Staged } from './staging';

/** What `waves synth` did. */
export interface SynthOutcome extends Pick<Staged, 'findings' | 'gates'> {
  /** The output folder, relative to the current one. */
  readonly output: string;
  readonly fileCount: number;
  /** How the new output differs from what the folder had. It is absent if an error stopped synth. */
  readonly changes?: Changes;
  /** False after an error, and with `--check`. */
  readonly isWritten: boolean;
}
