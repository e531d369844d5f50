import type { Source } from '../base/position';
import type { Tree } from '../base/tree';
import type { Document, Kind, Manifest } from '../kube/manifest';
import type { ParsedFile } from '../kube/parse-file';
import type { Checkout, Fetched } from './checkout';
import type { Engine } from './engine';
import type { Intent } from './intent';
import type { Inventory } from './inventory';
import type { Known } from './known';
import type { StoredRecord } from './releasing';
import type { Renderable, Rendered, Rendering } from './rendering';
import type { Settings } from './settings';

/** How kustomizations and charts use the files around them. */
export interface FileRoles {
  /** Whether a file is in the `templates` folder of a Helm chart. */
  isTemplate(file: string): boolean;
  isPatch(document: Document): boolean;
  /** Whether a kustomization includes a file. */
  isUsed(file: string): boolean;
  /** The kustomizations that include a file, directly or through others, and that nothing includes. */
  outermostAbove(file: string): string[];
}

/** What engines and rules may read. Paths are relative to the repository's root. */
export interface Repository {
  /** The absolute path of its root. */
  readonly root: string;
  readonly tree: Tree;
  readonly settings: Settings;
  /** Where the settings are written, if there is a waves.yaml. Their paths start from the folder of its file. */
  readonly settingsSource?: Source;
  /** The YAML and JSON files of the tree, without those that are ignored. */
  readonly files: readonly string[];
  /** The engines that it has files for. */
  engines(): readonly Engine[];

  /** Whether a text has the `apiVersion` of any engine, also of one that this repository has no files for. */
  hasEngineApiVersion(text: string): boolean;

  /** The objects of a kind that something could deploy: no templates or patches. */
  objects<T>(kind: Kind<T>): readonly Manifest<T>[];
  /** The documents of every file that mentions an engine, with what charts and kustomizations make in place of their inputs. */
  documents(): readonly Document[];
  /** The same documents, without patches. */
  deployed(): readonly Document[];
  /** The files that those documents were parsed from. */
  parsedFiles(): readonly string[];
  parse(file: string): ParsedFile;
  /** The documents of a file that parse. */
  documentsIn(file: string): readonly Document[];
  /** The first document of a file, for a controller that reads no further. */
  firstDocumentIn(file: string): Document | 'broken' | undefined;
  /** The files that may say how a controller is set up. */
  settingFiles(): readonly string[];

  /** Whether the command reports on a file. Other files are still read. */
  isSelected(file: string): boolean;
  /** Whether the command reports on a file or folder, or on something in it. */
  touches(path: string): boolean;
  /** Whether the command reports on a document: on its file, or on a file that it is rendered from. */
  selects(document: Document): boolean;
  /** Whether waves.yaml says not to read a file. */
  isIgnored(file: string): boolean;
  roles(): FileRoles;
  /** Whether a kustomization may still change an object. */
  isUnfinished(document: Document): boolean;

  /** What some targets deploy, if objects of an engine may be among it. This never runs a tool. */
  followed(renderable: Renderable): Rendering | undefined;
  /** What each of the renderables deploys. This runs helm and kustomize for those that have not been rendered yet. */
  render(renderables: readonly Renderable[]): Rendered[];
  /** The targets of every engine. */
  renderables(): readonly Renderable[];
  /** The kustomizations that have objects of an engine and that no target builds. They have no targets. */
  standalone(): readonly Rendered[];
  /** What the kustomization or chart in a folder gives without the options of any target, if it is standalone. */
  rendered(folder: string): readonly Document[] | undefined;
  /** Everything that a tool printed together with a document. Undefined if no tool printed it. */
  renderedWith(document: Document): readonly Document[] | undefined;

  /**
   * The folder here that stands for the repository at `url`. A URL that nothing maps is taken to be this checkout if
   * `fits` finds its paths here. The top level fits any repository, so with `isTop` this checkout must also have no URL.
   */
  folderOf(url: string, fits: (root: string) => boolean, isTop: boolean): string | undefined;
  /** The files of the repository at `url`, if a flag, waves.yaml, `.waves/` or a Git remote says where it is. */
  checkout(url: string): Tree | undefined;
  /** The files that a controller reads for a URL and a revision. `path` is what it looks for in them. */
  filesAt(url: string, revision: string | undefined, path: string): Known<Checkout>;
  /** The files of a folder of this repository, as they are under review. */
  filesIn(folder: string): Known<Checkout>;
  readonly fetched: Fetched;
  /** The clusters that the manifests in `file` are deployed to. */
  inventoryFor(file: string): Inventory | undefined;

  /** The output of synth that a file belongs to. */
  outputOf(file: string): { readonly folder: string } | undefined;
  /** What `.waves/` says about a compiled document. */
  intentOf(document: Document): Intent | undefined;
  /** What releases.yaml says about a compiled document. It is undefined unless the document has `Releases`. */
  recordOf(document: Document): StoredRecord | undefined;
  /** The file in which the user wrote what is now in `file`. */
  writtenIn(file: string): string;
  /** Set while synth checks output that it has not written yet. */
  readonly synth?: {
    /** An edge or a strategy was rejected before there were manifests, so their order proves nothing. */
    readonly hasRejectedOrder: boolean;
    readonly hasInventory: boolean;
  };
}

/** The objects of a kind that pass their schema, and that no kustomization will change. */
export function finalObjects<T>(repository: Repository, kind: Kind<T>): Manifest<T>[] {
  return repository
    .objects(kind)
    .filter(({ document, faults }) => faults.length === 0 && !repository.isUnfinished(document));
}
