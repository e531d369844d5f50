import { unlessEmpty } from '../../base/data';
import { startOf } from '../../base/position';
import { formatCount, formatList } from '../../base/text';
import type { BlastRadius, StepJsonWriter, UnitSize, UnitType } from '../../model/unit-type';
import type { StepDescription } from '../../model/words';
import { DEFAULT_WORDS } from '../../model/words';
import { rolloutController } from './controller';
import type { PodStep, RolloutDetail, RolloutOutline, Scaling, Size, StepPods } from './details';
import { rangeText, weightedStepsOf } from './details';
import { readRolloutCauses } from './status';

/** How many pods get a release if none of its pods ever becomes available. */
function podsReached(size: Size): BlastRadius | undefined {
  const steps = weightedStepsOf(size);
  if (steps.length === 0) return undefined;
  const { replicas } = size;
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
  const { canary, stable, share, precededBy, followedBy, pauses, atMaximum = detail } = detail;
  const canaries = rangeText(canary, atMaximum.canary);
  const pods = `${canaries} canary + ${rangeText(stable, atMaximum.stable)} stable`;
  const traffic = `${rangeText(share, atMaximum.share)}% of traffic`;
  const previous = precededBy && `after ${precededBy.join(', ')}`;
  const next = followedBy && `then ${followedBy.join(', ')}`;
  const actionsAfter = followedBy ?? (pauses ? ['pause'] : []);
  // Without a weight it may be a blue/green, which has no canary.
  const shownPods =
    detail.weight === undefined ? `${canaries} new + ${rangeText(stable, atMaximum.stable)} old pods` : pods;
  return {
    columns: [pods, traffic, proceedText(detail), [previous, next].filter(Boolean).join('; ')],
    caption:
      (atMaximum.canary === canary ? formatCount(canary, 'pod') : `${canaries} pods`) +
      (pauses ? ', then manual promotion' : ''),
    pace: [`${canaries} canary`, ...actionsAfter].join(', then '),
    progress: {
      share,
      text: `${shownPods}${detail.atMaximum ? ' as it autoscales' : ''}, ${traffic}`,
      next: detail.nextText,
    },
  };
}

/** Names the targets that a scaling is for, if the Rollout has others too. */
function deployersText({ deployers }: Scaling, all: readonly Scaling[]): string {
  return all.length > 1 && deployers.length > 0 ? ` in ${formatList(deployers, 3)}` : '';
}

function sizesOf(unit: RolloutOutline): UnitSize[] {
  const { scalings = [] } = unit.detail;
  return scalings.flatMap((scaling) => {
    const { autoscaler, minimum, maximum } = scaling;
    const sizeWith = ({ replicas, steps }: Size, reason: string): UnitSize => ({
      title: `with ${formatCount(replicas, 'pod')}${deployersText(scaling, scalings)}, ${reason}`,
      unit: { ...unit, steps, detail: { replicas } },
    });
    if (!autoscaler) return [sizeWith(minimum, 'where it has no autoscaler')];
    const subject = `${autoscaler.kind} ${autoscaler.name}`;
    if (minimum.replicas === maximum.replicas) return [sizeWith(minimum, `the minimum and maximum of ${subject}`)];
    return [sizeWith(minimum, `the minimum of ${subject}`), sizeWith(maximum, 'its maximum')];
  });
}

function autoscalingText(scalings: readonly Scaling[]): string {
  const textOf = (scaling: Scaling): string =>
    `${rangeText(scaling.minimum.replicas, scaling.maximum.replicas)} replicas${deployersText(scaling, scalings)}`;
  return scalings.map(textOf).join('; ');
}

function scalingJson({ autoscaler, deployers, minimum, maximum }: Scaling, writeStep: StepJsonWriter): object {
  const sizeJson = (size: Size): object => ({
    replicas: size.replicas,
    steps: size.steps.map((step) => writeStep(step, { ...step.detail })),
    blastRadius: podsReached(size),
  });
  return {
    autoscaler: autoscaler && { kind: autoscaler.kind, name: autoscaler.name, at: startOf(autoscaler.at) },
    deployedBy: deployers,
    minimum: sizeJson(minimum),
    maximum: sizeJson(maximum),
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
  blastRadius: ({ steps, detail }) => podsReached({ steps, replicas: detail.replicas }),
  startsSteps: (path) => /^(spec\.template|spec\.workloadRef\.(name|kind)|workloadRef\.)/.test(path),
  describeStep: describePods,
  sizes: sizesOf,
  controls: ({ detail: { scalings } }) => ({ autoscaling: scalings && autoscalingText(scalings) }),
  planFields(unit, writeStep) {
    const steps = unit.steps.map((step) => writeStep(step, { ...step.detail }));
    const { replicas, scalings } = unit.detail;
    const autoscaling = scalings?.map((scaling) => scalingJson(scaling, writeStep));
    // Released JSON has one entry in `steps` for each `setWeight`, and nothing else.
    if (weightedStepsOf(unit).length > 0) return { replicas, autoscaling, steps };
    return { replicas, autoscaling, steps: [], unweightedSteps: unlessEmpty(steps) };
  },
};

export const UNIT_TYPES: readonly UnitType[] = [ROLLOUT_TYPE];
