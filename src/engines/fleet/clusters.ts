import { cached, defined, remember } from '../../base/data';
import type { Document } from '../../kube/manifest';
import { labelOf, matcher } from '../../kube/selector';
import { type Cluster, type ClusterGroup, clustersFor, type Inventory, sharesNamespace } from '../../model/inventory';
import type { Selectable } from '../../model/strategy';
import type { Target } from '../../model/target';
import { CLUSTER_GROUP, DISPLAY_NAME } from './kinds';
import type { Target as TargetCriteria } from './types';

/** A cluster, with the groups that it is in. */
export interface Member extends Selectable {
  readonly cluster: Cluster;
  readonly groups: readonly ClusterGroup[];
  /** The same cluster as the target of any bundle. */
  readonly target: Target;
}

const workspaces = cached((_: Inventory) => new Map<string | undefined, readonly Member[] | undefined>());

/** The clusters of one Fleet workspace, by name. `declared` are the groups defined outside the inventory. */
export function membersOf(
  inventory: Inventory | undefined,
  namespace: string | undefined,
  declared: readonly ClusterGroup[] = [],
): readonly Member[] | undefined {
  if (!inventory) return undefined;
  // A group in Git is about to replace the one that a cluster reported.
  const all = [
    ...declared,
    ...inventory.groups.filter(
      (group) =>
        !declared.some((other) => other.name === group.name && sharesNamespace(other.namespace, group.namespace)),
    ),
  ];
  return remember(workspaces(inventory), JSON.stringify([namespace, declared]), () => {
    const groups = all
      .filter((group) => group.selector && sharesNamespace(group.namespace, namespace))
      .map((group) => ({ group, has: matcher(group.selector) }));
    const clusters = clustersFor(inventory, 'fleet')?.filter((cluster) =>
      sharesNamespace(cluster.namespace, namespace),
    );
    return clusters?.map((cluster): Member => {
      const own = groups
        .filter(({ group, has }) => sharesNamespace(group.namespace, cluster.namespace) && has(cluster.labels))
        .map(({ group }) => group);
      const selectable: Selectable = {
        labels: cluster.labels,
        isNamed: (name) => name === cluster.name || name === labelOf(cluster.labels, DISPLAY_NAME),
        isIn: (name) => own.some((group) => group.name === name),
      };
      return {
        ...selectable,
        cluster,
        groups: own,
        target: { ...selectable, name: cluster.name, cluster: cluster.name },
      };
    });
  });
}

export function hasCriteria(target: TargetCriteria): boolean {
  return Boolean(target.clusterName || target.clusterGroup || target.clusterSelector || target.clusterGroupSelector);
}

const NO_GROUP: readonly ClusterGroup[] = [{ name: '' }];

/** A cluster is tried once for each of its groups, so both group criteria must hold for the same one. */
export function targetMatcher(target: TargetCriteria): (member: Member) => boolean {
  if (!hasCriteria(target)) return () => false;
  const { clusterName, clusterGroup } = target;
  const [byLabels, byGroupLabels] = [matcher(target.clusterSelector), matcher(target.clusterGroupSelector)];
  const inGroup = (group: ClusterGroup): boolean =>
    (!clusterGroup || group.name === clusterGroup) && byGroupLabels(group.labels);
  return (member) =>
    (!clusterName || member.isNamed(clusterName)) &&
    byLabels(member.labels) &&
    (member.groups.length > 0 ? member.groups : NO_GROUP).some(inGroup);
}

export function groupOf(document: Document): ClusterGroup {
  const { metadata, spec } = CLUSTER_GROUP.read(document).value;
  return defined({
    name: document.name,
    namespace: document.namespace,
    labels: metadata.labels,
    selector: spec?.selector,
  });
}
