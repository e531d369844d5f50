import { unlessEmpty } from '../../base/data';
import { at, below, type Site } from '../../base/position';
import { quote } from '../../base/text';
import type { Document, Manifest } from '../../kube/manifest';
import type { IntOrString } from '../../kube/types';
import { NO_LIMIT } from '../../model/limit';
import { PREVIEW } from './controller';
import type { PodStep, StepPods } from './details';
import { BLUE_GREEN_PATH, CANARY_PATH } from './kinds';
import { earliestPass, maxWeightOf, podsAt, podsNeeded } from './pods';
import type { BlueGreenSpec, CanarySpec, CanaryStepSpec, RolloutManifest } from './types/rollout';

const waitsForPerson = ({ pause }: CanaryStepSpec): boolean => pause !== undefined && pause.duration === undefined;

function pauseText(duration: IntOrString | undefined): string {
  if (duration === undefined) return 'a pause until it is promoted';
  const isSeconds = /^\d+$/.test(String(duration));
  return `a pause of ${duration}${isSeconds ? 's' : ''}`;
}

function actionText(step: CanaryStepSpec, nameText = (name = ''): string => name): string {
  if (step.pause) return pauseText(step.pause.duration);
  if (step.analysis) {
    const names = (step.analysis.templates ?? []).map(({ templateName }) => nameText(templateName));
    return `the analysis ${names.join(', ')}`;
  }
  return step.experiment ? 'an experiment' : Object.keys(step).join(' and ');
}

function following(steps: readonly CanaryStepSpec[]): Pick<StepPods, 'followedBy' | 'nextText'> {
  if (steps.length === 0) return {};
  return {
    followedBy: steps.map((step) => actionText(step)),
    nextText: `then ${steps.map((step) => actionText(step, quote)).join(', then ')}`,
  };
}

/** A step's only entry in `targets` is the label under which simulations list it. */
function podStep(name: string, label: string, site: Site, detail: StepPods): PodStep {
  return { name, targets: [label], limit: NO_LIMIT, at: site, detail };
}

/** The `setCanaryScale` that applies to the step at `index`. */
function scaleAt(steps: readonly CanaryStepSpec[], index: number): CanaryStepSpec['setCanaryScale'] {
  return steps.slice(0, index + 1).findLast(({ setCanaryScale }) => setCanaryScale)?.setCanaryScale;
}

/** One step for each `setWeight`. */
function weightedSteps(document: Document, spec: CanarySpec, replicas: number): PodStep[] {
  const steps = spec.steps ?? [];
  const weightIndexes = [...steps.keys()].filter((index) => steps[index].setWeight !== undefined);
  let earliest = 0;
  return weightIndexes.map((index, position) => {
    const weight = steps[index].setWeight ?? 0;
    const { canary, stable } = podsAt(spec, replicas, weight, scaleAt(steps, index));
    const needed = podsNeeded(spec, canary);
    earliest = earliestPass(spec, replicas, earliest, canary);
    const before = position === 0 ? steps.slice(0, index) : [];
    const after = steps.slice(index + 1, weightIndexes[position + 1]);
    const share = spec.trafficRouting ? weight / maxWeightOf(spec) : canary / Math.max(1, canary + stable);
    const name = `setWeight ${weight}`;
    const canProceed = needed <= canary;
    const site = at(document, ...CANARY_PATH, 'steps', index, 'setWeight');
    const step = podStep(name, `step ${index + 1}: ${name}`, site, {
      weight,
      canary,
      stable,
      share: Math.round(share * 1000) / 10,
      proceedAt: canProceed ? needed : null,
      earliestAt: canProceed && earliest < needed ? earliest : undefined,
      precededBy: unlessEmpty(before.map((step) => actionText(step))),
      ...following(after),
      pauses: after.some(waitsForPerson) || undefined,
    });
    return { ...step, isGate: before.some(waitsForPerson) };
  });
}

function lastStep(name: string, replicas: number, site: Site, after: readonly CanaryStepSpec[] = []): PodStep {
  return podStep(name, name, site, {
    canary: replicas,
    stable: 0,
    share: 100,
    proceedAt: replicas,
    ...following(after),
  });
}

/** A canary with no `setWeight` stays at weight 0 through all its steps, and then replaces every pod. */
function unweightedSteps(document: Document, spec: CanarySpec, replicas: number): PodStep[] {
  const steps = spec.steps ?? [];
  const atWeightZero = steps.map((step, index) => {
    const { canary, stable } = podsAt(spec, replicas, 0, scaleAt(steps, index));
    const needed = podsNeeded(spec, canary);
    const actions = Object.keys(step);
    const onlyScales = step.setCanaryScale && actions.length === 1;
    const name = `step ${index + 1}`;
    return podStep(name, `${name}: ${actions.join(' and ')}`, at(document, ...CANARY_PATH, 'steps', index), {
      canary,
      stable,
      share: 0,
      proceedAt: needed <= canary ? needed : null,
      ...following(onlyScales ? [] : [step]),
      pauses: waitsForPerson(step) || undefined,
    });
  });
  return [...atWeightZero, lastStep('full promotion', replicas, at(document, ...CANARY_PATH))];
}

/** The new pods start beside the old ones with no traffic, and then the active Service switches. */
function blueGreenSteps(document: Document, spec: BlueGreenSpec, replicas: number): PodStep[] {
  const { previewReplicaCount = replicas, autoPromotionEnabled, autoPromotionSeconds } = spec;
  const site = at(document, ...BLUE_GREEN_PATH);
  const isManual = autoPromotionEnabled === false;
  const beforeSwitch: CanaryStepSpec[] = [];
  if (spec.prePromotionAnalysis) beforeSwitch.push({ analysis: spec.prePromotionAnalysis });
  if (isManual) beforeSwitch.push({ pause: {} });
  else if (autoPromotionSeconds) beforeSwitch.push({ pause: { duration: autoPromotionSeconds } });
  const preview = podStep(PREVIEW, PREVIEW, isManual ? below(site, 'autoPromotionEnabled') : site, {
    canary: previewReplicaCount,
    stable: replicas,
    share: 0,
    proceedAt: previewReplicaCount,
    ...following(beforeSwitch),
    pauses: isManual || undefined,
  });
  const afterSwitch = spec.postPromotionAnalysis && [{ analysis: spec.postPromotionAnalysis }];
  return [preview, lastStep('switch', replicas, site, afterSwitch)];
}

/** What a Rollout does on an update. A canary without steps is a rolling update, and has none. */
export function stepsOfRollout({ document, value }: Manifest<RolloutManifest>, replicas: number): PodStep[] {
  const { strategy: { canary, blueGreen } = {} } = value.spec;
  const weighted = canary ? weightedSteps(document, canary, replicas) : [];
  if (weighted.length > 0) return weighted;
  if (blueGreen) return blueGreenSteps(document, blueGreen, replicas);
  return canary?.steps?.length ? unweightedSteps(document, canary, replicas) : [];
}
