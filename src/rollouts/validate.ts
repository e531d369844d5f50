import { dig, type Path, unlessEmpty } from '../core/data';
import { parseDuration } from '../core/duration';
import { matcher, requirementsOf, selectorFaults } from '../core/selector';
import { quote } from '../core/text';
import { CANARY_PATH } from './kinds';
import { maxWeightOf } from './pods';
import type { BlueGreenSpec, CanarySpec, CanaryStepSpec, RolloutSpec } from './types';

/** Where, what is wrong, the fix, and whether a patch could supply what is missing. */
export type Invalid = [path: Path, message: string, fix: string, missing?: boolean];

function* ofStep(step: CanaryStepSpec, canary: CanarySpec, path: Path): Iterable<Invalid> {
  const { trafficRouting: routing } = canary;
  const { setWeight, pause: { duration } = {}, setHeaderRoute, setMirrorRoute } = step;
  const hasPlugin = unlessEmpty(routing?.plugins);
  const exclusive = (['setWeight', 'pause', 'experiment', 'analysis'] as const).filter(
    (key) => step[key] !== undefined,
  );
  if (Object.keys(step).length === 0)
    yield [path, 'has an empty step', 'remove it; a pause without an end is `pause: {}`'];
  if (exclusive.length > 1) yield [path, `has ${exclusive.join(' and ')} in one step`, 'give each a step of its own'];
  if (setWeight !== undefined && (setWeight < 0 || setWeight > maxWeightOf(canary)))
    yield [[...path, 'setWeight'], `has the weight ${setWeight}`, `write 0 to ${maxWeightOf(canary)}`];
  if (
    duration !== undefined &&
    !((/^[-+]?\d+$/.test(String(duration)) ? Number(duration) : (parseDuration(String(duration)) ?? -1)) >= 0)
  ) {
    yield [
      [...path, 'pause', 'duration'],
      `pauses for ${quote(duration)}, which is no duration`,
      'write seconds, or a number with s, m or h; a day is 24h',
    ];
  }
  if (step.setCanaryScale && !routing)
    yield [
      [...path, 'setCanaryScale'],
      'has setCanaryScale without trafficRouting',
      'add a router, or use setWeight',
      true,
    ];
  if (setHeaderRoute && !(routing?.istio ?? routing?.alb ?? routing?.apisix ?? hasPlugin))
    yield [
      [...path, 'setHeaderRoute'],
      'has setHeaderRoute without a router that supports it',
      'use Istio, ALB, Apisix or a plugin',
      true,
    ];
  if (setMirrorRoute && !routing?.istio)
    yield [[...path, 'setMirrorRoute'], 'has setMirrorRoute without Istio', 'use Istio, or remove the step', true];
  for (const [key, route] of Object.entries({ setHeaderRoute, setMirrorRoute })) {
    if (route && routing && !routing.managedRoutes?.some(({ name }) => name === route.name))
      yield [
        [...path, key],
        `sets the route ${quote(route.name)}, which is not in managedRoutes`,
        'list it in trafficRouting.managedRoutes',
        true,
      ];
  }
  if (
    step.experiment?.templates.some(({ weight }) => weight !== undefined) &&
    !(routing?.alb ?? routing?.smi ?? routing?.istio ?? hasPlugin)
  ) {
    yield [
      [...path, 'experiment'],
      'weights an experiment without a router that supports it',
      'use ALB, SMI, Istio or a plugin',
      true,
    ];
  }
}

function* ofCanary(canary: CanarySpec): Iterable<Invalid> {
  const {
    trafficRouting: routing,
    canaryService,
    stableService,
    pingPong,
    dynamicStableScale,
    scaleDownDelaySeconds,
  } = canary;
  const at = (...path: Path): Path => [...CANARY_PATH, ...path];
  if (
    [canary.maxSurge, canary.maxUnavailable].every(
      (value) => value !== undefined && !Number.parseInt(String(value), 10),
    )
  )
    yield [at('maxSurge'), 'has both maxSurge and maxUnavailable at 0', 'raise one of them'];
  if (canaryService && canaryService === stableService)
    yield [at('canaryService'), 'uses one Service as canary and stable', 'give each its own Service'];
  if (pingPong && (!pingPong.pingService || !pingPong.pongService || pingPong.pingService === pingPong.pongService))
    yield [at('pingPong'), 'needs two different Services for pingPong', 'name both'];
  if (pingPong && routing && !(routing.alb ? routing.alb.rootService : routing.istio))
    yield [at('pingPong'), 'routes pingPong without Istio, or ALB with a rootService', 'use one of those', true];
  const { alb, istio, smi, apisix, ambassador, nginx, appMesh, traefik } = routing ?? {};
  const needsServices =
    (!pingPong && (alb ?? (istio && !istio.destinationRule))) ||
    (smi ?? apisix ?? ambassador ?? nginx ?? appMesh ?? traefik);
  if (needsServices && !(canaryService && stableService))
    yield [
      at('trafficRouting'),
      'routes traffic without both canaryService and stableService',
      'name both Services',
      true,
    ];
  for (const [key, value] of Object.entries({
    dynamicStableScale: dynamicStableScale || undefined,
    scaleDownDelaySeconds,
  })) {
    if (value !== undefined && !routing)
      yield [at(key), `has ${key} without trafficRouting`, 'add a router, or remove it', true];
  }
  if (routing && dynamicStableScale && scaleDownDelaySeconds !== undefined)
    yield [at('scaleDownDelaySeconds'), 'has both dynamicStableScale and scaleDownDelaySeconds', 'remove one'];
  if (routing?.maxTrafficWeight !== undefined && !nginx && !unlessEmpty(routing.plugins))
    yield [at('trafficRouting', 'maxTrafficWeight'), 'has maxTrafficWeight without nginx or a plugin', 'remove it'];
  for (const [index, step] of (canary.steps ?? []).entries()) yield* ofStep(step, canary, at('steps', index));
}

function* ofBlueGreen(
  { activeService, previewService, scaleDownDelayRevisionLimit = 0 }: BlueGreenSpec,
  historyLimit = 10,
): Iterable<Invalid> {
  const at = (key: string): Path => ['spec', 'strategy', 'blueGreen', key];
  if (activeService && activeService === previewService)
    yield [at('previewService'), 'uses one Service as active and preview', 'give each its own Service'];
  if (scaleDownDelayRevisionLimit > historyLimit)
    yield [
      at('scaleDownDelayRevisionLimit'),
      `keeps more old revisions running than its revisionHistoryLimit of ${historyLimit}`,
      'lower it, or raise that limit',
    ];
}

/** What the API server accepts, and the controller then marks InvalidSpec. */
export function* invalidities(spec: RolloutSpec): Iterable<Invalid> {
  const {
    strategy: { canary, blueGreen } = {},
    selector,
    template,
    workloadRef,
    progressDeadlineSeconds = 600,
    minReadySeconds = 0,
  } = spec;
  const hasPods = Boolean(dig(template, 'spec', 'containers', 0));
  const [fault] = selectorFaults(selector);
  if (Boolean(canary) === Boolean(blueGreen))
    yield [
      ['spec', 'strategy'],
      `has ${canary ? 'both canary and' : 'neither canary nor'} blueGreen`,
      'give exactly one',
      !canary,
    ];
  if (workloadRef && hasPods) yield [['spec', 'template'], 'has both a workloadRef and a template', 'remove one'];
  if (!workloadRef && !hasPods)
    yield [['spec', 'template'], 'has no containers and no workloadRef', 'give one of them', true];
  if (fault) yield [['spec', 'selector', ...fault.path], `has an invalid selector: ${fault.message}`, 'correct it'];
  else if (!workloadRef && requirementsOf(selector).length === 0)
    yield [['spec', 'selector'], 'has no selector', "select the template's labels", true];
  else if (!workloadRef && hasPods && !matcher(selector)(template?.metadata?.labels))
    yield [
      ['spec', 'selector'],
      'has a selector that does not match the labels of its template',
      'make the two agree',
      true,
    ];
  if ((spec.replicas ?? 0) < 0) yield [['spec', 'replicas'], 'has a negative number of replicas', 'write 0 or more'];
  if (progressDeadlineSeconds <= minReadySeconds)
    yield [
      ['spec', 'minReadySeconds'],
      `has a progress deadline of ${progressDeadlineSeconds}s, which is not above its minReadySeconds`,
      'raise progressDeadlineSeconds',
    ];
  if (canary) yield* ofCanary(canary);
  if (blueGreen) yield* ofBlueGreen(blueGreen, spec.revisionHistoryLimit);
}
