import type { LabelSelector, Labels } from '../kube/types';

export interface Cluster {
  name: string;
  /** The API server's URL. Argo CD only. */
  server?: string;
  labels?: Labels;
  annotations?: Labels;
  /** The AppProject that the cluster is scoped to. Argo CD only. */
  project?: string;
  /** The Fleet workspace. A cluster without one is in every workspace. */
  namespace?: string;
  /** Fleet starts nothing on a paused cluster. Argo CD has no such setting. */
  paused?: boolean;
  /** Fleet can start an offline cluster, which then never applies the release. Set where a Cluster is not Ready. */
  offline?: boolean;
  /** Set where only one of the engines knows the cluster. */
  engine?: string;
}

/** A Fleet ClusterGroup. */
export interface ClusterGroup {
  name: string;
  namespace?: string;
  labels?: Labels;
  /** A group without one is empty. */
  selector?: LabelSelector;
}

/** The short form of an inventory. */
export interface ShortInventory {
  clusters: Cluster[];
  groups?: ClusterGroup[];
}

export interface Inventory {
  /** Sorted by name. */
  readonly clusters: readonly Cluster[];
  readonly groups: readonly ClusterGroup[];
  /** Pieced together from objects in the repository, so there may be more clusters. */
  readonly partial?: boolean;
}

export const NO_INVENTORY = {
  reason: 'no inventory says which clusters exist',
  remedy: 'pass --inventory FILE, or set `inventory` in waves.yaml',
};

/** A cluster that happens to be in the repository, such as an example, does not show that there are no others. */
export const NONE_IN_REPOSITORY = {
  reason: 'none of the clusters in this repository matches, and there may be others',
  remedy: NO_INVENTORY.remedy,
};

/** The clusters that an engine knows, or undefined if the inventory describes only the other engine's. */
export function clustersFor(inventory: Inventory | undefined, engine: string): readonly Cluster[] | undefined {
  const clusters = inventory?.clusters.filter((cluster) => (cluster.engine ?? engine) === engine);
  return clusters?.length === 0 && (inventory?.partial || inventory?.clusters.length) ? undefined : clusters;
}

/** Whether two things are in one namespace, where one that names none is in all of them. */
export function sharesNamespace(a: string | undefined, b: string | undefined): boolean {
  return !a || !b || a === b;
}
