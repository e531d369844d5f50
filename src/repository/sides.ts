import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { dig, digList, mapValues, remember } from '../base/data';
import { InputError } from '../base/errors';
import { childPath, isWithin, type Tree } from '../base/tree';
import { Renderer } from '../render/renderer';
import { gitTopLevel, isFile, isOutside, realPath, relativePath } from './disk';
import { ifGitWorks } from './git';
import { type FileVersion, fileVersions, mergeBase } from './git-history';
import {
  type Snapshot,
  snapshotOfCommit,
  snapshotOfTree,
  snapshotOfWorkTree,
  withUnchangedFromDisk,
} from './git-snapshot';
import { readInventory } from './inventory';
import { workingFolder } from './invocation';
import { checkoutOptions, ignoredBy, inventoryPath, type Reading, withoutStatus } from './open';
import type { RepositoryOptions } from './options';
import { IndexedRepository, renderModeOf } from './repository';
import { type Configuration, readConfiguration } from './settings';
import { pairSnapshots, type SubmoduleGap } from './snapshot-pair';

/** The commits up to the base of a change. */
export interface History {
  /** The texts that a file has had, newest first, each with the last commit that had it. */
  versionsOf(file: string): Iterable<FileVersion>;
  /** The same change, from an earlier commit on. */
  since(commit: string): Sides;
}

/** A repository before and after a change. */
export interface Sides {
  readonly before: IndexedRepository;
  readonly after: IndexedRepository;
  /** The only files that can differ. It is absent if Git cannot tell. */
  readonly candidates?: readonly string[];
  readonly gaps?: readonly SubmoduleGap[];
  readonly history?: History;
}

/**
 * A list such as `roots` says what is deployed, and deploys nothing. So an entry that only `other` has is added to
 * `own`: a new entry must not look like an install, and a removed one must not hide what happens to its files.
 */
function withRootsOf(other: RepositoryOptions, own: RepositoryOptions): RepositoryOptions {
  const { settings, folder, source } = other.configuration;
  const merged = other.engines
    .flatMap(({ settingKeys = [] }) => settingKeys)
    .flatMap((key) => {
      const entries = digList(own.configuration.settings, key);
      const names = new Set(entries.map((entry) => dig(entry, 'name')));
      const missing = digList(settings, key).filter((entry) => !names.has(dig(entry, 'name')));
      return missing.length > 0 ? [[key, [...entries, ...missing]]] : [];
    });
  if (merged.length === 0) return own;
  const path = relativePath(other.root, folder);
  const sameFolder = isOutside(path) ? folder : resolve(own.root, path);
  const place = own.configuration.source ? own.configuration : { folder: sameFolder, source };
  const configuration = { ...place, settings: { ...own.configuration.settings, ...Object.fromEntries(merged) } };
  return { ...own, configuration };
}

/** A file that only one side ignores is ignored on both if it is the same, and is read on both if it differs. */
function commonIgnores(old: RepositoryOptions, now: RepositoryOptions): RepositoryOptions['ignores'] {
  if (!old.ignores && !now.ignores) return undefined;
  const isSame = (file: string): boolean => {
    try {
      return old.tree.read(file) === now.tree.read(file);
    } catch (error) {
      // A file that is too large or unreadable is a good reason to ignore it.
      if (error instanceof InputError) return true;
      throw error;
    }
  };
  const answers = new Map<string, boolean>();
  return (path) =>
    remember(answers, path, () => {
      const [before, after] = [old, now].map(({ ignores }) => ignores?.(path) ?? false);
      return before === after ? before : !path.endsWith('/') && isSame(path);
    });
}

export function openSides(old: RepositoryOptions, now: RepositoryOptions): Sides {
  // A change must not hide its own effects by turning rendering off.
  const mode = renderModeOf(now) === 'off' ? renderModeOf(old) : renderModeOf(now);
  const renderer = new Renderer(mode);
  const ignores = commonIgnores(old, now);
  const open = (options: RepositoryOptions): IndexedRepository =>
    new IndexedRepository({
      ...options,
      ignores,
      renderer,
      followedLeaves: new Set(),
      readsEarlierReleases: true,
    }).settled();
  return { before: open(withRootsOf(now, old)), after: open(withRootsOf(old, now)) };
}

/** What a side without a waves.yaml takes from the other: where things are, but nothing that could hide a change. */
function withoutOwnSettings(configuration: Configuration): Configuration {
  const { ignore, render, versions, disposable, policies, ...settings } = configuration.settings;
  return { ...configuration, settings };
}

/**
 * Adapts `now` to another tree, with that tree's waves.yaml and inventory. If either is missing or broken there, the
 * one from `now` is used.
 */
function withTree(now: RepositoryOptions, tree: Tree, reading: Reading): RepositoryOptions {
  const { root } = now;
  const readFromTree = <T>(
    path: string | undefined,
    read: (name: string, text: string) => T,
  ): { value?: T; fault?: InputError } => {
    const name = path && relativePath(root, path);
    const text = name && !isOutside(name) ? tree.read(name) : undefined;
    try {
      return name && text !== undefined ? { value: read(name, text) } : {};
    } catch (error) {
      if (error instanceof InputError) return { fault: error };
      throw error;
    }
  };
  const paths = ['waves.yaml', 'waves.yml'].map((name) => childPath(now.configuration.folder, name));
  const configuration =
    paths.map((path) => readFromTree(path, (name, text) => readConfiguration(path, name, text)).value).find(Boolean) ??
    withoutOwnSettings(now.configuration);
  const { value: inventory = now.inventory, fault: inventoryFault } = readFromTree(
    inventoryPath(reading, configuration),
    (name, text) => readInventory(name, text, now.engines),
  );
  const ignores = ignoredBy(configuration, root);
  return { ...now, tree: withoutStatus(tree, root, reading), configuration, inventory, inventoryFault, ignores };
}

/** The work tree, and its merge base with `ref`. A path may be one that the change deletes. */
export function sidesSince(ref: string, paths: readonly string[], reading: Reading): Sides {
  const cwd = workingFolder(reading);
  const root = gitTopLevel(cwd);
  if (!root) throw new InputError('--base needs a Git checkout; to compare two folders, run `waves diff OLD NEW`');
  const repository = { folder: root };
  const commit = mergeBase(repository, ref);
  const base = snapshotOfCommit(repository, commit);
  const workTree = snapshotOfWorkTree(repository);
  const isAllOnDisk = !workTree.differsFromDisk && base.submodules.size + workTree.submodules.size === 0;
  const { before, after, candidates, gaps } = pairSnapshots(
    isAllOnDisk ? withUnchangedFromDisk(base, workTree, root) : base,
    workTree,
  );
  const selected = (paths.length > 0 ? paths : ['.']).map((path) => relativePath(root, realPath(resolve(cwd, path))));
  const onDisk = checkoutOptions(reading, root, selected);
  const now = isAllOnDisk ? onDisk : withTree(onDisk, after, reading);
  const absent = selected.findIndex((path) =>
    [now.tree, before].every((side) => (side.list(path) ?? side.read(path)) === undefined),
  );
  const isInGap = (path: string): boolean => gaps.some((gap) => isWithin(path, gap.path));
  if (absent >= 0 && !isInGap(selected[absent]))
    throw new InputError(`${paths[absent]} does not exist in the working tree or in ${ref}`);
  const earlierSides = new Map<string, Sides>();
  const history: History = {
    versionsOf: (file) => fileVersions(repository, commit, file),
    since: (earlier) => remember(earlierSides, earlier, () => sidesSince(earlier, [], reading)),
  };
  return { ...openSides(withTree(now, before, reading), now), candidates, gaps, history };
}

/** Undefined unless `root` is the top of a checkout. */
function checkoutAt(root: string): Snapshot | undefined {
  return gitTopLevel(root) === root ? ifGitWorks(root, () => snapshotOfWorkTree({ folder: root })) : undefined;
}

/** Two folders as they are on disk. Files that a sparse checkout or a submodule leaves out are read from Git. */
function folderSides(old: RepositoryOptions, now: RepositoryOptions): Sides {
  const oldCheckout = checkoutAt(old.root);
  const newCheckout = checkoutAt(now.root);
  if (!oldCheckout?.differsFromDisk && !newCheckout?.differsFromDisk) return openSides(old, now);
  const { before, after, gaps } = pairSnapshots(
    oldCheckout ?? snapshotOfTree(old.tree),
    newCheckout ?? snapshotOfTree(now.tree),
  );
  return { ...openSides({ ...old, tree: before }, { ...now, tree: after }), gaps };
}

/** The path of the inventory within a side, if both sides have a file at that path. */
function inventoryOnBothSides({ inventory }: Reading, cwd: string, roots: readonly string[]): string | undefined {
  if (inventory === undefined) return undefined;
  const fromRoots = roots.toReversed().map((root) => relativePath(root, resolve(cwd, inventory)));
  const path = fromRoots.find((candidate) => !isOutside(candidate)) ?? inventory;
  return roots.every((root) => isFile(resolve(root, path))) ? path : undefined;
}

/** Reads each folder as a repository of its own. If both have the inventory file, each side uses its own copy. */
export function sidesOf(folders: readonly string[], reading: Reading): Sides {
  if (folders.length !== 2) throw new InputError('name two folders, as in `waves diff OLD NEW`, or pass --base REF');
  const cwd = workingFolder(reading);
  const roots = folders.map((folder) => {
    const root = realPath(resolve(cwd, folder));
    if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) throw new InputError(`${folder} is not a folder`);
    return root;
  });
  const sharedInventory = inventoryOnBothSides(reading, cwd, roots);
  const optionsFor = (root: string): RepositoryOptions => {
    const inventory =
      sharedInventory === undefined ? reading.inventory : relativePath(cwd, resolve(root, sharedInventory));
    // A URL that is mapped to one of the two folders refers to the side that is being read.
    const onThisSide = (path: string): string => (roots.includes(realPath(resolve(cwd, path))) ? root : path);
    const repos = reading.repos && mapValues(reading.repos, onThisSide);
    return checkoutOptions({ ...reading, inventory, repos }, root);
  };
  return folderSides(optionsFor(roots[0]), optionsFor(roots[1]));
}
