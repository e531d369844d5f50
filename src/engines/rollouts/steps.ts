import { defined, unlessEmpty } from '../../base/data';
import { at, below, type Site } from '../../base/position';
import type { Manifest } from '../../kube/manifest';
import type { Stage } from '../../model/rollout';
import { PREVIEW } from './controller';
import { BLUE_GREEN_PATH, CANARY_PATH } from './kinds';
import { earliestPass, maxWeightOf, podsAt, podsNeeded } from './pods';
import type { BlueGreenSpec, CanarySpec, CanaryStepSpec, RolloutManifest } from './types/rollout';

const waitsForPerson = ({ pause }: CanaryStepSpec): boolean => pause !== undefined && pause.duration === undefined;

function actionText(step: CanaryStepSpec): string {
  const duration = step.pause?.duration;
  if (step.pause)
    return duration === undefined
      ? 'a pause until it is promoted'
      : `a pause of ${duration}${/^\d+$/.test(String(duration)) ? 's' : ''}`;
  if (step.analysis)
    return `the analysis ${(step.analysis.templates ?? []).map(({ templateName }) => templateName).join(', ')}`;
  return step.experiment ? 'an experiment' : Object.keys(step).join(' and ');
}

/** One stage for each `setWeight`. */
export function weightedStages({ document }: Manifest<RolloutManifest>, spec: CanarySpec, replicas: number): Stage[] {
  const steps = spec.steps ?? [];
  const weighted = [...steps.keys()].filter((index) => steps[index].setWeight !== undefined);
  let before = 0;
  return weighted.map((index, order) => {
    const weight = steps[index].setWeight ?? 0;
    const { canary, stable } = podsAt(
      spec,
      replicas,
      weight,
      steps.slice(0, index + 1).findLast((step) => step.setCanaryScale)?.setCanaryScale,
    );
    const needed = podsNeeded(spec, canary);
    before = earliestPass(spec, replicas, before, canary);
    const after = steps.slice(index + 1, weighted[order + 1]);
    const share = spec.trafficRouting ? weight / maxWeightOf(spec) : canary / Math.max(1, canary + stable);
    return defined({
      name: `setWeight ${weight}`,
      targets: [`step ${index + 1}: setWeight ${weight}`],
      limit: null,
      gate: (order === 0 && steps.slice(0, index).some(waitsForPerson)) || undefined,
      weight,
      canary,
      stable,
      share: Math.round(share * 1000) / 10,
      proceedAt: needed <= canary ? needed : null,
      earliestAt: before < needed && needed <= canary ? before : undefined,
      precededBy: order === 0 ? unlessEmpty(steps.slice(0, index).map(actionText)) : undefined,
      followedBy: unlessEmpty(after.map(actionText)),
      pauses: after.some(waitsForPerson) || undefined,
      at: at(document, ...CANARY_PATH, 'steps', index, 'setWeight'),
    });
  });
}

/** A canary with no `setWeight` stays at weight 0 through all its steps, and then replaces every pod. */
export function unweightedStages({ document }: Manifest<RolloutManifest>, spec: CanarySpec, replicas: number): Stage[] {
  const steps = spec.steps ?? [];
  const stages = steps.map((step, index): Stage => {
    const scale = steps.slice(0, index + 1).findLast(({ setCanaryScale }) => setCanaryScale)?.setCanaryScale;
    const { canary, stable } = podsAt(spec, replicas, 0, scale);
    const needed = podsNeeded(spec, canary);
    return defined({
      name: `step ${index + 1}`,
      targets: [`step ${index + 1}: ${Object.keys(step).join(' and ')}`],
      limit: null,
      canary,
      stable,
      share: 0,
      proceedAt: needed <= canary ? needed : null,
      followedBy: step.setCanaryScale && Object.keys(step).length === 1 ? undefined : [actionText(step)],
      pauses: waitsForPerson(step) || undefined,
      at: at(document, ...CANARY_PATH, 'steps', index),
    });
  });
  return [...stages, lastStage('full promotion', replicas, at(document, ...CANARY_PATH))];
}

function lastStage(name: string, replicas: number, site: Site): Stage {
  return { name, targets: [name], limit: null, canary: replicas, stable: 0, share: 100, proceedAt: replicas, at: site };
}

/** The new pods start beside the old ones with no traffic, and then the active Service switches. */
export function blueGreenStages(
  { document }: Manifest<RolloutManifest>,
  spec: BlueGreenSpec,
  replicas: number,
): Stage[] {
  const { previewReplicaCount = replicas, autoPromotionEnabled, autoPromotionSeconds } = spec;
  const site = at(document, ...BLUE_GREEN_PATH);
  const isManual = autoPromotionEnabled === false;
  const beforeSwitch: CanaryStepSpec[] = [
    ...(spec.prePromotionAnalysis ? [{ analysis: spec.prePromotionAnalysis }] : []),
    ...(isManual || autoPromotionSeconds ? [{ pause: { duration: isManual ? undefined : autoPromotionSeconds } }] : []),
  ];
  const preview: Stage = defined({
    name: PREVIEW,
    targets: [PREVIEW],
    limit: null,
    canary: previewReplicaCount,
    stable: replicas,
    share: 0,
    proceedAt: previewReplicaCount,
    followedBy: unlessEmpty(beforeSwitch.map(actionText)),
    pauses: isManual || undefined,
    at: isManual ? below(site, 'autoPromotionEnabled') : site,
  });
  const followedBy = spec.postPromotionAnalysis && [actionText({ analysis: spec.postPromotionAnalysis })];
  return [preview, defined({ ...lastStage('switch', replicas, site), followedBy })];
}
