import type { Intent } from './declared';
import type { Inventory } from './inventory';
import type { Document, Kind, Manifest } from './manifest';
import type { Settings } from './settings';
import type { Tree } from './tree';

/** What the model of a controller may read. */
export interface Workspace {
  readonly tree: Tree;
  readonly settings: Settings;
  /** The YAML and JSON files of the tree, without those that are ignored. */
  readonly files: readonly string[];
  /** The objects of a kind that something could deploy: no templates or patches. */
  objects<T>(kind: Kind<T>): readonly Manifest<T>[];
  /** The documents of a file that parse. */
  documentsIn(file: string): readonly Document[];
  /** Whether a kustomization may still change an object. */
  isUnfinished(document: Document): boolean;
  /** The clusters that the manifests in `file` are deployed to. */
  inventoryFor(file: string): Inventory | undefined;
  /** The files of the repository at `url`, if a flag, waves.yaml, `.waves/` or a Git remote says where it is. */
  checkout(url: string): Tree | undefined;
  /** What `.waves/` says about a compiled document. */
  intentOf(document: Document): Intent | undefined;
}
