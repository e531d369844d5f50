import { cached, defined, remember } from '../../base/data';
import type { Document } from '../../kube/manifest';
import { labelOf, matcher, selectorFaults } from '../../kube/selector';
import type { Labels } from '../../kube/types';
import { type Cluster, type ClusterGroup, clustersFor, type Inventory, sharesNamespace } from '../../model/inventory';
import type { Selectable } from '../../model/strategy';
import type { Target } from '../../model/target';
import { CLUSTER_GROUP, DISPLAY_NAME } from './kinds';
import type { TargetCustomization, Target as TargetEntry } from './types';

/** A cluster of a Fleet workspace, with the groups that it is in. */
export interface Member extends Selectable {
  readonly cluster: Cluster;
  readonly groups: readonly ClusterGroup[];
  /** The cluster as a target. All bundles share this object. */
  readonly target: Target;
}

interface GroupMatcher {
  readonly group: ClusterGroup;
  readonly matches: (labels: Labels | undefined) => boolean;
}

export function isSameGroup(one: ClusterGroup, other: ClusterGroup): boolean {
  return one.name === other.name && sharesNamespace(one.namespace, other.namespace);
}

function toMember(cluster: Cluster, groupMatchers: readonly GroupMatcher[]): Member {
  const groups = groupMatchers
    .filter(({ group, matches }) => sharesNamespace(group.namespace, cluster.namespace) && matches(cluster.labels))
    .map(({ group }) => group);
  const selectable: Selectable = {
    labels: cluster.labels,
    isNamed: (name) => name === cluster.name || name === labelOf(cluster.labels, DISPLAY_NAME),
    isIn: (name) => groups.some((group) => group.name === name),
  };
  return { ...selectable, cluster, groups, target: { ...selectable, name: cluster.name, cluster: cluster.name } };
}

/** Many bundles share one list of groups, which may be long. */
const keyOfGroups = cached((groups: readonly ClusterGroup[]) => JSON.stringify(groups));

/** By the groups that are declared, and then by namespace. */
const workspaceCache = cached(
  (_: Inventory) => new Map<string, Map<string | undefined, readonly Member[] | undefined>>(),
);

/** The clusters of one Fleet workspace, sorted by name. `declared` are the groups that are defined outside the inventory. */
export function membersOf(
  inventory: Inventory | undefined,
  namespace: string | undefined,
  declared: readonly ClusterGroup[] = [],
): readonly Member[] | undefined {
  if (!inventory) return undefined;
  const byNamespace = remember(workspaceCache(inventory), keyOfGroups(declared), () => new Map());
  return remember(byNamespace, namespace, () => {
    // A group in Git will replace the group of the same name in the inventory.
    const notReplaced = inventory.groups.filter((group) => !declared.some((other) => isSameGroup(other, group)));
    const groupMatchers = [...declared, ...notReplaced]
      .filter((group) => group.selector && sharesNamespace(group.namespace, namespace))
      .map((group) => ({ group, matches: matcher(group.selector) }));
    return clustersFor(inventory, 'fleet')
      ?.filter((cluster) => sharesNamespace(cluster.namespace, namespace))
      .map((cluster) => toMember(cluster, groupMatchers));
  });
}

export function hasCriteria(entry: TargetEntry): boolean {
  return Boolean(entry.clusterName || entry.clusterGroup || entry.clusterSelector || entry.clusterGroupSelector);
}

/** Whether an entry changes the options of its clusters, and does not only select them. */
export function hasOptions(entry: TargetCustomization): boolean {
  const { name, clusterName, clusterSelector, clusterGroup, clusterGroupSelector, doNotDeploy, ...options } = entry;
  return Object.keys(options).length > 0;
}

/** What is wrong with the first selector in some entries that Fleet rejects, if there is one. */
export function selectorFaultOf(entries: readonly TargetEntry[]): string | undefined {
  const selectors = entries.flatMap(({ clusterSelector, clusterGroupSelector }) => [
    clusterSelector,
    clusterGroupSelector,
  ]);
  return selectors.flatMap((selector) => selectorFaults(selector)).at(0)?.message;
}

/** Fleet treats a cluster that is in no group as if it were in one group with no name and no labels. */
const NO_GROUP: readonly ClusterGroup[] = [{ name: '' }];

/** Returns a test for the clusters that an entry matches. Both group criteria must be true of the same group. */
export function criteriaMatcher(entry: TargetEntry): (member: Member) => boolean {
  if (!hasCriteria(entry)) return () => false;
  const { clusterName, clusterGroup } = entry;
  const matchesClusterLabels = matcher(entry.clusterSelector);
  const matchesGroupLabels = matcher(entry.clusterGroupSelector);
  const matchesGroup = (group: ClusterGroup): boolean =>
    (!clusterGroup || group.name === clusterGroup) && matchesGroupLabels(group.labels);
  return (member) =>
    (!clusterName || member.isNamed(clusterName)) &&
    matchesClusterLabels(member.labels) &&
    (member.groups.length > 0 ? member.groups : NO_GROUP).some(matchesGroup);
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
