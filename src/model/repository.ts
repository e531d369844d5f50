import type { Tree } from '../base/tree';
import type { Document, Kind, Manifest } from '../kube/manifest';
import type { Intent } from './intent';
import type { Inventory } from './inventory';
import type { Settings } from './settings';

/** What the model of a controller may read. */
export interface Repository {
  readonly tree: Tree;
  readonly settings: Settings;
  /** The YAML and JSON files of the tree, without those that are ignored. */
  readonly files: readonly string[];
  /** The objects of a kind that something could deploy: no templates or patches. */
  objects<T>(kind: Kind<T>): readonly Manifest<T>[];
  /** The documents of a file that parse. */
  documentsIn(file: string): readonly Document[];
  /** The first document of a file, which is all that Fleet reads. */
  firstDocumentIn(file: string): Document | 'broken' | undefined;
  /** Whether waves.yaml says not to read a file. */
  isIgnored(file: string): boolean;
  /** The files that may say how Argo CD is set up. */
  settingFiles(): readonly string[];
  /** What `--render` made of the kustomization or chart in a folder. */
  rendered(folder: string): readonly Document[] | undefined;
  /** The output of synth that a file belongs to. */
  outputOf(file: string): object | undefined;
  /**
   * The folder here that stands for the repository at `url`. One that is not mapped is taken to be this checkout if
   * `fits` finds its paths here; but the top level fits any repository, so `isTop` also needs this one to have no URL.
   */
  folderOf(url: string, fits: (root: string) => boolean, isTop: boolean): string | undefined;
  /** Whether a kustomization may still change an object. */
  isUnfinished(document: Document): boolean;
  /** The clusters that the manifests in `file` are deployed to. */
  inventoryFor(file: string): Inventory | undefined;
  /** The files of the repository at `url`, if a flag, waves.yaml, `.waves/` or a Git remote says where it is. */
  checkout(url: string): Tree | undefined;
  /** What `.waves/` says about a compiled document. */
  intentOf(document: Document): Intent | undefined;
}
