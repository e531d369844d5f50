import { defined } from '../../base/data';
import { at } from '../../base/position';
import { quote } from '../../base/text';
import type { Document } from '../../kube/manifest';
import type { IntOrString } from '../../kube/types';
import type { Stage } from '../../model/rollout';
import type { Member } from './clusters';
import { fleetLimit, percentOf } from './limit';
import { matching, targetText } from './targeting';
import type { FleetRolloutStrategy } from './types';

export const DEFAULT_THRESHOLD = 200;
export const DEFAULT_MAX_NEW = 50;

/** A setting that fails the reconcile. */
export class Unreadable extends Error {}

export function limitOf(size: number, setting: IntOrString | undefined): number {
  const limit = fleetLimit(size, setting);
  if (limit === undefined)
    throw new Unreadable(`Fleet cannot read the limit ${quote(setting)}, so every reconcile fails`);
  return limit;
}

function limited(size: number | undefined, setting: IntOrString | undefined): Pick<Stage, 'limit' | 'arithmetic'> {
  const written = setting ?? '100%';
  const isPercent = percentOf(written) !== undefined;
  const suffix = setting === undefined ? ', the default' : '';
  if (size === undefined)
    return isPercent
      ? { limit: null, arithmetic: written + suffix }
      : { limit: limitOf(Number.MAX_SAFE_INTEGER, setting) };
  const limit = limitOf(size, setting);
  const raised = (size * (percentOf(written) ?? 0)) / 100 < 1;
  return defined({
    limit,
    arithmetic:
      isPercent && size > 0 ? `${written} of ${size} is ${raised ? 'raised to ' : ''}${limit}${suffix}` : undefined,
  });
}

/** `all` is the workspace, and `targets` the bundle's clusters in it; both are undefined without an inventory. */
function manualPartitions(
  strategy: FleetRolloutStrategy,
  document: Document,
  all: readonly Member[] | undefined,
  targets: readonly Member[] | undefined,
): Stage[] {
  const worked = new Set<Member>();
  const selectors = new Set<string>();
  return (strategy.partitions ?? []).map((partition, index) => {
    const matches = matching(all ?? [], partition);
    const members = (targets ?? []).filter((member) => matches.has(member));
    const setting = partition.maxUnavailable ?? strategy.maxUnavailable;
    const selector = targetText(partition);
    const isZero = typeof setting === 'number' && setting <= 0;
    const barrier =
      isZero && (selectors.has(selector) || (members.length > 0 && members.every((member) => worked.has(member))));
    if (!isZero) selectors.add(selector);
    for (const member of isZero ? [] : members) worked.add(member);
    return defined({
      name: partition.name ?? `#${index + 1}`,
      targets: members.map(({ cluster }) => cluster.name),
      ...limited(targets && members.length, setting),
      selector,
      barrier: barrier || undefined,
      at: at(document, 'rolloutStrategy', 'partitions', index),
    });
  });
}

/** Whether Fleet cuts `size` clusters into automatic partitions. */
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

export function partitionsOf(
  strategy: FleetRolloutStrategy,
  document: Document,
  all: readonly Member[] | undefined,
  targets: readonly Member[] | undefined,
): Stage[] {
  if (strategy.partitions?.length) return manualPartitions(strategy, document, all, targets);
  const names = (targets ?? []).map(({ cluster }) => cluster.name);
  const stage = (name: string, members: string[]): Stage => ({
    name,
    targets: members,
    ...limited(targets && members.length, strategy.maxUnavailable),
    at: at(document, 'rolloutStrategy'),
  });
  if (!partitionsAutomatically(strategy, names.length)) return [stage('All', names)];
  const size = limitOf(names.length, strategy.autoPartitionSize ?? '25%');
  return Array.from({ length: Math.ceil(names.length / size) }, (_, index) => {
    const members = names.slice(index * size, (index + 1) * size);
    return stage(`Partition ${index * size} - ${index * size + members.length}`, members);
  });
}
