import { posix } from 'node:path';
import { goGlob, isPattern } from '../../base/glob';
import { childPath, type Entry, hasFile, joinPath, parentPath, pathFrom, type Tree, walk } from '../../base/tree';
import { valuesFilesOf } from './references';
import type { FleetYaml } from './types';

/** The path of a folder's fleet.yaml or fleet.yml, if it has one. */
export function fleetYamlIn(tree: Tree, folder: string): string | undefined {
  const name = ['fleet.yaml', 'fleet.yml'].find((candidate) => hasFile(tree, folder, candidate));
  return name && childPath(folder, name);
}

/** The folders below `base` that one of a GitRepo's `paths` matches. */
export function matchingFolders(tree: Tree, base: string, pattern: string): string[] {
  const relative = pattern.replace(/^\/+/, '');
  let folders = relative === '' ? [] : [base];
  for (const part of relative.split('/')) {
    const matches = goGlob(part);
    const matchingChildren = (folder: string): string[] =>
      (tree.list(folder) ?? [])
        .filter(({ name, directory }) => directory && matches(name))
        .map(({ name }) => childPath(folder, name));
    folders = isPattern(part) ? folders.flatMap(matchingChildren) : folders.map((folder) => joinPath(folder, part));
  }
  return folders.filter((folder) => tree.list(folder));
}

/** Whether a folder contains a YAML file, at any depth, that no fleet.yaml covers. */
function hasYamlOutsideBundles(tree: Tree, folder: string): boolean {
  if (fleetYamlIn(tree, folder)) return false;
  return (tree.list(folder) ?? []).some(({ name, directory, link }) =>
    directory && !link ? hasYamlOutsideBundles(tree, childPath(folder, name)) : /\.ya?ml$/.test(name),
  );
}

function isLink(tree: Tree, path: string): boolean {
  const parent = parentPath(path);
  const siblings = tree.list(parent) ?? [];
  return siblings.some(({ name, link }) => link && childPath(parent, name) === path);
}

/** The folders at or below `top` from which Fleet makes a bundle. Fleet does not look inside a linked folder. */
export function bundleFolders(tree: Tree, top: string): string[] {
  const subfolders = isLink(tree, top) ? [] : walk(tree, top, ({ directory, link }) => directory && !link);
  const bundles = subfolders.map(({ path }) => path).filter((folder) => fleetYamlIn(tree, folder));
  const isBundle = fleetYamlIn(tree, top) || hasYamlOutsideBundles(tree, top);
  return isBundle ? [top, ...bundles] : bundles;
}

/** One line of a .fleetignore. */
type IgnoreTest = (entry: Entry) => boolean;

function ignoreTestOf(pattern: string): IgnoreTest {
  const isFolderPattern = /^.+\/\*/.test(pattern);
  if (isFolderPattern) return ({ name, directory }) => directory && `${name}/*` === pattern;
  return ({ name }) => goGlob(pattern)(name);
}

function readFleetIgnore(tree: Tree, folder: string): IgnoreTest[] {
  if (!hasFile(tree, folder, '.fleetignore')) return [];
  const text = tree.read(childPath(folder, '.fleetignore')) ?? '';
  return text
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map(ignoreTestOf);
}

/** The files that a bundle deploys. Hidden files, ignored files and the bundle's own configuration are left out. */
export function resourceFiles(tree: Tree, folder: string, bundle: FleetYaml, optionsFile?: string): string[] {
  const isHiddenFolder = /(^|\/)\.[^/]*$/.test(folder);
  if (isHiddenFolder) return [];
  const values = valuesFilesOf(bundle);
  const configuration = ['fleet.yaml', optionsFile, ...values, ...values.map((file) => posix.basename(file))];
  const visit = (current: string, inherited: readonly IgnoreTest[]): string[] => {
    const ignoreTests = [...inherited, ...readFleetIgnore(tree, current)];
    const visible = (tree.list(current) ?? []).filter(
      (entry) => !entry.name.startsWith('.') && !ignoreTests.some((matches) => matches(entry)),
    );
    return visible.flatMap(({ name, directory, link }) => {
      const path = childPath(current, name);
      return directory && !link ? visit(path, ignoreTests) : [path];
    });
  };
  return visit(folder, []).filter((file) => !configuration.includes(pathFrom(folder, file)));
}
