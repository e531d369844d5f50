import { below, type Site } from '../../base/position';
import { quote } from '../../base/text';
import type { IntOrString } from '../../kube/types';
import type { Limit } from '../../model/limit';
import type { Member } from './clusters';
import type { ResolvedPartition } from './details';
import { fleetLimit, percentOf } from './limit';
import { criteriaText, matchingClusters } from './targeting';
import type { FleetRolloutStrategy } from './types';

export const DEFAULT_THRESHOLD = 200;
export const DEFAULT_MAX_NEW = 50;

/** Thrown for a setting that makes Fleet's reconcile fail. */
export class UnreadableLimitError extends Error {}

export function limitOf(size: number, setting: IntOrString | undefined): number {
  const limit = fleetLimit(size, setting);
  if (limit === undefined)
    throw new UnreadableLimitError(`Fleet cannot read the limit ${quote(setting)}, so every reconcile fails`);
  return limit;
}

/** The limit of a partition with `size` clusters, or with an unknown number of them. */
function partitionLimit(size: number | undefined, setting: IntOrString | undefined): Limit {
  const written = setting ?? '100%';
  const source = { written, isDefault: setting === undefined };
  const percent = percentOf(written);
  if (percent === undefined || size === 0)
    return { ...source, value: limitOf(size ?? Number.MAX_SAFE_INTEGER, setting) };
  if (size === undefined) return { ...source, value: null, derivation: { type: 'percentage' } };
  const isRaised = (size * percent) / 100 < 1;
  return { ...source, value: limitOf(size, setting), derivation: { type: 'percentage', of: size, isRaised } };
}

/** Synth writes `tolerate` as a partition `NAME-done` after `NAME`, with the same clusters and a lower limit. */
function isTolerantBarrier(
  { name, selector, limit }: Pick<ResolvedPartition, 'name' | 'selector' | 'limit'>,
  previous: ResolvedPartition | undefined,
): boolean {
  if (!previous || name !== `${previous.name}-done` || selector !== previous.selector || limit.isDefault) return false;
  const isUnknown = limit.value === null || previous.limit.value === null || previous.targets.length === 0;
  return isUnknown || (limit.value ?? 0) < (previous.limit.value ?? 0);
}

/** The partitions that are listed in `rolloutStrategy.partitions`. */
function manualPartitions(
  strategy: FleetRolloutStrategy,
  site: Site,
  workspace: readonly Member[] | undefined,
  clusters: readonly Member[] | undefined,
): ResolvedPartition[] {
  const earlierMembers = new Set<Member>();
  const earlierSelectors = new Set<string>();
  let previous: ResolvedPartition | undefined;
  return (strategy.partitions ?? []).map((partition, index) => {
    const members = workspace && clusters ? matchingClusters(workspace, clusters, partition) : [];
    const setting = partition.maxUnavailable ?? strategy.maxUnavailable;
    const selector = criteriaText(partition);
    const isZero = typeof setting === 'number' && setting <= 0;
    const repeatsClusters = members.length > 0 && members.every((member) => earlierMembers.has(member));
    const name = partition.name ?? `#${index + 1}`;
    const limit = partitionLimit(clusters && members.length, setting);
    const isBarrier = isZero
      ? earlierSelectors.has(selector) || repeatsClusters
      : isTolerantBarrier({ name, selector, limit }, previous);
    if (!isZero) {
      earlierSelectors.add(selector);
      for (const member of members) earlierMembers.add(member);
    }
    previous = {
      name,
      targets: members.map(({ cluster }) => cluster.name),
      limit,
      selector,
      isBarrier,
      at: below(site, 'partitions', index),
    };
    return previous;
  });
}

/** Whether Fleet splits `size` clusters into automatic partitions. */
export function partitionsAutomatically(
  { autoPartitionSize, autoPartitionThreshold = DEFAULT_THRESHOLD, partitions }: FleetRolloutStrategy,
  size: number,
): boolean {
  return (
    !partitions?.length &&
    autoPartitionThreshold > 0 &&
    size >= autoPartitionThreshold &&
    !(typeof autoPartitionSize === 'number' && autoPartitionSize <= 0)
  );
}

/**
 * The partitions that Fleet computes for a bundle. `clusters` are those of the `workspace` that the bundle is deployed to.
 * Both are undefined without an inventory. `site` is the place of the strategy.
 */
export function partitionsOf(
  strategy: FleetRolloutStrategy,
  site: Site,
  workspace: readonly Member[] | undefined,
  clusters: readonly Member[] | undefined,
): ResolvedPartition[] {
  if (strategy.partitions?.length) return manualPartitions(strategy, site, workspace, clusters);
  const names = (clusters ?? []).map(({ cluster }) => cluster.name);
  const toPartition = (name: string, members: string[]): ResolvedPartition => ({
    name,
    targets: members,
    limit: partitionLimit(clusters && members.length, strategy.maxUnavailable),
    at: site,
  });
  if (!partitionsAutomatically(strategy, names.length)) return [toPartition('All', names)];
  const size = limitOf(names.length, strategy.autoPartitionSize ?? '25%');
  return Array.from({ length: Math.ceil(names.length / size) }, (_, index) => {
    const members = names.slice(index * size, (index + 1) * size);
    return toPartition(`Partition ${index * size} - ${index * size + members.length}`, members);
  });
}
