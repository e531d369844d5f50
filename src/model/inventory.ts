import type { LabelSelector, Labels } from '../kube/types';

/** A cluster that an engine deploys to. */
export interface Cluster {
  /** The name that the engine knows it by. */
  name: string;
  /**
   * The URL of its API server. Only Argo CD uses it.
   * @default no URL is known
   */
  server?: string;
  /**
   * The labels that selectors and steps are matched against.
   * @default no labels
   */
  labels?: Labels;
  /**
   * The annotations that templates can read.
   * @default no annotations
   */
  annotations?: Labels;
  /**
   * The AppProject that the cluster belongs to. Only Argo CD uses it.
   * @default no project
   */
  project?: string;
  /**
   * The only namespaces that Argo CD may use on it. A project that the cluster belongs to may deploy to these. Synth does not store them.
   * @default every namespace
   */
  namespaces?: string[];
  /**
   * What Fleet offers to `${ }` as `.ClusterValues`. Synth does not store these, because they may be secret.
   * @default they are not known
   */
  templateValues?: Record<string, unknown>;
  /**
   * The Fleet workspace that the cluster is in.
   * @default the cluster is in every workspace
   */
  namespace?: string;
  /**
   * Whether the cluster is paused, so that Fleet starts nothing on it. Argo CD has no such setting.
   * @default false
   */
  paused?: boolean;
  /**
   * Whether the cluster is offline. Fleet can start a release on it, but the cluster never applies that release.
   * @default false
   */
  offline?: boolean;
  /**
   * The only engine that knows the cluster.
   * @default every engine knows it
   */
  engine?: string;
}

/** A named group of clusters, like a Fleet ClusterGroup. */
export interface ClusterGroup {
  /** The name by which steps and targets refer to it. */
  name: string;
  /**
   * The Fleet workspace that the group is in.
   * @default the group is in every workspace
   */
  namespace?: string;
  /**
   * The group's own labels, which a `clusterGroupSelector` is matched against.
   * @default no labels
   */
  labels?: Labels;
  /**
   * Selects the clusters of the group by their labels.
   * @default the group is empty
   */
  selector?: LabelSelector;
}

/** The short form of an inventory. */
export interface ShortInventory {
  /** The clusters that exist. */
  clusters: Cluster[];
  /**
   * Named groups of those clusters.
   * @default no groups
   */
  groups?: ClusterGroup[];
}

/** The clusters that exist, and their groups. */
export interface Inventory {
  /** The clusters, sorted by name. */
  readonly clusters: readonly Cluster[];
  /** The groups, sorted by name. */
  readonly groups: readonly ClusterGroup[];
  /**
   * Whether it was collected from objects in the repository, so that there may be more clusters.
   * @default false
   */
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

/** The clusters that an engine knows, or undefined if the inventory describes only those of another engine. */
export function clustersFor(inventory: Inventory | undefined, engine: string): readonly Cluster[] | undefined {
  if (!inventory) return undefined;
  const clusters = inventory.clusters.filter((cluster) => (cluster.engine ?? engine) === engine);
  const isKnownToBeEmpty = inventory.clusters.length === 0 && !inventory.partial;
  return clusters.length > 0 || isKnownToBeEmpty ? clusters : undefined;
}

/** Whether two things are in one namespace, where a thing that has no namespace is in every namespace. */
export function sharesNamespace(a: string | undefined, b: string | undefined): boolean {
  return !a || !b || a === b;
}
