import { cached, dig, once, toList, unique, unlessEmpty } from '../../base/data';
import { at } from '../../base/position';
import type { Manifest } from '../../kube/manifest';
import type { Repository } from '../../model/repository';
import type { LinkedWorkload, Unit } from '../../model/unit';
import { identityFields } from '../../model/unit';
import type { PodStep, RolloutDetail, StepPods } from './details';
import { ROLLOUT, workloadKindOf } from './kinds';
import { type Scaled, scaledRollout } from './scaling';
import type { BlueGreenSpec, RolloutManifest, RolloutSpec } from './types/rollout';
import { ROLLOUT_TYPE } from './unit-types';
import { Neighbours } from './validate/neighbours';

export interface RolloutUnit extends Unit<RolloutDetail, StepPods> {
  readonly manifest: Manifest<RolloutManifest>;
}

function switchTimeText({ autoPromotionEnabled, autoPromotionSeconds }: BlueGreenSpec): string {
  if (autoPromotionEnabled === false) return 'when a person promotes it';
  return autoPromotionSeconds ? `${autoPromotionSeconds}s after its pods are ready` : 'once its pods are ready';
}

function descriptionOf({ strategy: { canary, blueGreen } = {} }: RolloutSpec): string | undefined {
  if (!blueGreen) return canary?.steps?.length ? undefined : 'a canary with no steps, which is a rolling update';
  const analysis = blueGreen.prePromotionAnalysis ? ' and its analysis has passed' : '';
  return `blue/green: ${blueGreen.activeService} switches to the new version all at once, ${switchTimeText(blueGreen)}${analysis}`;
}

function caveatsOf({ steps, scalings }: Scaled, { replicas }: RolloutSpec): string[] {
  const caveats = steps.length > 0 ? ['A first deployment skips all steps.'] : [];
  if (scalings.length > 0 && replicas !== undefined)
    caveats.push(
      `It sets \`replicas: ${replicas}\` and has an autoscaler, so a sync can undo the autoscaler's choice.`,
    );
  const largerSteps = scalings.flatMap(({ maximum }) => maximum.steps);
  for (const { name, detail } of [...steps, ...largerSteps]) {
    const { earliestAt, canary } = detail;
    if (earliestAt !== undefined && earliestAt < canary / 2)
      caveats.push(
        `${name} can proceed with ${earliestAt} of its ${canary} pods, because the threshold counts only the pods created so far. Raise maxSurge, or add trafficRouting.`,
      );
  }
  return unique(caveats);
}

const neighboursIn = cached((repository: Repository) => new Neighbours(repository));

/** The object that a `workloadRef` names. */
function workloadOf(
  repository: Repository,
  { document, value }: Manifest<RolloutManifest>,
): LinkedWorkload | undefined {
  const { workloadRef } = value.spec;
  const kind = workloadRef && workloadKindOf(workloadRef);
  if (!kind || !workloadRef.name) return undefined;
  const { group, templatePath } = kind;
  const { name } = workloadRef;
  const found = neighboursIn(repository).find(document, { groups: [group], kind: kind.name, name });
  return { field: 'workloadRef', group, kind: kind.name, name, templatePath, document: found };
}

function readRollout(repository: Repository, manifest: Manifest<RolloutManifest>): RolloutUnit {
  const { document, value } = manifest;
  const { name } = document;
  const { strategy: { canary, blueGreen } = {} } = value.spec;
  const scaled = scaledRollout(repository, manifest);
  const { replicas, steps, scalings, autoscalers, assumptions } = scaled;
  const autoscalerFiles = autoscalers.map((autoscaler) => autoscaler.document.file);
  const spec = dig(document.raw, 'spec');
  const hasOneStrategy = Boolean(canary) !== Boolean(blueGreen);
  const unit: RolloutUnit = {
    ...identityFields(document),
    type: ROLLOUT_TYPE,
    manifest,
    relatedFiles: autoscalerFiles,
    description: descriptionOf(value.spec),
    targets: {
      value: [{ name }],
      error: hasOneStrategy ? undefined : 'it must have exactly one of canary and blueGreen',
    },
    steps,
    unmatched: [],
    assumptions,
    caveats: caveatsOf(scaled, value.spec),
    detail: { replicas, scalings: unlessEmpty(scalings) },
    specOf: () => ({ name, value: { spec }, cascades: true }),
    definition: once(() => {
      const workload = workloadOf(repository, manifest);
      return {
        settings: { autoscalers: unlessEmpty(autoscalers.map(({ settings }) => settings)) },
        strategy: { value: dig(spec, 'strategy'), at: at(document, 'spec', 'strategy') },
        files: [document.file, ...toList(workload?.document?.file), ...autoscalerFiles],
        workload,
      };
    }),
    withGatesApproved(isApproved) {
      const promote = (step: PodStep): PodStep => {
        const isPromoted = (step.isGate || step.detail.pauses) && isApproved([step.name, name]);
        return isPromoted ? { ...step, isGate: false, detail: { ...step.detail, pauses: false } } : step;
      };
      return { ...unit, steps: steps.map(promote) };
    },
  };
  return unit;
}

export const rolloutsOf = cached((repository: Repository): RolloutUnit[] =>
  repository.objects(ROLLOUT).map((manifest) => readRollout(repository, manifest)),
);
