import { dig, type Path, unlessEmpty } from '../../../base/data';
import { quote } from '../../../base/text';
import { matcher, requirementsOf, selectorFaults } from '../../../kube/selector';
import { BLUE_GREEN_PATH, CANARY_PATH, workloadKindOf } from '../kinds';
import type { BlueGreenSpec, RolloutSpec, StrategyOptions } from '../types/rollout';
import { validateCanary } from './canary';
import { validateFieldReferences } from './field-references';
import { validatePodTemplate } from './pod';
import type { Refusal } from './refusal';

function* validateAntiAffinity({ antiAffinity }: StrategyOptions, strategyPath: Path): Iterable<Refusal> {
  if (!antiAffinity) return;
  const path = [...strategyPath, 'antiAffinity'];
  const preferred = antiAffinity.preferredDuringSchedulingIgnoredDuringExecution;
  const required = antiAffinity.requiredDuringSchedulingIgnoredDuringExecution;
  if (preferred && required)
    yield { path, message: 'has an antiAffinity that is both preferred and required', fix: 'remove one of them' };
  if (!preferred && !required)
    yield {
      path,
      message: 'has an antiAffinity that is neither preferred nor required',
      fix: 'write `requiredDuringSchedulingIgnoredDuringExecution: {}` or `preferredDuringSchedulingIgnoredDuringExecution: { weight: 100 }` in it',
      missing: true,
    };
  if (preferred && (preferred.weight < 1 || preferred.weight > 100))
    yield {
      path: [...path, 'preferredDuringSchedulingIgnoredDuringExecution', 'weight'],
      message: `has the anti-affinity weight ${preferred.weight}`,
      fix: 'write 1 to 100',
    };
}

function* validateBlueGreen(blueGreen: BlueGreenSpec, historyLimit = 10): Iterable<Refusal> {
  const { activeService, previewService, scaleDownDelayRevisionLimit } = blueGreen;
  if (activeService && activeService === previewService)
    yield {
      path: [...BLUE_GREEN_PATH, 'previewService'],
      message: 'uses one Service as active and preview',
      fix: 'give each its own Service',
    };
  if (!activeService && !previewService)
    yield {
      path: [...BLUE_GREEN_PATH, 'activeService'],
      message: 'has an empty activeService',
      fix: 'name the Service',
      missing: true,
    };
  if (scaleDownDelayRevisionLimit !== undefined && scaleDownDelayRevisionLimit > historyLimit)
    yield {
      path: [...BLUE_GREEN_PATH, 'scaleDownDelayRevisionLimit'],
      message: `keeps more old revisions running than its revisionHistoryLimit of ${historyLimit}`,
      fix: 'lower it, or raise that limit',
    };
}

function* validateStrategy({ strategy, revisionHistoryLimit }: RolloutSpec): Iterable<Refusal> {
  const { canary, blueGreen } = strategy ?? {};
  if (Boolean(canary) === Boolean(blueGreen))
    yield {
      path: ['spec', 'strategy'],
      message: canary ? 'has both canary and blueGreen' : 'has neither canary nor blueGreen',
      fix: 'give exactly one',
      missing: !canary,
    };
  if (canary) {
    yield* validateCanary(canary);
    yield* validateAntiAffinity(canary, CANARY_PATH);
  }
  if (blueGreen) {
    yield* validateBlueGreen(blueGreen, revisionHistoryLimit);
    yield* validateAntiAffinity(blueGreen, BLUE_GREEN_PATH);
  }
}

const hasContainers = ({ template }: RolloutSpec): boolean => Boolean(dig(template, 'spec', 'containers', 0));

function* validateWorkloadReference(spec: RolloutSpec): Iterable<Refusal> {
  const { workloadRef = {}, template, selector } = spec;
  const path = ['spec', 'workloadRef'];
  const kind = workloadKindOf(workloadRef);
  const hasBoth = {
    path: ['spec', 'template'],
    message: 'has both a workloadRef and a template',
    fix: 'remove one of them',
  };
  // The controller treats a template without labels and annotations as empty.
  if (unlessEmpty(template?.metadata?.labels) || unlessEmpty(template?.metadata?.annotations)) yield hasBoth;
  else if (hasContainers(spec))
    yield { ...hasBoth, severity: 'warning', consequence: 'The controller ignores the template.' };
  if (!kind)
    yield {
      path,
      message: `has a workloadRef to the kind ${quote(workloadRef.kind ?? '')} of the apiVersion ${quote(workloadRef.apiVersion ?? '')}`,
      fix: 'refer to a Deployment or ReplicaSet of apps/v1, or a PodTemplate of v1',
      missing: !workloadRef.kind || !workloadRef.apiVersion,
      unsupported: true,
    };
  else if (!workloadRef.name)
    yield { path, message: 'has a workloadRef without a name', fix: `name the ${kind.name}`, missing: true };
  if (kind?.name === 'PodTemplate' && !selector)
    yield {
      path,
      message: 'refers to a PodTemplate and has no selector',
      fix: "select the PodTemplate's labels",
      missing: true,
    };
}

function selectorMissesTemplate(spec: RolloutSpec): boolean {
  // A missing template and an invalid selector have their own errors.
  if (!hasContainers(spec) || selectorFaults(spec.selector).length > 0) return false;
  const matches = matcher(spec.selector);
  return !matches(spec.template?.metadata?.labels);
}

function* validateOwnTemplate(spec: RolloutSpec): Iterable<Refusal> {
  const { selector, template } = spec;
  const path = ['spec', 'selector'];
  if (template && hasContainers(spec)) yield* validatePodTemplate(template);
  else
    yield {
      path: ['spec', 'template'],
      message: 'has no containers and no workloadRef',
      fix: 'give one of them',
      missing: true,
    };
  if (requirementsOf(selector).length === 0)
    yield { path, message: 'has no selector', fix: "select the template's labels", missing: true };
  else if (selectorMissesTemplate(spec))
    yield {
      path,
      message: 'has a selector that does not match the labels of its template',
      fix: 'make the selector match the labels of the template',
      missing: true,
    };
}

function* validateNumbers(spec: RolloutSpec): Iterable<Refusal> {
  const { replicas = 1, progressDeadlineSeconds = 600, minReadySeconds = 0 } = spec;
  const fix = 'write 0 or more';
  if (replicas < 0) yield { path: ['spec', 'replicas'], message: 'has a negative number of replicas', fix };
  for (const key of ['minReadySeconds', 'revisionHistoryLimit'] as const)
    if ((spec[key] ?? 0) < 0) yield { path: ['spec', key], message: `has a negative ${key}`, fix };
  if (progressDeadlineSeconds <= minReadySeconds)
    yield {
      path: ['spec', 'minReadySeconds'],
      message: `has a progress deadline of ${progressDeadlineSeconds}s, which is not above its minReadySeconds`,
      fix: 'raise progressDeadlineSeconds',
    };
}

/** Checks a Rollout by itself, without the objects that it refers to. */
export function* validateRollout(spec: RolloutSpec): Iterable<Refusal> {
  const [fault] = selectorFaults(spec.selector);
  if (fault)
    yield {
      path: ['spec', 'selector', ...fault.path],
      message: `has an invalid selector: ${fault.message}`,
      fix: 'correct it',
    };
  if (spec.workloadRef) yield* validateWorkloadReference(spec);
  else yield* validateOwnTemplate(spec);
  yield* validateNumbers(spec);
  yield* validateStrategy(spec);
  yield* validateFieldReferences(spec);
}
