import {
  closeSync,
  type Dirent,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { cached, remember, sortedBy } from '../base/data';
import { decodeText } from '../base/decode';
import { InputError } from '../base/errors';
import { LIMITS } from '../base/limits';
import { baseName, childPath, type Entry, parentPath, type Tree, UnreadablePath } from '../base/tree';

const REASONS: Record<string, string> = {
  ENOENT: 'it does not exist',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of its path is not a folder',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'it would be larger than the limit for a file',
  EROFS: 'the file system is read-only',
};

/** Describes an error of the file system in plain words. */
export function reasonOf(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return REASONS[code] ?? message;
}

/** Decodes the content of a file, and enforces the size limit. `name` is used in the error message. */
export function textOf(bytes: Uint8Array, name: string): string {
  if (bytes.length > LIMITS.fileBytes) throw tooLarge(name);
  return decodeText(bytes);
}

/** The error for a file that is larger than the size limit. */
export class TooLarge extends InputError {}

export function tooLarge(name: string): InputError {
  return new TooLarge(`${name} is larger than the limit of ${LIMITS.fileBytes / 1024 / 1024} MiB for one file`);
}

/** Reads a file, or a descriptor such as 0 for stdin. `name` is used in error messages. */
export function readText(file: string | number, name = String(file)): string {
  return textOf(readBytes(file, name), name);
}

export function readBytes(file: string | number, name: string): Uint8Array {
  try {
    if (typeof file === 'string' && statSync(file).size > LIMITS.fileBytes) throw tooLarge(name);
    return readFileSync(file);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`cannot read ${name}: ${reasonOf(error)}`);
  }
}

/** `path` relative to `root`, with `/` as the separator. */
export function relativePath(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, '/');
}

export function isOutside(relativeToRoot: string): boolean {
  return relativeToRoot === '..' || relativeToRoot.startsWith('../') || isAbsolute(relativeToRoot);
}

export function isInGitFolder(path: string): boolean {
  return /(^|\/)\.git(\/|$)/i.test(path);
}

/** Git's own folder is not part of any commit, and its settings may have the token that the checkout was made with. */
export function isOutOfReach(relativeToRoot: string): boolean {
  return isOutside(relativeToRoot) || isInGitFolder(relativeToRoot);
}

/** Resolves the symbolic links in an absolute path. The part of the path that does not exist is kept as it is. */
export function realPath(path: string): string {
  try {
    if (existsSync(path)) return realpathSync(path);
  } catch (error) {
    // A synth that is running may have just moved its output aside.
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  }
  const parent = dirname(path);
  if (parent === path) return path;
  return join(realPath(parent), relative(parent, path));
}

/** `start` and the folders above it, nearest first. */
export function* upwards(start: string): Generator<string> {
  let folder = start;
  let previous = '';
  while (folder !== previous) {
    yield folder;
    previous = folder;
    folder = dirname(folder);
  }
}

/** The nearest folder at or above `start` that contains `.git`. */
export function gitTopLevel(start: string): string | undefined {
  return [...upwards(start)].find((folder) => existsSync(join(folder, '.git')));
}

const NO_ENTRIES: readonly Entry[] = [];
const folderNames = cached(
  (entries: readonly Entry[]) => new Set(entries.filter(({ directory }) => directory).map(({ name }) => name)),
);

const plainFileNames = cached(
  (entries: readonly Entry[]) =>
    new Set(entries.filter(({ directory, link }) => !directory && !link).map(({ name }) => name)),
);

const SMALL_FILE = Buffer.allocUnsafe(64 * 1024);

/**
 * Reads a file without first asking for its size, which is twice as fast. The result is undefined if the file is large,
 * and is overwritten by the next call.
 */
function readSmallFile(path: string): Uint8Array | undefined {
  const descriptor = openSync(path, 'r');
  try {
    let length = 0;
    while (length < SMALL_FILE.length) {
      const count = readSync(descriptor, SMALL_FILE, length, SMALL_FILE.length - length, null);
      if (count === 0) return SMALL_FILE.subarray(0, length);
      length += count;
    }
    return undefined;
  } finally {
    closeSync(descriptor);
  }
}

const UNREADABLE_CODES = ['EACCES', 'EPERM', 'EIO'];
const NOT_FOUND_CODES = ['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE'];

/** The result of `read`, or undefined if `path` does not exist. */
function ifPresent<T>(path: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const { code = '' } = error as NodeJS.ErrnoException;
    if (UNREADABLE_CODES.includes(code)) throw new UnreadablePath(path, reasonOf(error));
    if (NOT_FOUND_CODES.includes(code)) return undefined;
    throw error;
  }
}

/** False for sockets, pipes and devices. */
const isFileOrFolder = (item: Dirent | Stats): boolean => item.isFile() || item.isDirectory();

/**
 * The files under `root`, which must be a path without links. A link whose target is outside `root` or does not exist
 * is left out. `onBrokenLink` is called for each such link when its folder is listed.
 */
export function diskTree(root: string, onBrokenLink?: (path: string) => void): Tree {
  const listings = new Map<string, readonly Entry[] | undefined>();
  const realFolders = new Map<string, string>([['', '']]);
  const links = new Set<string>();
  const resolveOnDisk = (path: string): string => relativePath(root, realPath(join(root, path)));
  const real = (path: string): string => {
    const slash = path.lastIndexOf('/');
    const parent = path.slice(0, Math.max(0, slash));
    const name = path.slice(slash + 1);
    if (path === '' || name === '..') return resolveOnDisk(path);
    const folder = remember(realFolders, parent, () => real(parent));
    const child = childPath(folder, name);
    // Once a folder has been listed, its links are known, so other entries need no system call.
    const mayBeLink = links.has(child) || !listings.has(folder);
    return mayBeLink ? resolveOnDisk(path) : child;
  };
  const entryOf = (folder: string, item: Dirent): Entry[] => {
    if (!item.isSymbolicLink()) {
      if (item.name === '.git' || !isFileOrFolder(item)) return [];
      return [{ name: item.name, directory: item.isDirectory() }];
    }
    const path = childPath(folder, item.name);
    links.add(path);
    if (!existsSync(join(root, path)) || isOutOfReach(resolveOnDisk(path))) {
      onBrokenLink?.(path);
      return [];
    }
    const target = statSync(join(root, path));
    if (!isFileOrFolder(target)) return [];
    return [{ name: item.name, directory: target.isDirectory(), link: true }];
  };
  const list = (directory: string): readonly Entry[] | undefined => {
    // Most folders that manifests name are in other repositories. The parent's listing shows that without a system call.
    if (directory !== '' && !listings.has(directory)) {
      const siblings = folderNames(list(parentPath(directory)) ?? NO_ENTRIES);
      if (!siblings.has(baseName(directory))) return undefined;
    }
    const folder = remember(realFolders, directory, () => real(directory));
    return remember(listings, folder, () => {
      if (isOutOfReach(folder)) return undefined;
      const items = ifPresent(folder, () => readdirSync(join(root, folder), { withFileTypes: true }));
      const entries = items?.flatMap((item) => entryOf(folder, item));
      return entries && sortedBy(entries, (entry) => entry.name);
    });
  };
  const bytes = (file: string): Uint8Array | undefined => {
    const path = real(file);
    if (isOutOfReach(path)) return undefined;
    return ifPresent(file, () => {
      const stat = statSync(join(root, path), { throwIfNoEntry: false });
      if (!stat?.isFile()) return undefined;
      if (stat.size > LIMITS.fileBytes) throw tooLarge(file);
      return readFileSync(join(root, path));
    });
  };
  /** Whether the listing of its folder has shown that a path is a file, and no link, pipe or device. */
  const isListedFile = (path: string): boolean => {
    const listing = listings.get(parentPath(path));
    return listing !== undefined && plainFileNames(listing).has(baseName(path));
  };
  const read = (file: string): string | undefined => {
    const small = isListedFile(file) ? ifPresent(file, () => readSmallFile(`${root}/${file}`)) : undefined;
    const content = small ?? bytes(file);
    return content && decodeText(content);
  };
  return { list, read, bytes, real };
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
