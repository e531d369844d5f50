import { type Path, unlessEmpty } from '../../../base/data';
import { parseDuration } from '../../../base/duration';
import { quote } from '../../../base/text';
import type { IntOrString } from '../../../kube/types';
import { maxWeightOf } from '../pods';
import type { CanarySpec, CanaryStepSpec } from '../types/rollout';
import type { StringMatch, TrafficRouting } from '../types/routing';
import type { Refusal } from './refusal';

const EXCLUSIVE_ACTIONS = ['setWeight', 'pause', 'experiment', 'analysis'] as const;

function isPauseDuration(duration: IntOrString): boolean {
  const text = String(duration);
  const seconds = /^[-+]?\d+$/.test(text) ? Number(text) : parseDuration(text);
  return seconds !== undefined && Math.trunc(seconds) >= 0;
}

const hasPlugin = (routing: TrafficRouting): boolean => unlessEmpty(routing.plugins) !== undefined;

const modesOf = (match: StringMatch): string[] => (['exact', 'prefix', 'regex'] as const).filter((mode) => match[mode]);

function* validateMatch(match: StringMatch, what: string, path: Path): Iterable<Refusal> {
  const modes = modesOf(match);
  if (modes.length > 1) yield { path, message: `matches ${what} by ${modes.join(' and ')}`, fix: 'keep one' };
  if (modes.length === 0)
    yield {
      path,
      message: `has no value to match ${what} against`,
      fix: 'give one of exact, prefix and regex, with text that is not empty',
      missing: true,
    };
}

function* validateHeaderRoute(
  { setHeaderRoute }: CanaryStepSpec,
  routing: TrafficRouting,
  path: Path,
): Iterable<Refusal> {
  if (!setHeaderRoute) return;
  const isSupported = routing.istio || routing.alb || routing.apisix || hasPlugin(routing);
  if (!isSupported) {
    yield {
      path,
      message: 'has setHeaderRoute without a router that supports it',
      fix: 'use Istio, ALB, Apisix or a plugin',
      missing: true,
      unsupported: true,
    };
    return;
  }
  const matches = setHeaderRoute.match ?? [];
  for (const [index, { headerName, headerValue }] of matches.entries()) {
    const what = `the header ${quote(headerName)}`;
    const valuePath = [...path, 'match', index, 'headerValue'];
    const inexact = modesOf(headerValue).find((mode) => mode !== 'exact');
    if (routing.alb && inexact)
      yield {
        path: valuePath,
        message: `matches ${what} by ${inexact}, which the controller does not support on ALB`,
        fix: 'use only `exact`',
        unsupported: true,
      };
    else yield* validateMatch(headerValue, what, valuePath);
  }
}

function* validateMirrorRoute(
  { setMirrorRoute }: CanaryStepSpec,
  routing: TrafficRouting,
  path: Path,
): Iterable<Refusal> {
  if (!setMirrorRoute) return;
  if (!routing.istio)
    yield {
      path,
      message: 'has setMirrorRoute without Istio',
      fix: 'use Istio, or remove the step',
      missing: true,
      unsupported: true,
      acceptedSince: hasPlugin(routing) ? '1.10.0' : undefined,
    };
  // The controller does not check the headers of a mirror's match.
  const matches = setMirrorRoute.match ?? [];
  for (const [index, match] of matches.entries()) {
    for (const key of ['method', 'path'] as const)
      if (match[key]) yield* validateMatch(match[key], `the ${key}`, [...path, 'match', index, key]);
  }
}

function* validateManagedRoutes(step: CanaryStepSpec, routing: TrafficRouting, path: Path): Iterable<Refusal> {
  for (const key of ['setHeaderRoute', 'setMirrorRoute'] as const) {
    const route = step[key];
    if (!route) continue;
    const isManaged = routing.managedRoutes?.some(({ name }) => name === (route.name ?? ''));
    if (!isManaged)
      yield {
        path: [...path, key],
        message: `sets the route ${quote(route.name)}, which is not in managedRoutes`,
        fix: 'list it in trafficRouting.managedRoutes',
        missing: true,
      };
  }
}

function* validateExperiment({ experiment }: CanaryStepSpec, routing: TrafficRouting, path: Path): Iterable<Refusal> {
  const isWeighted = experiment?.templates.some(({ weight }) => weight !== undefined);
  if (!isWeighted || routing.alb || routing.smi || routing.istio) return;
  yield {
    path,
    message: 'weights an experiment without a router that supports it',
    fix: hasPlugin(routing) ? 'use ALB, SMI or Istio' : 'use ALB, SMI, Istio or a plugin',
    missing: true,
    unsupported: true,
    acceptedSince: hasPlugin(routing) ? '1.8.0' : undefined,
  };
}

export function* validateStep(step: CanaryStepSpec, canary: CanarySpec, path: Path): Iterable<Refusal> {
  const { setWeight, pause } = step;
  const { trafficRouting: routing } = canary;
  const exclusive = EXCLUSIVE_ACTIONS.filter((key) => step[key] !== undefined);
  if (Object.keys(step).length === 0)
    yield { path, message: 'has an empty step', fix: 'remove it; a pause without an end is `pause: {}`' };
  if (exclusive.length > 1)
    yield { path, message: `has ${exclusive.join(' and ')} in one step`, fix: 'give each a step of its own' };
  if (setWeight !== undefined && (setWeight < 0 || setWeight > maxWeightOf(canary)))
    yield {
      path: [...path, 'setWeight'],
      message: `has the weight ${setWeight}`,
      fix: `write 0 to ${maxWeightOf(canary)}`,
    };
  if (pause?.duration !== undefined && !isPauseDuration(pause.duration))
    yield {
      path: [...path, 'pause', 'duration'],
      message: `pauses for ${quote(pause.duration)}, which is not a duration`,
      fix: 'write seconds, or a number with s, m or h; a day is 24h',
      // This text is a key in users' baselines.
      about: `pauses for ${quote(pause.duration)}, which is no duration`,
    };
  if (step.setCanaryScale && !routing)
    yield {
      path: [...path, 'setCanaryScale'],
      message: 'has setCanaryScale without trafficRouting',
      fix: 'add a router, or use setWeight',
      missing: true,
      unsupported: true,
    };
  yield* validateHeaderRoute(step, routing ?? {}, [...path, 'setHeaderRoute']);
  yield* validateMirrorRoute(step, routing ?? {}, [...path, 'setMirrorRoute']);
  yield* validateExperiment(step, routing ?? {}, [...path, 'experiment']);
  if (routing) yield* validateManagedRoutes(step, routing, path);
}
