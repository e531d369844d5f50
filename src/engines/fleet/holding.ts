import type { BundleStep, ResolvedPartition } from './details';
import type { BundleUnit } from './read-bundles';

/** A manual partition that does not strictly hold back the next one that has clusters of its own. */
export interface OpenPartition {
  /** It has no barrier, or `maxUnavailablePartitions` tolerates its barrier. */
  readonly step: BundleStep;
  readonly next: BundleStep;
  /** Whether a release that fails on all its clusters still opens the next. Undefined if only an inventory can tell. */
  readonly neverHolds: boolean | undefined;
}

/** The indexes of the partitions that roll together with the step at `last`, and of the barriers after them. */
function groupEndingAt(partitions: readonly ResolvedPartition[], steps: readonly BundleStep[], last: number): number[] {
  const first = steps.findLastIndex(({ joinsNext }, index) => index < last && !joinsNext) + 1;
  const end = partitions.findIndex(({ isBarrier }, index) => index > steps[last].detail.partitionIndex && !isBarrier);
  return [...partitions.keys()].slice(steps[first].detail.partitionIndex, end < 0 ? undefined : end);
}

export function openPartitions({ steps: allSteps, detail, bundle, clusters }: BundleUnit): OpenPartition[] {
  const { partitions: written = [], maxUnavailable = '100%' } = bundle.manifest.value.rolloutStrategy ?? {};
  if (written.length === 0) return [];
  const steps = allSteps.filter(({ targets }) => !clusters || targets.length > 0);
  const tolerated = detail.maxUnavailablePartitions ?? 0;
  // Tolerating every other partition says that they are meant to go together, unless a barrier says otherwise.
  const goTogether = tolerated >= steps.length - 1;

  /** Whether a partition counts as unavailable when all of its `targets` fail. Without an inventory: whether it may. */
  const canBeUnavailable = (index: number, targets: readonly string[]): boolean => {
    const { limit, isBarrier } = detail.partitions[index];
    if (clusters) return targets.length > (limit.value ?? 0);
    return Boolean(isBarrier) || (limit.written !== '100%' && !written[index].clusterName);
  };

  const canHold = (step: BundleStep, position: number): boolean => {
    if (step.overlapsNext) return canBeUnavailable(step.detail.partitionIndex, step.targets);
    const group = groupEndingAt(detail.partitions, steps, position);
    return group.filter((index) => canBeUnavailable(index, detail.partitions[index].targets)).length > tolerated;
  };

  const reached = new Set<string>();
  return steps.flatMap((step, position): OpenPartition[] => {
    for (const name of step.targets) reached.add(name);
    const isOpen = step.overlapsNext ? !goTogether : tolerated > 0 && !step.joinsNext;
    if (!isOpen || step.limit.value === 0) return [];
    const next = steps
      .slice(position + 1)
      .find(({ targets }) => !clusters || targets.some((name) => !reached.has(name)));
    if (!next) return [];
    const holds = canHold(step, position);
    // A bundle-wide limit that the partitions so far can use up holds back the rest too.
    if (clusters) return [{ step, next, neverHolds: !holds && (detail.maxUnavailable ?? 0) > reached.size }];
    return [{ step, next, neverHolds: !holds && maxUnavailable === '100%' ? true : undefined }];
  });
}
