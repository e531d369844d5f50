import type { Simulation } from '../analysis/simulate';
import { type Step, stepLabel } from '../model/step';
import { targetNamesOf } from '../model/unit';

/** How far a release got, such as "reached 12 of 26, stopped in prod". */
export function reachText({ unit, rounds, untouched, failed, offline, blocked }: Simulation): string {
  const { steps, closedGate, type } = unit;
  const stepWith = (names: readonly string[]): Step | undefined => {
    const wanted = new Set(names);
    return steps.find(({ targets }) => targets.some((target) => wanted.has(target)));
  };
  const step = stepWith([...failed, ...offline, ...blocked]) ?? stepWith(untouched);
  const name = step?.name ?? closedGate?.step;
  const reached = new Set(rounds.flat());
  const parts = type.stepsHold === 'progress' ? [] : [`reached ${reached.size} of ${targetNamesOf(unit).length}`];
  if (name !== undefined && (steps.length > 1 || closedGate || parts.length === 0)) {
    const side = step?.targets.some((target) => reached.has(target)) ? 'in' : 'before';
    parts.push(`stopped ${side} ${stepLabel(name)}`);
  }
  return parts.join(', ');
}
