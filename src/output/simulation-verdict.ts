import type { Simulation } from '../analysis/simulate';
import { formatCount } from '../base/text';

/** The outcome for people, who take `stalled` for a fault that holds something back. */
export type Verdict = 'complete' | 'awaits approval' | 'stalled' | 'ends unhealthy' | 'unknown';

export function verdictOf({ outcome, awaitsApproval, holds }: Simulation): Verdict {
  if (outcome !== 'stalled') return outcome;
  if (awaitsApproval !== undefined) return 'awaits approval';
  return holds.length > 0 ? 'stalled' : 'ends unhealthy';
}

/** Rounds are numbered over all the units that wait for each other, so one of them may skip numbers. */
export function completionText({ roundNumbers }: Simulation): string {
  const last = roundNumbers.at(-1);
  return last === undefined ? 'complete, with no steps to go through' : `complete in ${formatCount(last, 'round')}`;
}
