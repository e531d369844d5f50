import { cached } from '../../base/data';
import { at } from '../../base/position';
import type { Manifest } from '../../kube/manifest';
import type { Model } from '../../model/engine';
import type { Repository } from '../../model/repository';
import type { Stage } from '../../model/rollout';
import { ROLLOUT } from './kinds';
import { blueGreenStages, unweightedStages, weightedStages } from './steps';
import type { BlueGreenSpec, RolloutManifest } from './types/rollout';

export interface CanaryModel extends Model {
  readonly manifest: Manifest<RolloutManifest>;
}

function blueGreenText({
  activeService,
  autoPromotionEnabled,
  autoPromotionSeconds,
  prePromotionAnalysis,
}: BlueGreenSpec): string {
  const when =
    autoPromotionEnabled === false
      ? 'when a person promotes it'
      : autoPromotionSeconds
        ? `${autoPromotionSeconds}s after its pods are ready`
        : 'once its pods are ready';
  return `blue/green: ${activeService} switches to the new version all at once, ${when}${prePromotionAnalysis ? ' and its analysis has passed' : ''}`;
}

function unweightedStepsOf(manifest: Manifest<RolloutManifest>): Stage[] | undefined {
  const { replicas = 1, strategy: { canary, blueGreen } = {} } = manifest.value.spec;
  if (blueGreen) return blueGreenStages(manifest, blueGreen, replicas);
  return canary?.steps?.length ? unweightedStages(manifest, canary, replicas) : undefined;
}

function modelOf(manifest: Manifest<RolloutManifest>): CanaryModel {
  const { document, value } = manifest;
  const { replicas = 1, strategy: { canary, blueGreen } = {} } = value.spec;
  const steps = canary ? weightedStages(manifest, canary, replicas) : [];
  const unweightedSteps = steps.length === 0 ? unweightedStepsOf(manifest) : undefined;
  const rollout: Model['rollout'] = {
    id: document.id,
    kind: 'Rollout',
    name: document.name,
    namespace: document.namespace,
    file: document.file,
    at: at(document, 'metadata', 'name'),
    description: blueGreen
      ? blueGreenText(blueGreen)
      : !canary?.steps?.length
        ? 'a canary with no steps, which is a rolling update'
        : undefined,
    steps,
    unweightedSteps,
    unmatched: [],
    replicas,
    error: Boolean(canary) === Boolean(blueGreen) ? 'it must have exactly one of canary and blueGreen' : undefined,
    assumptions:
      value.spec.replicas === undefined ? ['it has 1 replica, as it sets none; an autoscaler changes every count'] : [],
    caveats: [
      ...(steps.length > 0 || unweightedSteps ? ['A first deployment skips all steps.'] : []),
      ...steps
        .filter(({ earliestAt, canary: pods = 0 }) => earliestAt !== undefined && earliestAt < pods / 2)
        .map(
          ({ name, earliestAt, canary: pods }) =>
            `${name} can move on with ${earliestAt} of its ${pods} pods, since the threshold counts only those created so far. Raise maxSurge, or add trafficRouting.`,
        ),
    ],
  };
  const approved: Model['approved'] = (isApproved) => {
    const promote = (step: Stage): Stage =>
      (step.gate || step.pauses) && isApproved([step.name, document.name])
        ? { ...step, gate: false, pauses: false }
        : step;
    return { ...rollout, steps: steps.map(promote), unweightedSteps: unweightedSteps?.map(promote) };
  };
  return { rollout, document, manifest, approved };
}

export const canaryModels = cached((repository: Repository): CanaryModel[] => repository.objects(ROLLOUT).map(modelOf));
