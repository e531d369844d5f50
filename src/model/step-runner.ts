import type { Controller } from './run';
import { HEALTHY, type Run, STARTED } from './run';

/** The part of a controller that goes through a unit's steps in order. */
export interface StepRunner extends Pick<Controller, 'reconcile' | 'changed'> {
  /** The targets of each step. */
  readonly members: readonly (readonly number[])[];
  /** The index of the step that is open. It is the number of steps once all are done. */
  currentStep(): number;
}

/** Opens a step when the one before it is done and `mayOpen` agrees, and fills its free slots in name order. */
export function stepRunner(run: Run, mayOpen: (step: number) => boolean = () => true): StepRunner {
  const { unit, states, names } = run;
  const members = unit.steps.map(({ targets }) => run.indexesOf(targets));
  const stepOf = new Int32Array(names.length).fill(-1);
  for (const [step, targets] of members.entries()) for (const target of targets) stepOf[target] = step;
  const unawaited = new Set(unit.unawaited);
  const isAwaited = (target: number): boolean => !unawaited.has(names[target]);
  const unfinished = members.map((targets) => targets.filter(isAwaited).length);
  const inFlight = members.map(() => 0);
  let current = 0;
  let nextMember = 0;

  const fillSlots = (): void => {
    const limit = unit.steps[current].limit.value ?? Number.POSITIVE_INFINITY;
    while (nextMember < members[current].length && inFlight[current] < limit) {
      const target = members[current][nextMember++];
      if (run.isStartable(target)) run.start(target);
    }
  };

  return {
    members,
    currentStep: () => current,
    changed(target) {
      inFlight[stepOf[target]] += states[target] === STARTED ? 1 : -1;
      if (states[target] === HEALTHY && isAwaited(target)) unfinished[stepOf[target]]--;
    },
    reconcile() {
      while (current < members.length && mayOpen(current)) {
        fillSlots();
        if (unfinished[current] > 0) return;
        current++;
        nextMember = 0;
      }
    },
  };
}
