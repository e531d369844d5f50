import { unlessEmpty } from '../../base/data';
import { formatCount } from '../../base/text';
import type { BlastRadius, UnitType } from '../../model/unit-type';
import type { StepDescription } from '../../model/words';
import { DEFAULT_WORDS } from '../../model/words';
import { rolloutController } from './controller';
import type { PodStep, RolloutDetail, RolloutOutline, StepPods } from './details';
import { weightedStepsOf } from './details';
import { readRolloutCauses } from './status';

/** How many pods get a release if none of its pods ever becomes available. */
function podsReached(unit: RolloutOutline): BlastRadius | undefined {
  const steps = weightedStepsOf(unit);
  if (steps.length === 0) return undefined;
  const { replicas } = unit.detail;
  const blockingStep = steps.find(({ isGate, detail }) => isGate || detail.pauses || detail.proceedAt !== 0);
  const reached = blockingStep?.detail.canary ?? replicas;
  return { update: blockingStep?.isGate ? 0 : reached, firstInstall: replicas, total: replicas };
}

function proceedText({ proceedAt, earliestAt }: StepPods): string {
  if (proceedAt === null) return 'never proceeds';
  return earliestAt === undefined
    ? `proceeds at ${proceedAt}`
    : `proceeds at ${proceedAt}, or as early as ${earliestAt}`;
}

function describePods({ detail }: PodStep): StepDescription {
  const { canary, stable, share, precededBy, followedBy, pauses } = detail;
  const pods = `${canary} canary + ${stable} stable`;
  const traffic = `${share}% of traffic`;
  const previous = precededBy && `after ${precededBy.join(', ')}`;
  const next = followedBy && `then ${followedBy.join(', ')}`;
  const actionsAfter = followedBy ?? (pauses ? ['pause'] : []);
  return {
    columns: [pods, traffic, proceedText(detail), [previous, next].filter(Boolean).join('; ')],
    caption: formatCount(canary, 'pod') + (pauses ? ', then manual promotion' : ''),
    pace: [`${canary} canary`, ...actionsAfter].join(', then '),
    progress: { share, text: `${pods}, ${traffic}`, next },
  };
}

export const ROLLOUT_TYPE: UnitType<RolloutDetail, StepPods> = {
  engine: 'rollouts',
  kind: 'Rollout',
  stepsHold: 'progress',
  skipsStepsOnFirstInstall: true,
  words: {
    ...DEFAULT_WORDS,
    unit: 'Rollout',
    target: 'pod',
    targets: 'pods',
    changedTarget: 'Rollout',
    step: (name) => name,
    keepResources: 'keep the Rollout and its name',
  },
  controller: rolloutController,
  readCauses: readRolloutCauses,
  blastRadius: podsReached,
  startsSteps: (path) => /^(spec\.template|spec\.workloadRef\.(name|kind)|workloadRef\.)/.test(path),
  describeStep: describePods,
  planFields(unit, writeStep) {
    const steps = unit.steps.map((step) => writeStep(step, { ...step.detail }));
    const { replicas } = unit.detail;
    // Released JSON has one entry in `steps` for each `setWeight`, and nothing else.
    if (weightedStepsOf(unit).length > 0) return { replicas, steps };
    return { replicas, steps: [], unweightedSteps: unlessEmpty(steps) };
  },
};

export const UNIT_TYPES: readonly UnitType[] = [ROLLOUT_TYPE];
