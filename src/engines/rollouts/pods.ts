import type { IntOrString } from '../../kube/types';
import type { CanarySpec, CanaryStepSpec } from './types/rollout';

export interface Pods {
  readonly canary: number;
  readonly stable: number;
}

export const maxWeightOf = (canary: CanarySpec): number => canary.trafficRouting?.maxTrafficWeight ?? 100;

function scaled(setting: IntOrString, replicas: number, round: (value: number) => number): number {
  return typeof setting === 'number'
    ? setting
    : round((Number(/^[-+]?\d+(?=%?$)/.exec(setting)?.[0] ?? 0) * replicas) / 100);
}

/** How many pods may be above, and how many below, `replicas` at a time. */
export function paceOf(
  { maxSurge = '25%', maxUnavailable = '25%' }: CanarySpec,
  replicas: number,
): { surge: number; unavailable: number } {
  const [surge, unavailable] = [scaled(maxSurge, replicas, Math.ceil), scaled(maxUnavailable, replicas, Math.floor)];
  return { surge, unavailable: Math.min(replicas, surge === 0 && unavailable === 0 ? 1 : unavailable) };
}

/** Without a router, the split of `replicas` pods, or of one more, whose share is nearest to the weight. */
function basicPods(replicas: number, weight: number, surges: boolean): Pods {
  const [high, low] = [Math.ceil((replicas * weight) / 100), Math.floor((replicas * weight) / 100)];
  const mayBeNone = weight === 0 || weight === 100 || (replicas === 1 && !surges);
  const splits = (replicas === 0 ? [] : surges ? [replicas, replicas + 1] : [replicas]).flatMap((total) => {
    const isTie = (total * (weight / 100)) % 1 === 0.5;
    const counts = [
      ...(high < total || total > replicas || mayBeNone ? [high] : []),
      ...(!isTie && (low > 0 || mayBeNone) ? [low] : []),
    ];
    return counts.map((canary) => ({ canary, stable: total - canary }));
  });
  const gap = ({ canary, stable }: Pods): number => Math.abs((canary * 100) / (canary + stable) - weight);
  return splits.length === 0
    ? { canary: 0, stable: replicas }
    : splits.reduce((best, split) => (gap(split) < gap(best) ? split : best));
}

/** The pods once a step has come to rest. `scale` is the latest `setCanaryScale` before it. */
export function podsAt(
  spec: CanarySpec,
  replicas: number,
  weight: number,
  scale: CanaryStepSpec['setCanaryScale'],
): Pods {
  if (!spec.trafficRouting) return basicPods(replicas, weight, paceOf(spec, replicas).surge > 0);
  const most = maxWeightOf(spec);
  const pods = (share: number): number => Math.max(0, Math.ceil((replicas * share) / most));
  const lifted = (amount: number): number => amount && Math.max(amount, spec.minPodsPerReplicaSet ?? 0);
  const { replicas: fixed, weight: scaledWeight = weight } = (scale?.matchTrafficWeight ? undefined : scale) ?? {};
  const canary = fixed ?? lifted(pods(scaledWeight));
  if (!spec.dynamicStableScale) return { canary, stable: replicas };
  return {
    canary: lifted(canary),
    stable: lifted(pods(most - Math.min(weight, fixed === undefined ? scaledWeight : 0))),
  };
}

/** How many available pods meet the threshold when `desired` are wanted. Any type but `Percent` counts pods. */
export function podsNeeded({ replicaProgressThreshold: threshold }: CanarySpec, desired: number): number {
  if (!threshold || threshold.value < 0) return desired;
  return threshold.type === 'Percent' ? Math.ceil((threshold.value * desired) / 100) : threshold.value;
}

/**
 * A basic canary grows by its surge, and the threshold is measured against the pods that exist so far.
 * This is the fewest available pods that meet it on the way from `before` to `target`.
 */
export function earliestPass(spec: CanarySpec, replicas: number, before: number, target: number): number {
  const { surge, unavailable } = paceOf(spec, replicas);
  const percent =
    spec.replicaProgressThreshold?.type === 'Percent' && !spec.trafficRouting
      ? spec.replicaProgressThreshold.value
      : 100;
  const needed = podsNeeded(spec, target);
  return percent <= 0 || percent >= 100
    ? needed
    : Math.min(needed, Math.max(before, Math.ceil((percent * (surge + unavailable)) / (100 - percent))));
}
