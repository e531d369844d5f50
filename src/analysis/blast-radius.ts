import { isKnown, type Rollout, targetsOf } from '../model/rollout';
import { runOf } from './controllers';

/** How many targets a release that fails everywhere reaches before it stops. For a canary they are pods. */
export interface BlastRadius {
  /** If the steps keep their order. */
  readonly update: number;
  /** The most that an update can reach if they do not, where the rollout has a `race`. */
  readonly inRace?: number;
  readonly firstInstall: number;
  readonly total: number;
}

/** The targets that such a release reaches. Nothing becomes healthy, so they all start in the first round. */
export function reachedBy(rollout: Rollout<unknown>, firstInstall: boolean): string[] {
  const run = runOf(rollout, firstInstall);
  return run.advance().map((target) => run.names[target]);
}

function ofCanary({ steps, replicas = 1 }: Rollout<unknown>): BlastRadius | undefined {
  const last = steps.find(({ proceedAt, pauses, gate }) => proceedAt !== 0 || pauses || gate);
  return steps.length === 0
    ? undefined
    : { update: last?.gate ? 0 : (last?.canary ?? replicas), firstInstall: replicas, total: replicas };
}

export function blastRadiusOf(rollout: Rollout<unknown>): BlastRadius | undefined {
  if (!isKnown(rollout)) return undefined;
  if (rollout.kind === 'Rollout') return ofCanary(rollout);
  const inOrder = reachedBy(rollout, false);
  return {
    update: inOrder.length,
    ...(rollout.race && { inRace: new Set([...inOrder, ...rollout.race.targets]).size }),
    firstInstall: reachedBy(rollout, true).length,
    total: targetsOf(rollout).length,
  };
}
