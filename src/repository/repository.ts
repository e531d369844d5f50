import { append, cached, dig, groupBy, once, remember } from '../base/data';
import type { Source } from '../base/position';
import { isWithin, joinPath, parentPath, pathFrom, type Tree } from '../base/tree';
import type { Document, Kind, Manifest } from '../kube/manifest';
import type { ParsedFile } from '../kube/parse-file';
import type { Checkout, Fetched, Remote } from '../model/checkout';
import { type Engine, type EngineEntry, hasEngineApiVersion, isWantedBy } from '../model/engine';
import type { Intent } from '../model/intent';
import type { Inventory } from '../model/inventory';
import { done, type Job } from '../model/job';
import type { Known } from '../model/known';
import type { StoredRecord } from '../model/releasing';
import { isComplete, type Renderable, type Rendered, type Rendering } from '../model/rendering';
import type { Repository } from '../model/repository';
import type { Settings } from '../model/settings';
import { withSelectorsResolved } from '../model/stored-edges';
import { NOT_RUN, Renderer, type RenderMode } from '../render/renderer';
import { Checkouts } from './checkouts';
import { FileIndex, type Unread } from './file-index';
import { Follower } from './follow';
import type { Followed } from './followed';
import { foundInventory } from './inventory';
import type { Output, RepositoryOptions } from './options';
import { type ParsedReleases, parseReleases, recordIn } from './releases-file';
import type { Roles } from './roles';
import type { Scan } from './scan';
import { intentKey, type State } from './state';
import { leftOutTemplates, undeployedTemplates, unrenderedTemplates } from './unrendered-charts';

const intentsOf = cached((state: State) => withSelectorsResolved(state.objects ?? {}));

/** What is known about a renderable before any tool has run. */
export interface Planned extends Rendered {
  /** The runs of helm and kustomize that it starts with. Their results may lead to more. */
  readonly jobs: readonly Job[];
}

/** What stays the same from one round of rendering to the next. */
interface Shared {
  readonly index: FileIndex;
  readonly checkouts: Checkouts;
  readonly renderer: Renderer;
  readonly follower: Follower;
}

export function renderModeOf({ render, configuration }: RepositoryOptions): RenderMode {
  if (render) return 'required';
  return (render ?? configuration.settings.render) === false ? 'off' : 'auto';
}

function sharedParts(options: RepositoryOptions): Shared {
  const index = new FileIndex(options);
  const checkouts = new Checkouts(index);
  const renderer = options.renderer ?? new Renderer(renderModeOf(options));
  return { index, checkouts, renderer, follower: new Follower(index, checkouts, renderer) };
}

/** The documents of one repository, indexed. At first they are as written; `settled` adds what rendering makes. */
export class IndexedRepository implements Repository {
  readonly root: string;
  readonly tree: Tree;
  readonly settings: Settings;
  readonly settingsSource?: Source;
  readonly files: readonly string[];
  readonly outputs: readonly Output[];
  readonly synth: Repository['synth'];
  readonly fetched: Fetched;
  private readonly index: FileIndex;
  private readonly manifests = new Map<object, readonly Manifest<unknown>[]>();
  private readonly releaseFiles = new Map<string, ParsedReleases>();
  private readonly renderings = new Map<Renderable, Rendering>();

  /** `earlier` is the round of rendering that gave its documents. */
  constructor(
    readonly options: RepositoryOptions,
    private readonly shared = sharedParts(options),
    private readonly earlier?: Followed,
  ) {
    const { root, tree, configuration, staged } = options;
    this.index = shared.index;
    this.root = root;
    this.tree = tree;
    this.settings = configuration.settings;
    this.files = this.index.files;
    this.outputs = this.index.outputs;
    this.synth = staged && { hasRejectedOrder: staged.hasRejectedOrder, hasInventory: Boolean(staged.state.inventory) };
    this.fetched = shared.checkouts.fetched;
    const { source } = configuration;
    const file = this.index.settingsFile() ?? '';
    this.settingsSource = source && {
      file,
      subject: file,
      locate: (path, part) => ({ ...source.locate(path, part), file }),
    };
  }

  /** The paths that cannot be read. Code that needs one of these files gets an error when it reads it. */
  unread(): readonly Unread[] {
    return this.index.unread();
  }

  isSelected(file: string): boolean {
    return this.index.isSelected(file);
  }

  touches(path: string): boolean {
    return this.index.touches(path);
  }

  selects(document: Document): boolean {
    if (this.isSelected(document.file)) return true;
    const renderings = this.earlier?.printedIn.get(document) ?? [];
    return renderings.some(({ inputs = [] }) => inputs.some((input) => this.touches(input)));
  }

  /** Whether a file is the inventory, a releases.yaml or YAML source, which reach a controller only through other files. */
  isInput(file: string): boolean {
    if (file === this.options.inventoryFile || this.index.sources.some((folder) => isWithin(file, folder))) return true;
    const isReleasesOf = ({ folder, state }: Output): boolean =>
      Object.values(state.objects ?? {}).some(({ releases }) => releases && joinPath(folder, releases.file) === file);
    if (this.outputs.some(isReleasesOf)) return true;
    // An app's Inventory may name any file, and its output then stores the clusters.
    const listsClusters = ({ raw, kind }: Document): boolean =>
      Array.isArray(dig(raw, 'clusters')) || this.engines().some(({ inventory }) => inventory?.clusterKind === kind);
    return this.outputs.some(({ state }) => state.inventory) && this.documentsIn(file).some(listsClusters);
  }

  parse(file: string, text?: string): ParsedFile {
    return this.index.parse(file, text);
  }

  documentsIn(file: string): readonly Document[] {
    return this.index.documentsIn(file);
  }

  roles(): Roles {
    return this.index.roles();
  }

  isUnfinished(document: Document): boolean {
    return this.index.isWritten(document) && !this.renderedWith(document) && this.roles().isUnfinished(document);
  }

  firstDocumentIn(file: string): Document | 'broken' | undefined {
    const { first } = this.parse(file);
    return first === 'value' ? this.documentsIn(file)[0] : first;
  }

  isIgnored(file: string): boolean {
    return this.options.ignores?.(file) ?? false;
  }

  readonly engines = once((): readonly Engine[] => {
    const rendered = this.documents().filter(({ renderedBy }) => renderedBy);
    const isWanted = (entry: EngineEntry): boolean =>
      this.index.scan().engines.has(entry) ||
      (entry.settingKeys ?? []).some((key) => key in this.settings) ||
      rendered.some(({ raw }) => isWantedBy(entry, '', JSON.stringify(raw)));
    return this.options.engines.filter(isWanted).map((entry) => entry.load());
  });

  hasEngineApiVersion(text: string): boolean {
    return hasEngineApiVersion(this.options.engines, text);
  }

  writtenIn(file: string): string {
    const { staged } = this.options;
    if (!staged || !isWithin(file, staged.folder)) return file;
    return staged.sourceOf?.(pathFrom(staged.folder, file)) ?? file;
  }

  parsedFiles(): readonly string[] {
    return this.index.scan().parsed;
  }

  settingFiles(): readonly string[] {
    return this.index.scan().settings;
  }

  filesWithSuppressions(): readonly string[] {
    return this.index.scan().suppressions;
  }

  /** Files that may have objects of an engine, and were neither read nor rendered. */
  skipped(): Scan['skipped'] {
    return [...this.index.scan().skipped, ...undeployedTemplates(this.index, this.following())];
  }

  /** The templates with objects of an engine that a target deploys, and could not render. */
  unrenderedTemplates(): string[] {
    return unrenderedTemplates(this.index, this.following());
  }

  /** Says which charts may make objects of an engine that are not among the documents. */
  leftOutTemplates(): string[] {
    return leftOutTemplates(this.index, this.following());
  }

  readonly following = once(
    (): Followed =>
      this.shared.follower.follow(
        this.engines().flatMap((engine) => engine.renderables?.(this, true) ?? []),
        this.options.followedLeaves,
      ),
  );

  /** The repository with everything that its targets make, to any depth, in place of what they make it from. */
  settled(): IndexedRepository {
    const ids = new Map<Document, number>();
    const stateOf = ({ documents, printedIn }: Pick<Followed, 'documents' | 'printedIn'>): string =>
      documents
        .map((document) => `${remember(ids, document, () => ids.size)}${printedIn.has(document) ? '+' : ''}`)
        .sort()
        .join();
    // A root that removes itself from its own output would go round in a circle, so any earlier state ends the loop.
    const seen = new Set([stateOf({ documents: this.documents(), printedIn: new Map() })]);
    let repository: IndexedRepository = this;
    while (true) {
      const followed = repository.following();
      const state = stateOf(followed);
      if (seen.has(state)) return repository;
      seen.add(state);
      repository = new IndexedRepository(this.options, this.shared, followed);
    }
  }

  /** The settled repository in which the targets with these ids are followed too. */
  alsoFollowing(ids: ReadonlySet<string>): IndexedRepository {
    return new IndexedRepository({ ...this.options, followedLeaves: ids }, this.shared).settled();
  }

  followed(renderable: Renderable): Rendering | undefined {
    return this.following().parents.get(renderable);
  }

  readonly renderables = once((): readonly Renderable[] =>
    this.engines().flatMap((engine) => engine.renderables?.(this, false) ?? []),
  );

  render(renderables: readonly Renderable[]): Rendered[] {
    const known = (renderable: Renderable): Rendering | undefined =>
      this.followed(renderable) ?? this.renderings.get(renderable) ?? this.following().withoutTools.get(renderable);
    const earlier = renderables.map(known);
    const missing = renderables.filter((_, position) => !earlier[position]);
    const results = this.shared.renderer.runAll(missing, (renderable) => renderable.render());
    for (const [position, renderable] of missing.entries()) this.renderings.set(renderable, results[position]);
    return renderables.map((renderable, position) => ({
      renderable,
      rendering: earlier[position] ?? (known(renderable) as Rendering),
    }));
  }

  /** What each renderable is made from, and what it needs from the cache. This runs no tool. */
  plan(renderables: readonly Renderable[]): Planned[] {
    const { withoutTools } = this.following();
    const jobs = new Map<Renderable, Job[]>();
    const results = this.shared.renderer.runAll(
      renderables,
      (renderable) => {
        const whole = withoutTools.get(renderable);
        return whole ? done(whole) : renderable.render();
      },
      (job, renderable) => {
        append(jobs, renderable, job);
        return false;
      },
    );
    return renderables.map((renderable, position) => ({
      renderable,
      rendering: results[position],
      jobs: jobs.get(renderable) ?? [],
    }));
  }

  /** From now on, `render` gives only what the plan of each of these has, without its faults, and runs no tool for it. */
  leaveUnrendered(planned: readonly Planned[]): void {
    for (const { renderable, rendering } of planned) {
      const { faults = [] } = rendering;
      this.renderings.set(
        renderable,
        faults.length > 0 ? { ...rendering, faults: [], unknown: NOT_RUN.unknown } : rendering,
      );
    }
  }

  /** Renders for any repository that shares this one's renderer. Only the results of the tools are kept. */
  runAll(renderables: readonly Renderable[]): Rendering[] {
    return this.shared.renderer.runAll(renderables, (renderable) => renderable.render());
  }

  /** Runs the tools once more and ignores the cache, which shows what differs from one run to the next. */
  renderAgain(renderables: readonly Renderable[]): Rendering[] {
    const renderer = new Renderer(this.shared.renderer.mode, { usesCache: false });
    return renderer.runAll(renderables, (renderable) => renderable.render());
  }

  standalone(): readonly Rendered[] {
    return this.following().standalone;
  }

  rendered(folder: string): readonly Document[] | undefined {
    const found = this.standalone().find(({ renderable }) => parentPath(renderable.id) === folder)?.rendering;
    return found && isComplete(found) ? found.resources : undefined;
  }

  renderedWith(document: Document): readonly Document[] | undefined {
    return this.earlier?.printedIn.get(document)?.[0].resources;
  }

  /** What rendering has looked for in the cache so far. */
  wantedRemotes(): Remote[] {
    return [...this.shared.checkouts.wanted.values()];
  }

  documents(): readonly Document[] {
    return this.earlier?.documents ?? this.index.documents();
  }

  readonly deployed = once((): readonly Document[] =>
    this.documents().filter((document) => document.renderedBy || !this.roles().isPatch(document)),
  );

  private readonly byKind = once(() => groupBy(this.deployed(), (document) => `${document.group}/${document.kind}`));

  objects<T>(kind: Kind<T>): readonly Manifest<T>[] {
    const read = (): Manifest<T>[] =>
      (this.byKind().get(`${kind.group}/${kind.name}`) ?? []).map((document) => kind.read(document));
    return remember(this.manifests, kind, read) as readonly Manifest<T>[];
  }

  folderOf(url: string, fits: (root: string) => boolean, isTop: boolean): string | undefined {
    return this.shared.checkouts.folderOf(url, fits, isTop);
  }

  checkout(url: string): Tree | undefined {
    return this.shared.checkouts.checkout(url);
  }

  filesAt(url: string, revision: string | undefined, path: string): Known<Checkout> {
    return this.shared.checkouts.filesAt(url, revision, path);
  }

  filesIn(folder: string): Known<Checkout> {
    return this.shared.checkouts.filesIn(folder);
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

  recordOf(document: Document): StoredRecord | undefined {
    const releases = this.intentOf(document)?.releases;
    const output = this.outputOf(document.file);
    if (!releases || !output) return undefined;
    const file = joinPath(output.folder, releases.file);
    const read = (): ParsedReleases => {
      const { staged } = this.options;
      const stagedText = staged?.folder === output.folder ? staged.releaseFiles?.get(releases.file) : undefined;
      return parseReleases(file, stagedText ?? this.tree.read(file) ?? '');
    };
    return { file, key: releases.key, ...recordIn(remember(this.releaseFiles, file, read), releases.key) };
  }
}
