import { resolve } from 'node:path';
import ignore from 'ignore';
import type { Inventory } from '../core/inventory';
import { diskTree, gitTopLevel, isOutside, readText, realPath, relativePath } from './disk';
import { readInventory } from './inventory';
import type { RepositoryOptions } from './repository';
import { type Configuration, findSettingsFile, readConfiguration } from './settings';

/** Where a command runs, and the flags that all commands share. Paths are relative to `cwd`. */
export interface Invocation {
  /** @default the current folder */
  readonly cwd?: string;
  /** A file that lists the clusters. */
  readonly inventory?: string;
  /** Local copies of the repositories that manifests name, by URL. */
  readonly repos?: Readonly<Record<string, string>>;
}

export function workingFolder({ cwd = '.' }: Invocation): string {
  return realPath(resolve(cwd));
}

/** The Git top level, else the folder itself. */
export function rootOf(folder: string): string {
  return gitTopLevel(folder) ?? folder;
}

function configurationFor(folder: string): Configuration {
  const file = findSettingsFile(folder);
  const name = file && relativePath(folder, file);
  return file && name ? readConfiguration(file, name, readText(file, name)) : { settings: {}, folder };
}

function inventoryOf(invocation: Invocation, { settings, folder }: Configuration): Inventory | undefined {
  const cwd = workingFolder(invocation);
  const path =
    invocation.inventory === undefined
      ? settings.inventory && resolve(folder, settings.inventory)
      : resolve(cwd, invocation.inventory);
  const name = invocation.inventory ?? (path && relativePath(cwd, path));
  return path && name ? readInventory(name, readText(path, `the inventory ${name}`)) : undefined;
}

function ignoredBy({ settings, folder }: Configuration, root: string): RepositoryOptions['ignores'] {
  if (!settings.ignore) return undefined;
  const patterns = ignore({ ignorecase: false }).add(settings.ignore);
  return (path) => {
    const inner = relativePath(folder, resolve(root, path));
    return inner !== '' && !isOutside(inner) && patterns.ignores(path.endsWith('/') ? `${inner}/` : inner);
  };
}

/** The files under `root` as they are on disk, with the flags and waves.yaml applied. */
export function checkoutOptions(invocation: Invocation, root: string): RepositoryOptions {
  const configuration = configurationFor(workingFolder(invocation));
  return {
    root,
    tree: diskTree(root),
    configuration,
    paths: [''],
    inventory: inventoryOf(invocation, configuration),
    ignores: ignoredBy(configuration, root),
  };
}
