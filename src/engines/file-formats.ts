// The formats of waves' own files, in which the engines are named. The JSON schemas are generated from these.

import type { Cluster, ShortInventory } from '../model/inventory';
import type { ArgoSettings } from './argocd/types/settings';

/** waves.yaml. Paths are relative to it. */
export interface SettingsFile extends ArgoSettings {
  /**
   * The versions of the controllers that you run, in quotes.
   * @default the newest versions that waves models
   */
  versions?: {
    /**
     * The version of Argo CD, such as "3.2".
     * @default the newest that waves models
     */
    argocd?: string;
    /**
     * The version of Argo Rollouts, such as "1.9".
     * @default the newest that waves models
     */
    rollouts?: string;
    /**
     * The version of Fleet, such as "0.16".
     * @default the newest that waves models
     */
    fleet?: string;
  };
}

/** A cluster that Argo CD or Fleet deploys to. */
export interface InventoryCluster extends Cluster {
  /**
   * The only engine that knows the cluster.
   * @default both engines know it
   */
  engine?: 'argocd' | 'fleet';
}

/** The short form of an inventory. */
export interface InventoryFile extends ShortInventory {
  /** The clusters that exist. */
  clusters: InventoryCluster[];
}
