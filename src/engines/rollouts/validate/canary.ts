import { unlessEmpty } from '../../../base/data';
import type { IntOrString } from '../../../kube/types';
import { CANARY_PATH, ROUTING_PATH } from '../kinds';
import type { CanarySpec } from '../types/rollout';
import type { TrafficRouting } from '../types/routing';
import type { Refusal } from './refusal';
import { validateStep } from './step';
import { hasPlaceholder, intValue } from './values';

function isZero(value: IntOrString = '25%'): boolean {
  if (hasPlaceholder(value)) return false;
  const withoutPercentSign = String(value).replace(/^(\d+)%$/, '$1');
  return intValue(withoutPercentSign) === 0;
}

function* validatePingPong({ pingPong, trafficRouting: routing }: CanarySpec): Iterable<Refusal> {
  if (!pingPong) return;
  const path = [...CANARY_PATH, 'pingPong'];
  const { pingService, pongService } = pingPong;
  if (!pingService || !pongService || pingService === pongService)
    yield {
      path,
      message: 'needs two different Services for pingPong',
      fix: 'set pingService and pongService to different names',
    };
  if (!routing) return;
  const isSupported = routing.alb ? routing.alb.rootService : routing.istio;
  const usesPlugin = !routing.alb && unlessEmpty(routing.plugins) !== undefined;
  if (!isSupported)
    yield {
      path,
      message: 'routes pingPong without Istio, or ALB with a rootService',
      fix: 'use Istio, or ALB with a rootService',
      missing: true,
      unsupported: !routing.alb,
      acceptedSince: usesPlugin ? '1.10.0' : undefined,
    };
}

function needsBothServices({ pingPong, trafficRouting }: CanarySpec): boolean {
  const { alb, istio, smi, apisix, ambassador, nginx, appMesh, traefik } = trafficRouting ?? {};
  if (smi || apisix || ambassador || nginx || appMesh || traefik) return true;
  if (pingPong) return false;
  const istioSplitsByHost = istio && !istio.destinationRule;
  return Boolean(alb || istioSplitsByHost);
}

/** A router takes one object in a field, or several in a list, and never both. An empty list counts as absent. */
function* validateExactlyOne(router: string, fields: Record<string, unknown>): Iterable<Refusal> {
  const [single, list] = Object.keys(fields);
  const given = Object.values(fields).filter(Boolean).length;
  const path = [...ROUTING_PATH, router];
  if (given === 2)
    yield { path, message: `has both ${single} and ${list} for ${router}`, fix: `list them all in ${list}` };
  if (given === 0)
    yield { path, message: `has neither ${single} nor ${list} for ${router}`, fix: 'give one of them', missing: true };
}

function* validateRouters(routing: TrafficRouting): Iterable<Refusal> {
  const { nginx, alb, istio, ambassador, appMesh } = routing;
  if (nginx)
    yield* validateExactlyOne('nginx', {
      stableIngress: nginx.stableIngress,
      stableIngresses: nginx.stableIngresses?.length,
    });
  if (alb) yield* validateExactlyOne('alb', { ingress: alb.ingress, ingresses: alb.ingresses?.length });
  if (istio)
    yield* validateExactlyOne('istio', {
      virtualService: istio.virtualService,
      virtualServices: istio.virtualServices?.length,
    });
  if (ambassador?.mappings.length === 0)
    yield {
      path: [...ROUTING_PATH, 'ambassador'],
      message: 'has no mappings for ambassador',
      fix: 'name at least one Mapping',
      missing: true,
    };
  if (appMesh && !appMesh.virtualService)
    yield {
      path: [...ROUTING_PATH, 'appMesh'],
      message: 'has no virtualService for appMesh',
      fix: 'add `virtualService`',
      missing: true,
    };
  if (routing.maxTrafficWeight !== undefined && !nginx && !unlessEmpty(routing.plugins))
    yield {
      path: [...ROUTING_PATH, 'maxTrafficWeight'],
      message: 'has maxTrafficWeight without nginx or a plugin',
      fix: 'remove it',
      missing: true,
      unsupported: true,
    };
}

function* validateScaling({
  trafficRouting,
  dynamicStableScale,
  scaleDownDelaySeconds,
}: CanarySpec): Iterable<Refusal> {
  const hasDelay = scaleDownDelaySeconds !== undefined;
  const needsRouter = (key: string): Refusal => ({
    path: [...CANARY_PATH, key],
    message: `has ${key} without trafficRouting`,
    fix: 'add a router, or remove it',
    missing: true,
    unsupported: true,
  });
  if (!trafficRouting && dynamicStableScale) yield needsRouter('dynamicStableScale');
  if (!trafficRouting && hasDelay) yield needsRouter('scaleDownDelaySeconds');
  if (trafficRouting && dynamicStableScale && hasDelay)
    yield {
      path: [...CANARY_PATH, 'scaleDownDelaySeconds'],
      message: 'has both dynamicStableScale and scaleDownDelaySeconds',
      fix: 'remove one of them',
      unsupported: true,
    };
}

export function* validateCanary(canary: CanarySpec): Iterable<Refusal> {
  const { canaryService, stableService, trafficRouting, steps = [] } = canary;
  if (isZero(canary.maxSurge) && isZero(canary.maxUnavailable))
    yield {
      path: [...CANARY_PATH, 'maxSurge'],
      message: 'has both maxSurge and maxUnavailable at 0',
      fix: 'raise one of them',
    };
  if (canaryService && canaryService === stableService)
    yield {
      path: [...CANARY_PATH, 'canaryService'],
      message: 'uses one Service as canary and stable',
      fix: 'give each its own Service',
    };
  if (needsBothServices(canary) && !(canaryService && stableService))
    yield {
      path: ROUTING_PATH,
      message: 'routes traffic without both canaryService and stableService',
      fix: 'name both Services',
      missing: true,
    };
  yield* validatePingPong(canary);
  yield* validateScaling(canary);
  if (trafficRouting) yield* validateRouters(trafficRouting);
  for (const [index, step] of steps.entries()) yield* validateStep(step, canary, [...CANARY_PATH, 'steps', index]);
}
