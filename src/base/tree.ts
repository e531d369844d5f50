import { posix } from 'node:path';
import { cached, once, remember, sortedBy } from './data';
import { InputError } from './errors';
import { misspellingFinder } from './misspelt-names';
import { nearest, quote } from './text';

export interface Entry {
  readonly name: string;
  readonly directory: boolean;
  /** Whether it is a symbolic link. If so, `directory` describes what it points to. */
  readonly link?: boolean;
}

/** A file or folder that exists but cannot be read. It must never be treated as empty. */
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
  /** The entries, sorted by name. Undefined if there is no such directory. */
  list(directory: string): readonly Entry[] | undefined;
  read(file: string): string | undefined;
  /** The content of a file as it is stored, for a file that may not be text. */
  bytes(file: string): Uint8Array | undefined;
  /** `path` with its symbolic links followed. */
  real(path: string): string;
}

/** Files by path. */
export type Files = ReadonlyMap<string, string | Uint8Array>;

/** The permissions of files that were copied, by path. Any other file gets the default ones. */
export type Modes = ReadonlyMap<string, number>;

/** A path that has an empty part, a `.` or a `..`. */
const NEEDS_NORMALIZING = /(^|\/)\.{0,2}(\/|$)/;

export function joinPath(...parts: string[]): string {
  if (parts.every((part) => part === '' || part.search(NEEDS_NORMALIZING) < 0))
    return parts.reduce((path, part) => (part === '' ? path : childPath(path, part)), '');
  const path = posix.join('.', ...parts).replace(/\/$/, '');
  return path === '.' ? '' : path;
}

/** A faster `joinPath` for a single name that does not need to be normalized. */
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
  return directory === '' || path === directory || (path[directory.length] === '/' && path.startsWith(directory));
}

/** Returns a function that says whether a path is in one of many directories, without trying each of them. */
export function withinAny(directories: readonly string[]): (path: string) => boolean {
  const all = new Set(directories);
  const test = (path: string): boolean => all.has(path) || (path !== '' && test(parentPath(path)));
  return all.size > 0 ? test : () => false;
}

/** `path` relative to `directory`, which must contain it. */
export function pathFrom(directory: string, path: string): string {
  return directory === '' ? path : path.slice(directory.length + 1);
}

/** Whether a path from a user stays below the folder that it is joined to, on any system. */
export function staysInside(path: string): boolean {
  if (/[\\\0]/.test(path)) return false;
  return path.split('/').every((part) => part !== '' && part !== '.' && part !== '..');
}

export function hasFile(tree: Tree, directory: string, name: string): boolean {
  return tree.list(directory)?.some((entry) => entry.name === name && !entry.directory) ?? false;
}

const entriesByName = cached((entries: readonly Entry[]) => new Map(entries.map((entry) => [entry.name, entry])));

/** What is at a path, as the listing of its folder shows it. Unlike `read`, this does not see a file that Git ignores. */
export function entryAt(tree: Tree, path: string): Entry | undefined {
  if (path === '') return { name: '', directory: true };
  const siblings = isWithin(path, '..') || !entryAt(tree, parentPath(path)) ? undefined : tree.list(parentPath(path));
  return siblings && entriesByName(siblings).get(baseName(path));
}

/**
 * Everything below `directory`, parents first. It does not enter linked folders, or folders for which `keep`
 * returns false. If `onUnreadable` is given, a subfolder that cannot be read is reported to it and skipped.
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
  const visit = (folder: string): void => {
    for (const entry of entriesOf(folder)) {
      const path = childPath(folder, entry.name);
      if (!keep(entry, path)) continue;
      found.push({ name: entry.name, directory: entry.directory, link: entry.link, path });
      if (entry.directory && !entry.link) visit(path);
    }
  };
  visit(directory);
  return found;
}

/** The same files, inside a folder. */
export function inFolder<Content>(folder: string, files: ReadonlyMap<string, Content>): Map<string, Content> {
  const placed = new Map<string, Content>();
  for (const [file, content] of files) placed.set(childPath(folder, file), content);
  return placed;
}

export const EMPTY_TREE: Tree = {
  list: () => undefined,
  read: () => undefined,
  bytes: () => undefined,
  real: (path) => path,
};

/** For each folder that contains one of the files at any depth, its entries by name. */
function entriesByFolder(files: Files): Map<string, Map<string, Entry>> {
  const folders = new Map<string, Map<string, Entry>>();
  for (const file of files.keys()) {
    for (let path = file; path !== ''; path = parentPath(path)) {
      const name = baseName(path);
      const entries = remember(folders, parentPath(path), () => new Map());
      // The folders above a known folder are known too.
      if (path !== file && entries.get(name)?.directory) break;
      entries.set(name, { name, directory: path !== file });
    }
  }
  return folders;
}

/** A view of `base` in which `files` are added or replaced, and the paths in `removed` do not exist. */
export function overlay(
  base: Tree,
  files: Files,
  removed: ReadonlySet<string> = new Set(),
  decode: (bytes: Uint8Array, file: string) => string = (bytes) => Buffer.from(bytes).toString(),
): Tree {
  const addedEntries = once(() => entriesByFolder(files));
  const list = (directory: string): readonly Entry[] | undefined => {
    const added = addedEntries().get(directory);
    const original = base.list(directory);
    if (!added && !original) return undefined;
    const kept = (original ?? []).filter(({ name }) => !added?.has(name) && !removed.has(childPath(directory, name)));
    const entries = added ? [...added.values(), ...kept] : kept;
    return sortedBy(entries, (entry) => entry.name);
  };
  const listings = new Map<string, readonly Entry[] | undefined>();
  return {
    list: (directory) => remember(listings, directory, () => list(directory)),
    read: (file) => {
      const content = files.get(file);
      if (content === undefined) return removed.has(file) ? undefined : base.read(file);
      return typeof content === 'string' ? content : decode(content, file);
    },
    bytes: (file) => {
      const content = files.get(file);
      if (content === undefined) return removed.has(file) ? undefined : base.bytes(file);
      return typeof content === 'string' ? Buffer.from(content) : content;
    },
    real: (path) => (files.has(path) ? path : base.real(path)),
  };
}

/** The part of `tree` below `directory`, as a tree with that directory as its root. */
export function subtree(tree: Tree, directory: string): Tree {
  if (directory === '') return tree;
  const fullPath = (path: string): string => joinPath(directory, path);
  const isInside = (path: string): boolean => isWithin(tree.real(fullPath(path)), directory);
  return {
    list: (path) => (isWithin(fullPath(path), directory) ? tree.list(fullPath(path)) : undefined),
    read: (path) => (isInside(path) ? tree.read(fullPath(path)) : undefined),
    bytes: (path) => (isInside(path) ? tree.bytes(fullPath(path)) : undefined),
    real: (path) => (isInside(path) ? pathFrom(directory, tree.real(fullPath(path))) : '..'),
  };
}

const misspellingsAmong = cached((entries: readonly Entry[]) =>
  misspellingFinder(
    entries.map(({ name }) => name),
    4,
  ),
);

/** `did you mean "x"? ` for a path that does not exist, if its folder has an entry with a similar name. */
export function similarEntry(tree: Tree, path: string): string {
  const name = baseName(path);
  const siblings = isWithin(path, '..') ? undefined : tree.list(parentPath(path));
  // The neighbours of a path are often the same thing for other environments, which must not be suggested.
  const candidates = siblings ? misspellingsAmong(siblings)(name) : [];
  const meant = nearest(name, candidates);
  return meant === undefined ? '' : `did you mean ${quote(meant)} in place of ${quote(name)}? `;
}
