import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import ignore from 'ignore';
import { maskCredentials } from '../base/credentials';
import { once } from '../base/data';
import { InputError } from '../base/errors';
import { nearest, quote } from '../base/text';
import type { Tree } from '../base/tree';
import { overlay } from '../base/tree';
import type { EngineEntry } from '../model/engine';
import type { Inventory } from '../model/inventory';
import { diskTree, gitTopLevel, isOutside, readText, realPath, relativePath, upwards } from './disk';
import { withEditedFiles } from './edited-files';
import { remotesOf, repositoryKey } from './git';
import { trackedIgnoredFiles, withoutIgnored } from './gitignore';
import { readInventory } from './inventory';
import { type Invocation, rootOf, statusPath, workingFolder } from './invocation';
import type { RepositoryOptions } from './options';
import { IndexedRepository } from './repository';
import { type Configuration, findSettingsFile, readConfiguration } from './settings';
import { mayFollow, requireFollowable } from './untrusted';

const contains = (folder: string, path: string): boolean => !isOutside(relativePath(folder, path));

/** Finds and reads waves.yaml. If the command runs outside `root`, the file of `root` is preferred. */
export function configurationFor(cwd: string, root: string): Configuration {
  const fileOfRoot = contains(root, cwd) ? undefined : findSettingsFile(root);
  const file = fileOfRoot ?? findSettingsFile(cwd);
  if (!file) return { settings: {}, folder: cwd };
  const name = relativePath(cwd, file);
  requireFollowable(gitTopLevel(dirname(file)) ?? dirname(file), file, name);
  return readConfiguration(file, name, readText(file, name));
}

/** The absolute path of the inventory that a flag or waves.yaml names. */
export function inventoryPath(invocation: Invocation, { settings, folder }: Configuration): string | undefined {
  return invocation.inventory === undefined
    ? settings.inventory && resolve(folder, settings.inventory)
    : resolve(workingFolder(invocation), invocation.inventory);
}

function inventoryOf(invocation: Reading, configuration: Configuration): Inventory | undefined {
  const path = inventoryPath(invocation, configuration);
  const name = invocation.inventory ?? (path && relativePath(workingFolder(invocation), path));
  return path && name ? readInventory(name, readText(path, `the inventory ${name}`), invocation.engines) : undefined;
}

export function ignoredBy({ settings, folder }: Configuration, root: string): RepositoryOptions['ignores'] {
  if (!settings.ignore) return undefined;
  const patterns = ignore({ ignorecase: false }).add(settings.ignore);
  return (path) => {
    // The patterns are relative to the folder of waves.yaml. The path of a folder ends in a slash.
    const slash = path.endsWith('/') ? '/' : '';
    const inner = folder === root ? path : relativePath(folder, resolve(root, path)) + slash;
    return inner !== '/' && !isOutside(inner.replace(/\/$/, '')) && patterns.ignores(inner);
  };
}

export function visibleTree(root: string, kept: readonly string[] = []): Tree {
  return withoutIgnored(diskTree(root), kept, () => trackedIgnoredFiles(root));
}

/** A saved status has the live objects of the clusters, which must not pass for manifests. */
export function withoutStatus(tree: Tree, root: string, invocation: Invocation): Tree {
  const path = statusPath(invocation);
  return path && contains(root, path) ? overlay(tree, new Map(), new Set([relativePath(root, path)])) : tree;
}

/** Each mapped URL's folder within `root`, or its files if they are elsewhere. */
function checkoutsOf(
  invocation: Invocation,
  { settings, folder }: Configuration,
  root: string,
): RepositoryOptions['checkouts'] {
  const mapped = (repos: Readonly<Record<string, string>> = {}, base: string): [string, string | Tree][] =>
    Object.entries(repos).map(([url, directory]) => {
      const path = realPath(resolve(base, directory));
      if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
        throw new InputError(`the repository ${maskCredentials(url)} is mapped to ${directory}, which is not a folder`);
      return [repositoryKey(url), contains(root, path) ? relativePath(root, path) : visibleTree(path)];
    });
  const followable = Object.entries(settings.repos ?? {}).filter(([, directory]) =>
    mayFollow(root, resolve(folder, directory)),
  );
  const given = [
    ...mapped(Object.fromEntries(followable), folder),
    ...mapped(invocation.repos, workingFolder(invocation)),
  ];
  return once(() => {
    const remotes = gitTopLevel(root) === root ? remotesOf(root) : [];
    const ofThisCheckout = remotes.map((url): [string, string] => [repositoryKey(url), '']);
    return new Map([...ofThisCheckout, ...given]);
  });
}

/** The files under `root` as they are on disk, with the flags and waves.yaml applied. */
export function checkoutOptions(invocation: Reading, root: string, paths: readonly string[] = ['']): RepositoryOptions {
  const configuration = configurationFor(workingFolder(invocation), root);
  const checkouts = checkoutsOf(invocation, configuration, root);
  const inventory = inventoryPath(invocation, configuration);
  // A flag may name any place, but a file of the repository at that path may be a link.
  if (inventory && (invocation.inventory === undefined || contains(root, inventory)))
    requireFollowable(root, inventory, 'the inventory');
  return {
    root,
    tree: withoutStatus(visibleTree(root, paths), root, invocation),
    configuration,
    engines: invocation.engines,
    paths,
    checkouts,
    inventory: inventoryOf(invocation, configuration),
    inventoryFile: inventory && relativePath(root, inventory),
    ignores: ignoredBy(configuration, root),
    render: invocation.render,
  };
}

/** `; did you mean "x"?` if the first part of a path that does not exist has a neighbour with a similar name. */
function suggestPath(path: string, cwd: string): string {
  const missing = [...upwards(path)].findLast((part) => !existsSync(part)) ?? path;
  let neighbours: string[];
  try {
    neighbours = readdirSync(dirname(missing)).sort();
  } catch {
    return '';
  }
  const near = nearest(basename(missing), neighbours);
  const meant = near && resolve(dirname(missing), near, relativePath(missing, path));
  return meant && existsSync(meant) ? `; did you mean ${quote(relativePath(cwd, meant))}?` : '';
}

/** Finds the repository that contains `paths`, and makes them relative to it. The current repository is preferred. */
export function locate(
  paths: readonly string[],
  invocation: Omit<Reading, 'engines'>,
): { root: string; paths: string[] } {
  const cwd = workingFolder(invocation);
  const absolute = (paths.length > 0 ? paths : ['.']).map((path) => realPath(resolve(cwd, path)));
  const absent = absolute.findIndex((path) => !existsSync(path));
  if (absent >= 0 && !invocation.allowsMissingPaths)
    throw new InputError(`${paths[absent] ?? cwd} does not exist${suggestPath(absolute[absent], cwd)}`);
  const containsAll = (folder: string): boolean => absolute.every((path) => contains(folder, path));
  const firstFolder =
    existsSync(absolute[0]) && statSync(absolute[0]).isDirectory() ? absolute[0] : dirname(absolute[0]);
  const common = [...upwards(firstFolder)].find(containsAll) ?? cwd;
  const root = containsAll(rootOf(cwd)) ? (gitTopLevel(common) ?? rootOf(cwd)) : rootOf(common);
  return { root, paths: absolute.map((path) => relativePath(root, path)) };
}

/** How to read a repository. */
export interface Reading extends Invocation {
  /** The engines to look for. */
  readonly engines: readonly EngineEntry[];
  /** Text to use instead of the file with that name. */
  readonly stdin?: { readonly name: string; readonly text: string };
  /** A path may be one that the change under review deletes. */
  readonly allowsMissingPaths?: boolean;
}

export function openRepository(paths: readonly string[], reading: Reading): IndexedRepository {
  const { stdin } = reading;
  const found = locate(paths, reading);
  const named = stdin && relativePath(found.root, resolve(workingFolder(reading), stdin.name));
  const piped = named && (isOutside(named) ? basename(named) : named);
  // If stdin is the only input that the user named, the current folder is not selected.
  const selectedOnDisk = piped && paths.length === 0 ? [] : found.paths;
  const options = checkoutOptions(reading, found.root, piped ? [piped, ...selectedOnDisk] : selectedOnDisk);
  const tree = stdin && piped ? overlay(options.tree, new Map([[piped, stdin.text]])) : options.tree;
  return new IndexedRepository({ ...options, tree: withEditedFiles(tree, found.root, reading) });
}
