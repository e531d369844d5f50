// The formats of waves' own files, in which the engines are named. The JSON schemas are generated from these.

import type { Cluster, ShortInventory } from '../model/inventory';
import type { ArgoSettings } from './argocd/types/settings';

/** waves.yaml. Paths are relative to it. */
export interface SettingsFile extends ArgoSettings {
  /** The controllers' versions, in quotes. Default: the newest that waves models. */
  versions?: { argocd?: string; rollouts?: string; fleet?: string };
}

export interface InventoryCluster extends Cluster {
  /** Set where only one of the engines knows the cluster. */
  engine?: 'argocd' | 'fleet';
}

/** The short form of an inventory. */
export interface InventoryFile extends ShortInventory {
  clusters: InventoryCluster[];
}
