import type { Site } from '../core/position';
import { type Phase, phasesOf } from '../core/rollout';
import type { BundleModel } from './model';

/** A manual partition with no barrier, and the next one that has clusters of its own. */
export interface OpenPartition {
  readonly partition: Phase<Site>;
  readonly next: Phase<Site>;
  /** Whether a release that fails on all its clusters still opens the next; undefined if that takes an inventory to tell. */
  readonly neverHolds: boolean | undefined;
}

export function openPartitions({ rollout, bundle, targets }: BundleModel): OpenPartition[] {
  const { partitions = [], maxUnavailable } = bundle.manifest.value.rolloutStrategy ?? {};
  const phases = partitions.length > 0 ? phasesOf(rollout).filter((phase) => !targets || phase.targets.length > 0) : [];
  // Tolerating every other partition says that they are meant to go together.
  if ((rollout.maxUnavailablePartitions ?? 0) >= phases.length - 1) return [];
  const seen = new Set<string>();
  return phases.flatMap((partition, index): OpenPartition[] => {
    for (const name of partition.targets) seen.add(name);
    const next = partition.barred
      ? undefined
      : phases.slice(index + 1).find((later) => !targets || later.targets.some((name) => !seen.has(name)));
    const { limit, arithmetic, at } = partition;
    if (!next || limit === 0) return [];
    // A bundle-wide limit that this partition alone can use up holds the rest.
    if (targets)
      return [
        {
          partition,
          next,
          neverHolds: (limit ?? 0) >= partition.targets.length && (rollout.maxUnavailable ?? 0) > seen.size,
        },
      ];
    const isWhole = arithmetic?.startsWith('100%') || partitions[Number(at.path.at(-1))].clusterName;
    return [{ partition, next, neverHolds: isWhole && (maxUnavailable ?? '100%') === '100%' ? true : undefined }];
  });
}
