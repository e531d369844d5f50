import type { Site } from '../../base/position';
import { type Phase, phasesOf, type Stage } from '../../model/rollout';
import type { BundleModel } from './read';

/** A manual partition that does not strictly hold back the next one with clusters of its own. */
export interface OpenPartition {
  /** It has no barrier, or `maxUnavailablePartitions` tolerates its barrier. */
  readonly partition: Phase<Site>;
  readonly next: Phase<Site>;
  /** Whether a release that fails on all its clusters still opens the next; undefined if that takes an inventory to tell. */
  readonly neverHolds: boolean | undefined;
}

const indexOf = ({ at }: Stage): number => Number(at.path.at(-1));

/** The partitions that roll together with a barred one, and the barriers after them. */
function groupOf(steps: readonly Stage[], phases: readonly Phase<Site>[], last: number): readonly Stage[] {
  const first = phases.findLastIndex(({ joinsNext }, index) => index < last && !joinsNext) + 1;
  const end = steps.findIndex((step, index) => index > indexOf(phases[last]) && !step.barrier);
  return steps.slice(indexOf(phases[first]), end < 0 ? steps.length : end);
}

export function openPartitions({ rollout, bundle, targets }: BundleModel): OpenPartition[] {
  const { partitions = [], maxUnavailable = '100%' } = bundle.manifest.value.rolloutStrategy ?? {};
  const phases = partitions.length > 0 ? phasesOf(rollout).filter((phase) => !targets || phase.targets.length > 0) : [];
  const tolerated = rollout.maxUnavailablePartitions ?? 0;
  // Tolerating every other partition says that they are meant to go together, unless a barrier says otherwise.
  const goTogether = tolerated >= phases.length - 1;

  /** Whether a partition counts as unavailable when all of its clusters fail. Without an inventory it may. */
  const canBeUnavailable = (step: Stage): boolean => {
    if (targets) return step.targets.length > (step.limit ?? 0);
    const { clusterName, maxUnavailable: own = maxUnavailable } = partitions[indexOf(step)];
    return Boolean(step.barrier) || !(own === '100%' || clusterName);
  };

  const seen = new Set<string>();
  return phases.flatMap((partition, index): OpenPartition[] => {
    for (const name of partition.targets) seen.add(name);
    const isOpen = partition.barred ? tolerated > 0 && !partition.joinsNext : !goTogether;
    if (!isOpen || partition.limit === 0) return [];
    const next = phases.slice(index + 1).find((later) => !targets || later.targets.some((name) => !seen.has(name)));
    if (!next) return [];
    const holds = partition.barred
      ? groupOf(rollout.steps, phases, index).filter(canBeUnavailable).length > tolerated
      : canBeUnavailable(partition);
    // A bundle-wide limit that this partition alone can use up holds the rest.
    if (targets) return [{ partition, next, neverHolds: !holds && (rollout.maxUnavailable ?? 0) > seen.size }];
    return [{ partition, next, neverHolds: !holds && maxUnavailable === '100%' ? true : undefined }];
  });
}
