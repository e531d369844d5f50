import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { cached, remember, sortedBy } from '../base/data';
import { InputError } from '../base/errors';
import { LIMITS } from '../base/limits';
import { baseName, childPath, type Entry, parentPath, type Tree, UnreadablePath } from '../base/tree';
import { decodeText } from './decode';

const REASONS: Record<string, string> = {
  ENOENT: 'it does not exist',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of its path is not a folder',
  ENOSPC: 'the disk is full',
  EROFS: 'the file system is read-only',
};

/** An error of the file system, in words. */
export function reasonOf(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return REASONS[code] ?? message;
}

export function textOf(bytes: Uint8Array, name: string): string {
  if (bytes.length > LIMITS.fileBytes) throw tooLarge(name);
  return decodeText(bytes);
}

/** A file that is past the limit on size. */
export class TooLarge extends InputError {}

export function tooLarge(name: string): InputError {
  return new TooLarge(`${name} is larger than the limit of ${LIMITS.fileBytes / 1024 / 1024} MiB for one file`);
}

/** Reads a file, or a descriptor such as 0 for stdin. `name` is for messages. */
export function readText(file: string | number, name = String(file)): string {
  try {
    if (typeof file === 'string' && statSync(file).size > LIMITS.fileBytes) throw tooLarge(name);
    return textOf(readFileSync(file), name);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`cannot read ${name}: ${reasonOf(error)}`);
  }
}

/** `path` as seen from `root`, with `/`. */
export function relativePath(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, '/');
}

export function isOutside(relativeToRoot: string): boolean {
  return relativeToRoot === '..' || relativeToRoot.startsWith('../') || isAbsolute(relativeToRoot);
}

/** An absolute path with its links followed, as far as it exists. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), relative(dirname(path), path));
}

/** `start` and the folders above it, nearest first. */
export function* upwards(start: string): Generator<string> {
  for (let folder = start, last = ''; folder !== last; [last, folder] = [folder, dirname(folder)]) yield folder;
}

export function gitTopLevel(start: string): string | undefined {
  return [...upwards(start)].find((folder) => existsSync(join(folder, '.git')));
}

const NONE: readonly Entry[] = [];
const folderNames = cached(
  (entries: readonly Entry[]) => new Set(entries.filter(({ directory }) => directory).map(({ name }) => name)),
);

/** What `read` gives, or undefined if `path` does not exist. */
function ifPresent<T>(path: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { code = '' } = error as NodeJS.ErrnoException;
    if (['EACCES', 'EPERM', 'EIO'].includes(code)) throw new UnreadablePath(path, reasonOf(error));
    if (/^(ENOENT|ENOTDIR|ELOOP|ENAMETOOLONG|ERR_INVALID_ARG_VALUE)$/.test(code)) return undefined;
    throw error;
  }
}

/**
 * The files under `root`, which is a real path. A link that leads outside it, or nowhere, is not there:
 * `onBrokenLink` hears of each when its folder is listed.
 */
export function diskTree(root: string, onBrokenLink?: (path: string) => void): Tree {
  const listings = new Map<string, readonly Entry[] | undefined>();
  const folders = new Map<string, string>([['', '']]);
  const followed = (path: string): string => relativePath(root, realPath(join(root, path)));
  const real = (path: string): string => {
    const slash = path.lastIndexOf('/');
    const [parent, name] = [path.slice(0, Math.max(0, slash)), path.slice(slash + 1)];
    if (path === '' || name === '..') return followed(path);
    const folder = remember(folders, parent, () => real(parent));
    return links.has(childPath(folder, name)) || !listings.has(folder) ? followed(path) : childPath(folder, name);
  };
  const links = new Set<string>();
  const entryOf = (folder: string, item: Dirent): Entry[] => {
    if (!item.isSymbolicLink())
      return item.name !== '.git' && (item.isFile() || item.isDirectory())
        ? [{ name: item.name, directory: item.isDirectory() }]
        : [];
    const path = childPath(folder, item.name);
    links.add(path);
    if (!existsSync(join(root, path)) || isOutside(followed(path))) {
      onBrokenLink?.(path);
      return [];
    }
    const target = statSync(join(root, path));
    return target.isFile() || target.isDirectory()
      ? [{ name: item.name, directory: target.isDirectory(), link: true }]
      : [];
  };
  const list = (directory: string): readonly Entry[] | undefined => {
    // Most folders that manifests name are in other repositories, and the parent's listing says so for free.
    if (
      directory !== '' &&
      !listings.has(directory) &&
      !folderNames(list(parentPath(directory)) ?? NONE).has(baseName(directory))
    )
      return undefined;
    const folder = remember(folders, directory, () => real(directory));
    return remember(listings, folder, () => {
      if (isOutside(folder)) return undefined;
      const items = ifPresent(folder, () => readdirSync(join(root, folder), { withFileTypes: true }));
      const entries = items?.flatMap((item) => entryOf(folder, item));
      return entries && sortedBy(entries, (entry) => entry.name);
    });
  };
  const read = (file: string): string | undefined => {
    const path = real(file);
    if (isOutside(path)) return undefined;
    return ifPresent(file, () => {
      const stat = statSync(join(root, path), { throwIfNoEntry: false });
      if (!stat?.isFile()) return undefined;
      if (stat.size > LIMITS.fileBytes) throw tooLarge(file);
      return textOf(readFileSync(join(root, path)), file);
    });
  };
  return { list, read, real };
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
