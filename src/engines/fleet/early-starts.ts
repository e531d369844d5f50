import type { BundleStep, ResolvedPartition } from './details';
import type { BundleUnit } from './read-bundles';

/** A manual partition that may be unfinished when the next partition with new clusters starts. */
export interface EarlyStart {
  /** It has no barrier, or `maxUnavailablePartitions` tolerates its barrier. */
  readonly step: BundleStep;
  readonly next: BundleStep;
  /** Whether `next` starts even if a release fails on every cluster of `step`. Undefined if that depends on the inventory. */
  readonly neverHolds: boolean | undefined;
}

/** The indexes of the partitions that roll out together with the step at `last`, and of the barriers after them. */
function groupEndingAt(partitions: readonly ResolvedPartition[], steps: readonly BundleStep[], last: number): number[] {
  const first = steps.findLastIndex(({ joinsNext }, index) => index < last && !joinsNext) + 1;
  const end = partitions.findIndex(({ isBarrier }, index) => index > steps[last].detail.partitionIndex && !isBarrier);
  return [...partitions.keys()].slice(steps[first].detail.partitionIndex, end < 0 ? undefined : end);
}

/** Every place in a bundle's manual partitions where a step starts before the previous one has finished. */
export function earlyStartsOf({ steps: allSteps, detail, bundle, clusters }: BundleUnit): EarlyStart[] {
  const { partitions: written = [], maxUnavailable = '100%' } = bundle.manifest.value.rolloutStrategy ?? {};
  if (written.length === 0) return [];
  const steps = allSteps.filter(({ targets }) => !clusters || targets.length > 0);
  const tolerated = detail.maxUnavailablePartitions ?? 0;
  // A user who tolerates all partitions but one wants them to start together, except where there is a barrier.
  const areMeantToOverlap = tolerated >= steps.length - 1;

  /** Whether a partition counts as unavailable when all of its `targets` fail. Without an inventory, whether it might. */
  const canBeUnavailable = (index: number, targets: readonly string[]): boolean => {
    const { limit, isBarrier } = detail.partitions[index];
    if (clusters) return targets.length > (limit.value ?? 0);
    return Boolean(isBarrier) || (limit.written !== '100%' && !written[index].clusterName);
  };

  const canHoldBackNext = (step: BundleStep, position: number): boolean => {
    if (step.overlapsNext) return canBeUnavailable(step.detail.partitionIndex, step.targets);
    const group = groupEndingAt(detail.partitions, steps, position);
    return group.filter((index) => canBeUnavailable(index, detail.partitions[index].targets)).length > tolerated;
  };

  const neverHolds = (step: BundleStep, position: number, clustersSoFar: number): boolean | undefined => {
    const canHold = canHoldBackNext(step, position);
    // The bundle-wide limit also holds back the rest, if the clusters so far can use it up.
    if (clusters) return !canHold && (detail.maxUnavailable ?? 0) > clustersSoFar;
    return !canHold && maxUnavailable === '100%' ? true : undefined;
  };

  const earlyStarts: EarlyStart[] = [];
  const reached = new Set<string>();
  const addsClusters = ({ targets }: BundleStep): boolean => !clusters || targets.some((name) => !reached.has(name));
  for (const [position, step] of steps.entries()) {
    for (const name of step.targets) reached.add(name);
    const lacksBarrier = step.overlapsNext && !areMeantToOverlap;
    const hasToleratedBarrier = !step.overlapsNext && !step.joinsNext && tolerated > 0;
    if (!(lacksBarrier || hasToleratedBarrier) || step.limit.value === 0) continue;
    const next = steps.slice(position + 1).find(addsClusters);
    if (next) earlyStarts.push({ step, next, neverHolds: neverHolds(step, position, reached.size) });
  }
  return earlyStarts;
}
