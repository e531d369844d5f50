import { posix } from 'node:path';
import { goGlob, isPattern } from '../../base/glob';
import { childPath, type Entry, hasFile, joinPath, parentPath, pathFrom, type Tree, walk } from '../../base/tree';
import { valuesFilesOf } from './references';
import type { FleetYaml } from './types';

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
    const inner = (folder: string): string[] =>
      (tree.list(folder) ?? [])
        .filter(({ name, directory }) => directory && matches(name))
        .map(({ name }) => childPath(folder, name));
    folders = isPattern(part) ? folders.flatMap(inner) : folders.map((folder) => joinPath(folder, part));
  }
  return folders.filter((folder) => tree.list(folder));
}

function hasLooseYaml(tree: Tree, folder: string): boolean {
  if (fleetYamlIn(tree, folder)) return false;
  return (tree.list(folder) ?? []).some(({ name, directory, link }) =>
    directory && !link ? hasLooseYaml(tree, childPath(folder, name)) : /\.ya?ml$/.test(name),
  );
}

/** The folders at or below a matched one that Fleet makes a bundle of. It does not walk into a linked folder. */
export function bundleFolders(tree: Tree, top: string): string[] {
  const isLink = tree.list(parentPath(top))?.some(({ name, link }) => link && childPath(parentPath(top), name) === top);
  const inner = isLink ? [] : walk(tree, top, ({ directory, link }) => directory && !link).map(({ path }) => path);
  return [
    ...(fleetYamlIn(tree, top) || hasLooseYaml(tree, top) ? [top] : []),
    ...inner.filter((folder) => fleetYamlIn(tree, folder)),
  ];
}

function ignoredBy(tree: Tree, folder: string): ((entry: Entry) => boolean)[] {
  const text = hasFile(tree, folder, '.fleetignore') ? (tree.read(childPath(folder, '.fleetignore')) ?? '') : '';
  const patterns = text
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line) => line !== '' && !line.startsWith('#'));
  return patterns.map((pattern) =>
    /^.+\/\*/.test(pattern)
      ? ({ name, directory }) => directory && `${name}/*` === pattern
      : ({ name }) => goGlob(pattern)(name),
  );
}

/** The files that a bundle deploys: all that are visible, but for its own configuration. */
export function resourceFiles(tree: Tree, folder: string, bundle: FleetYaml, optionsFile?: string): string[] {
  const values = valuesFilesOf(bundle);
  const configuration = ['fleet.yaml', optionsFile, ...values, ...values.map((file) => posix.basename(file))];
  const visit = (here: string, outer: readonly ((entry: Entry) => boolean)[]): string[] => {
    const ignores = [...outer, ...ignoredBy(tree, here)];
    const visible = (tree.list(here) ?? []).filter(
      (entry) => !entry.name.startsWith('.') && !ignores.some((matches) => matches(entry)),
    );
    return visible.flatMap(({ name, directory, link }) =>
      directory && !link ? visit(childPath(here, name), ignores) : [childPath(here, name)],
    );
  };
  return /(^|\/)\.[^/]*$/.test(folder)
    ? []
    : visit(folder, []).filter((file) => !configuration.includes(pathFrom(folder, file)));
}
