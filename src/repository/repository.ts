import { resolve } from 'node:path';
import { cached, dig, groupBy, once, remember, toList } from '../base/data';
import { InputError } from '../base/errors';
import { isWithin, joinPath, parentPath, pathFrom, subtree, type Tree, walk } from '../base/tree';
import type { Document, Kind, Manifest } from '../kube/manifest';
import { type ParsedFile, parseFile } from '../kube/parse-file';
import type { Engine, EngineEntry } from '../model/engine';
import type { Intent } from '../model/intent';
import type { Inventory } from '../model/inventory';
import type { Repository } from '../model/repository';
import type { Settings } from '../model/settings';
import { withSelectorsResolved } from '../model/stored-edges';
import { Renderer } from '../render/renderer';
import { relativePath } from './disk';
import { repositoryKey } from './git';
import { foundInventory } from './inventory';
import { Roles } from './roles';
import { type Scan, scanFiles } from './scan';
import type { Configuration } from './settings';
import { intentKey, readState, STATE_FILE, type State } from './state';

export interface RepositoryOptions {
  /** The absolute folder that file names start from. */
  readonly root: string;
  readonly tree: Tree;
  readonly configuration: Configuration;
  /** The engines to look for. */
  readonly engines: readonly EngineEntry[];
  /** The paths to report on. Everything else is still read. */
  readonly paths: readonly string[];
  /** By `repositoryKey`: a folder of `tree`, or the files of a checkout elsewhere. */
  readonly checkouts: () => ReadonlyMap<string, string | Tree>;
  /** The inventory that a flag or waves.yaml names. */
  readonly inventory?: Inventory;
  readonly inventoryFile?: string;
  /** Whether waves.yaml says not to read a path. */
  readonly ignores?: (path: string) => boolean;
  /** Runs kustomize and helm, and reads their output instead of their inputs. */
  readonly render?: true;
  /** Output that synth is about to write. Its documents carry the positions of their source. */
  readonly staged?: Output & {
    readonly documents: ReadonlyMap<string, readonly Document[]>;
    readonly sourceOf?: (file: string) => string | undefined;
    /** The output folder is outside the repository, so the files around it are not known. */
    readonly isOutsideRepository: boolean;
    /** Lowering has already rejected an edge or a strategy. */
    readonly hasRejectedOrder: boolean;
  };
}

/** A folder that synth wrote. */
export interface Output {
  readonly folder: string;
  readonly state: State;
}

/** A file or folder that was left out because it cannot be read. */
export interface Unread {
  readonly path: string;
  readonly error: InputError;
  /** Set for a damaged state: the output folder that it describes. */
  readonly output?: string;
}

const intentsOf = cached((state: State) => withSelectorsResolved(state.objects ?? {}));

function mayBeManifest(path: string): boolean {
  const isYamlOrJson = /(\.ya?ml|\.json|(^|\/)Kustomization)$/i.test(path);
  const isSynthMetadata = /(^|\/)(\.waves\/|construct-metadata\.json$)/.test(path);
  return isYamlOrJson && !isSynthMetadata;
}

/** The files and folders of YAML source that an output was compiled from. */
function sourcesOf({ folder, state }: Output): string[] {
  const paths = [...toList(state.source), ...toList(state.included), ...toList(state.linked)];
  return paths.map((path) => joinPath(folder, path));
}

/** The files of one repository, parsed once and indexed. */
export class IndexedRepository implements Repository {
  readonly root: string;
  readonly tree: Tree;
  readonly settings: Settings;
  readonly files: readonly string[];
  readonly outputs: readonly Output[];
  readonly synth: Repository['synth'];
  private readonly sources: readonly string[];
  private readonly selection: ReadonlySet<string>;
  private readonly unlisted: Unread[] = [];
  private readonly parsed = new Map<string, ParsedFile>();
  private readonly places = new Map<string, string | Tree | undefined>();
  private readonly subtrees = new Map<string, Tree>();
  private readonly manifests = new Map<object, readonly Manifest<unknown>[]>();

  constructor(readonly options: RepositoryOptions) {
    const { root, tree, configuration, ignores, staged } = options;
    this.root = root;
    this.tree = tree;
    this.settings = configuration.settings;
    this.synth = staged && { hasRejectedOrder: staged.hasRejectedOrder, hasInventory: Boolean(staged.state.inventory) };
    // What a link points to is read under its own name.
    const entries = walk(
      tree,
      '',
      (entry, path) => !entry.link && !ignores?.(entry.directory ? `${path}/` : path),
      (error) => this.unlisted.push({ path: error.path, error }),
    );
    const paths = entries.filter((entry) => !entry.directory).map((entry) => entry.path);
    this.selection = new Set(options.paths);

    const others = paths
      .filter((path) => `/${path}`.endsWith(`/${STATE_FILE}`))
      .map((file) => parentPath(parentPath(file)))
      .filter((folder) => folder !== staged?.folder)
      .flatMap((folder) => this.readOutput(folder));
    this.outputs = staged ? [staged, ...others] : others;
    const { source } = this.settings;
    this.sources = [
      ...(source === undefined ? [] : [relativePath(root, resolve(configuration.folder, source))]),
      ...this.outputs.flatMap(sourcesOf),
    ];
    this.files = paths.filter(
      (path) =>
        (mayBeManifest(path) || this.selection.has(path)) && !this.sources.some((folder) => isWithin(path, folder)),
    );
  }

  private readOutput(folder: string): Output[] {
    try {
      return [{ folder, state: readState(this.tree, folder) }];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.unlisted.push({ path: joinPath(folder, STATE_FILE), error, output: folder });
      return [];
    }
  }

  /** The paths that cannot be read. Code that needs one of these files gets an error when it reads it. */
  unread(): readonly Unread[] {
    return [...this.unlisted, ...this.scan().unreadable.map((error) => ({ path: error.path, error }))];
  }

  isSelected(file: string): boolean {
    return this.selection.has(file) || (file !== '' && this.isSelected(parentPath(file)));
  }

  /** Whether a file is the inventory or YAML source, which reach a controller only through other files. */
  isInput(file: string): boolean {
    if (file === this.options.inventoryFile || this.sources.some((folder) => isWithin(file, folder))) return true;
    // An app's Inventory may name any file, and its output then stores the clusters.
    const listsClusters = ({ raw, kind }: Document): boolean =>
      Array.isArray(dig(raw, 'clusters')) || this.engines().some(({ inventory }) => inventory?.clusterKind === kind);
    return this.outputs.some(({ state }) => state.inventory) && this.documentsIn(file).some(listsClusters);
  }

  parse(file: string, text?: string): ParsedFile {
    return remember(this.parsed, file, (): ParsedFile => {
      const documents = this.options.staged?.documents.get(file);
      return documents
        ? { documents, broken: [], first: 'value' }
        : parseFile(file, text ?? this.tree.read(file) ?? '');
    });
  }

  documentsIn(file: string): readonly Document[] {
    return this.parse(file).documents;
  }

  readonly roles = once((): Roles => new Roles(this));

  isUnfinished(document: Document): boolean {
    return this.roles().isUnfinished(document);
  }

  firstDocumentIn(file: string): Document | 'broken' | undefined {
    const { first } = this.parse(file);
    return first === 'value' ? this.documentsIn(file)[0] : first;
  }

  isIgnored(file: string): boolean {
    return this.options.ignores?.(file) ?? false;
  }

  private readonly renderer = once(() => (this.options.render ? new Renderer(this.root, this) : undefined));

  private readonly scan = once((): Scan => scanFiles(this, this.options.engines, this.roles(), this.renderer()));

  readonly engines = once((): readonly Engine[] =>
    this.options.engines.filter((entry) => this.scan().engines.has(entry)).map((entry) => entry.load()),
  );

  writtenIn(file: string): string {
    const { staged } = this.options;
    if (!staged || !isWithin(file, staged.folder)) return file;
    return staged.sourceOf?.(pathFrom(staged.folder, file)) ?? file;
  }

  parsedFiles(): readonly string[] {
    return this.scan().parsed;
  }

  settingFiles(): readonly string[] {
    return this.scan().settings;
  }

  filesWithSuppressions(): readonly string[] {
    return this.scan().suppressions;
  }

  /** Files that may have objects of an engine, and were not read. */
  skipped(): Scan['skipped'] {
    return this.scan().skipped;
  }

  rendered(folder: string): readonly Document[] | undefined {
    return this.renderer()?.render(folder)?.documents;
  }

  readonly documents = once((): readonly Document[] => [
    ...this.parsedFiles().flatMap((file) => this.documentsIn(file)),
    ...this.scan().rendered,
  ]);

  readonly deployed = once((): readonly Document[] =>
    this.documents().filter((document) => !this.roles().isPatch(document)),
  );

  private readonly byKind = once(() => groupBy(this.deployed(), (document) => `${document.group}/${document.kind}`));

  objects<T>(kind: Kind<T>): readonly Manifest<T>[] {
    const read = (): Manifest<T>[] =>
      (this.byKind().get(`${kind.group}/${kind.name}`) ?? []).map((document) => kind.read(document));
    return remember(this.manifests, kind, read) as readonly Manifest<T>[];
  }

  /** The folder that stands for the repository at `url`, or its files if they are elsewhere. */
  private placeOf(url: string): string | Tree | undefined {
    return remember(this.places, url, () => {
      const key = repositoryKey(url);
      const mapped = this.options.checkouts().get(key);
      if (mapped !== undefined) return mapped;
      // An output stores the URL of its repository and its own path there, which shows where that repository starts.
      const own = this.outputs.find(
        ({ folder, state: { repoURL, path } }) =>
          repoURL && repositoryKey(repoURL) === key && `/${folder}`.endsWith(`/${path}`),
      );
      return own && joinPath(own.folder.slice(0, -(own.state.path ?? '').length));
    });
  }

  folderOf(url: string, fits: (root: string) => boolean, isTop: boolean): string | undefined {
    const place = this.placeOf(url);
    if (place !== undefined) return typeof place === 'string' ? place : undefined;
    const knowsOwnUrl = (): boolean =>
      [...this.options.checkouts().values()].includes('') || this.outputs.some(({ state }) => state.repoURL);
    if (isTop && knowsOwnUrl()) return undefined;
    return fits('') ? '' : undefined;
  }

  checkout(url: string): Tree | undefined {
    const place = this.placeOf(url);
    if (typeof place !== 'string') return place;
    return this.options.staged?.isOutsideRepository
      ? undefined
      : remember(this.subtrees, place, () => subtree(this.tree, place));
  }

  outputOf(file: string): Output | undefined {
    return this.outputs.find(({ folder }) => isWithin(file, folder));
  }

  private readonly inventoryInManifests = once(() => foundInventory(this.documents(), this.engines()));

  inventoryFor(file: string): Inventory | undefined {
    const output = this.outputOf(file) ?? (this.outputs.length === 1 ? this.outputs[0] : undefined);
    return this.options.inventory ?? output?.state.inventory ?? this.inventoryInManifests();
  }

  intentOf(document: Document): Intent | undefined {
    const output = this.outputOf(document.file);
    if (!output) return undefined;
    const key = intentKey(document, pathFrom(output.folder, document.file));
    return dig(intentsOf(output.state), key) as Intent | undefined;
  }
}
