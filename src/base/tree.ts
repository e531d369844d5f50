import { posix } from 'node:path';
import { once, remember, sortedBy } from './data';
import { InputError } from './errors';

export interface Entry {
  readonly name: string;
  readonly directory: boolean;
  /** A symbolic link; `directory` describes what it points to. */
  readonly link?: boolean;
}

/** A file or folder that exists and cannot be read. It must never count as empty. */
export class UnreadablePath extends InputError {
  constructor(
    readonly path: string,
    readonly reason: string,
  ) {
    super(`cannot read ${path || 'this folder'}: ${reason}`);
  }
}

/**
 * Read-only files. Paths use `/` and are relative to the root, which is `''`. Nothing outside it can be reached.
 * `list` and `read` may throw an `UnreadablePath`.
 */
export interface Tree {
  /** Sorted by name; undefined if `directory` is none. */
  list(directory: string): readonly Entry[] | undefined;
  read(file: string): string | undefined;
  /** `path` with its symbolic links followed. */
  real(path: string): string;
}

/** Files by path. */
export type Files = ReadonlyMap<string, string | Uint8Array>;

/** The permissions of files that were copied, by path. Any other file gets the default ones. */
export type Modes = ReadonlyMap<string, number>;

export function joinPath(...parts: string[]): string {
  const path = posix.join('.', ...parts).replace(/\/$/, '');
  return path === '.' ? '' : path;
}

/** `joinPath` for a name that needs no cleaning. */
export function childPath(directory: string, name: string): string {
  return directory === '' ? name : `${directory}/${name}`;
}

export function parentPath(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function isWithin(path: string, directory: string): boolean {
  return directory === '' || path === directory || path.startsWith(`${directory}/`);
}

/** `path` as seen from a directory that it is within. */
export function pathFrom(directory: string, path: string): string {
  return directory === '' ? path : path.slice(directory.length + 1);
}

/** Whether a path from a user stays below the folder that it is joined to, on any system. */
export function staysInside(path: string): boolean {
  return path.split('/').every((part) => part !== '' && part !== '.' && part !== '..' && !/[\\\0]/.test(part));
}

export function hasFile(tree: Tree, directory: string, name: string): boolean {
  return tree.list(directory)?.some((entry) => entry.name === name && !entry.directory) ?? false;
}

/**
 * Everything below `directory`, parents first. It does not enter linked folders, or those that `keep` refuses.
 * With `onUnreadable` it goes on past a folder that cannot be read.
 */
export function walk(
  tree: Tree,
  directory: string,
  keep: (entry: Entry, path: string) => boolean = () => true,
  onUnreadable?: (error: UnreadablePath) => void,
): (Entry & { path: string })[] {
  const found: (Entry & { path: string })[] = [];
  const entriesOf = (folder: string): readonly Entry[] => {
    try {
      return tree.list(folder) ?? [];
    } catch (error) {
      if (!onUnreadable || !(error instanceof UnreadablePath) || folder === directory) throw error;
      onUnreadable(error);
      return [];
    }
  };
  const visit = (here: string): void => {
    for (const entry of entriesOf(here)) {
      const path = childPath(here, entry.name);
      if (!keep(entry, path)) continue;
      found.push({ name: entry.name, directory: entry.directory, link: entry.link, path });
      if (entry.directory && !entry.link) visit(path);
    }
  };
  visit(directory);
  return found;
}

export const EMPTY_TREE: Tree = { list: () => undefined, read: () => undefined, real: (path) => path };

/** `base` with `files` put in and `removed` taken out. */
export function overlay(
  base: Tree,
  files: Files,
  removed: ReadonlySet<string> = new Set(),
  decode: (bytes: Uint8Array, file: string) => string = (bytes) => Buffer.from(bytes).toString(),
): Tree {
  const added = once(() => {
    const folders = new Map<string, Map<string, Entry>>();
    for (const file of files.keys()) {
      for (let path = file; path !== ''; path = parentPath(path)) {
        const name = baseName(path);
        remember(folders, parentPath(path), () => new Map()).set(name, { name, directory: path !== file });
      }
    }
    return folders;
  });
  const listings = new Map<string, readonly Entry[] | undefined>();
  const list = (directory: string): readonly Entry[] | undefined =>
    remember(listings, directory, () => {
      const own = added().get(directory);
      const rest = base
        .list(directory)
        ?.filter(({ name }) => !own?.has(name) && !removed.has(childPath(directory, name)));
      return own || rest ? sortedBy([...(own?.values() ?? []), ...(rest ?? [])], (entry) => entry.name) : undefined;
    });
  return {
    list,
    read: (file) => {
      const content = files.get(file);
      if (content === undefined) return removed.has(file) ? undefined : base.read(file);
      return typeof content === 'string' ? content : decode(content, file);
    },
    real: (path) => (files.has(path) ? path : base.real(path)),
  };
}

export function subtree(tree: Tree, directory: string): Tree {
  if (directory === '') return tree;
  const inner = (path: string): string => joinPath(directory, path);
  return {
    list: (path) => (isWithin(inner(path), directory) ? tree.list(inner(path)) : undefined),
    read: (path) => (isWithin(tree.real(inner(path)), directory) ? tree.read(inner(path)) : undefined),
    real: (path) => pathFrom(directory, tree.real(inner(path))),
  };
}
