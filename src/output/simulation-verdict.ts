import type { Simulation } from '../analysis/simulate';
import { formatCount } from '../base/text';

/** The outcome as people see it. It splits the `stalled` of JSON into three cases, since only one of them is stuck. */
export type Verdict = 'complete' | 'awaits approval' | 'stalled' | 'ends unhealthy' | 'unknown';

export function verdictOf({ outcome, awaitsApproval, holds }: Simulation): Verdict {
  if (outcome !== 'stalled') return outcome;
  if (awaitsApproval !== undefined) return 'awaits approval';
  return holds.length > 0 ? 'stalled' : 'ends unhealthy';
}

/** Units that wait for each other share their round numbers, so the last number counts, not the length of the list. */
export function completionText({ roundNumbers }: Simulation): string {
  const last = roundNumbers.at(-1);
  return last === undefined ? 'complete, with no steps to go through' : `complete in ${formatCount(last, 'round')}`;
}
