import type { BundleStep, ResolvedPartition } from './details';

/** Whether one of `barriers` has the partition's selector, or the barriers together include all its clusters. */
function isAwaitedBy({ selector, targets }: ResolvedPartition, barriers: readonly ResolvedPartition[]): boolean {
  if (barriers.some((barrier) => barrier.selector === selector)) return true;
  const awaited = new Set(barriers.flatMap((barrier) => barrier.targets));
  return targets.length > 0 && targets.every((name) => awaited.has(name));
}

/** A cluster that a barrier has waited for is done, so it takes no part in later partitions that match it too. */
function withoutFinishedClusters(steps: readonly BundleStep[]): BundleStep[] {
  const finished = new Set<string>();
  return steps.map((step) => {
    const targets = finished.size > 0 ? step.targets.filter((name) => !finished.has(name)) : step.targets;
    if (!step.overlapsNext) for (const name of targets) finished.add(name);
    return { ...step, targets };
  });
}

/** The steps of a bundle. A partition and the barrier that waits for it are one step. */
export function stepsOfPartitions(partitions: readonly ResolvedPartition[]): BundleStep[] {
  const steps: BundleStep[] = [];
  // The loop goes backwards. Consecutive barriers cover the partitions before them, up to the first that they do not wait for.
  let barriers: ResolvedPartition[] = [];
  for (let index = partitions.length - 1; index >= 0; index--) {
    const partition = partitions[index];
    const isBeforeBarrier = Boolean(partitions[index + 1]?.isBarrier);
    if (partition.isBarrier) {
      barriers = isBeforeBarrier ? [...barriers, partition] : [partition];
      continue;
    }
    const isAwaited = isAwaitedBy(partition, barriers);
    if (!isAwaited) barriers = [];
    const { name, targets, limit, selector, at } = partition;
    const barrier = isAwaited && isBeforeBarrier ? partitions[index + 1] : undefined;
    const isTolerant = barrier !== undefined && barrier.limit.value !== 0;
    steps.push({
      ...(isTolerant && { tolerated: barrier.limit }),
      name,
      targets,
      limit,
      selector,
      at,
      overlapsNext: !isAwaited,
      joinsNext: isAwaited && !isBeforeBarrier,
      detail: { partitionIndex: index },
    });
  }
  return withoutFinishedClusters(steps.reverse());
}
