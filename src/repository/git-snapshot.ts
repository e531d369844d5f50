import { lstatSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { childPath, type Tree, walk } from '../base/tree';
import { diskTree, readBytes } from './disk';
import { askGit, type GitRepository } from './git';
import { blobReader } from './git-blobs';
import { entriesOfCommit, entriesOfIndex, type GitEntry } from './git-entries';
import { resolveRevision } from './git-history';
import { checkedOutSubmodule, findSubmodule } from './git-submodules';
import type { ListedFile } from './git-tree';

export interface Submodule {
  /** The commit that the parent repository records for it. */
  readonly commit: string;
  /** Whether its files are in the snapshot. */
  readonly isRead: boolean;
  /** True if another commit is checked out. The files in the snapshot are still those of `commit`. */
  readonly isOutOfSync?: boolean;
}

/** What a controller would get from a full clone: the files of a repository and of its submodules, by path. */
export interface Snapshot {
  readonly files: Map<string, ListedFile>;
  readonly submodules: Map<string, Submodule>;
  /** Other repositories in the work tree, which Git does not track. */
  readonly untrackedRepositories: string[];
  /** True if some of the files are not on disk, as in a sparse checkout or with a submodule that is not up to date. */
  differsFromDisk: boolean;
}

const emptySnapshot = (): Snapshot => ({
  files: new Map(),
  submodules: new Map(),
  untrackedRepositories: [],
  differsFromDisk: false,
});

const submodulesIn = (entries: readonly GitEntry[]): GitEntry[] => entries.filter(({ isSubmodule }) => isSubmodule);
const gitmodulesIn = (entries: readonly GitEntry[]): string | undefined =>
  entries.find(({ path }) => path === '.gitmodules')?.id;

function addBlobs(snapshot: Snapshot, repository: GitRepository, entries: readonly GitEntry[], prefix: string): void {
  const blobs = entries
    .filter(({ isSubmodule }) => !isSubmodule)
    .map(({ path, id, isLink }) => ({ path: childPath(prefix, path), id, isLink }));
  const read = blobReader(repository, blobs);
  for (const blob of blobs) snapshot.files.set(blob.path, { id: blob.id, isLink: blob.isLink, read: () => read(blob) });
}

function addCommit(snapshot: Snapshot, repository: GitRepository, commit: string, prefix: string): void {
  const entries = entriesOfCommit(repository, commit);
  addBlobs(snapshot, repository, entries, prefix);
  for (const entry of submodulesIn(entries)) {
    const path = childPath(prefix, entry.path);
    const submodule = findSubmodule(repository, entry, gitmodulesIn(entries));
    snapshot.submodules.set(path, { commit: entry.id, isRead: submodule !== undefined });
    if (submodule) addCommit(snapshot, submodule, entry.id, path);
  }
}

/** Returns undefined if there is no file or link at that path. */
function fileOnDisk(absolute: string, name: string): ListedFile | undefined {
  try {
    const stats = lstatSync(absolute);
    if (stats.isSymbolicLink()) return { isLink: true, read: () => readlinkSync(absolute, 'buffer') };
    return stats.isFile() ? { isLink: false, read: () => readBytes(absolute, name) } : undefined;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

function addTree(snapshot: Snapshot, tree: Tree, prefix: string): void {
  const entries = walk(tree, '', ({ name }) => name !== 'node_modules');
  for (const { path, directory, link } of entries) {
    if (directory && !link) continue;
    // The target of a link is relative to the link's own folder.
    const target = (): Uint8Array => Buffer.from('../'.repeat(path.split('/').length - 1) + tree.real(path));
    const read = link ? target : (): Uint8Array => tree.bytes(path) ?? new Uint8Array();
    snapshot.files.set(childPath(prefix, path), { isLink: link === true, read });
  }
}

/** Applies the files that were added, edited or deleted on disk. */
function addEdits(snapshot: Snapshot, repository: GitRepository, prefix: string): void {
  const edited = askGit(repository, ['diff-files', '--name-only', '--ignore-submodules', '-z'], '\0');
  const untracked = askGit(repository, ['ls-files', '--others', '--exclude-standard', '-z'], '\0');
  for (const name of [...edited, ...untracked]) {
    const path = childPath(prefix, name.replace(/\/$/, ''));
    const absolute = join(repository.folder, name);
    const file = fileOnDisk(absolute, path);
    if (file) snapshot.files.set(path, file);
    else snapshot.files.delete(path);
    // Git lists an untracked repository as one folder, with a slash at the end.
    if (name.endsWith('/')) {
      snapshot.untrackedRepositories.push(path);
      addTree(snapshot, diskTree(absolute), path);
    }
  }
}

function addWorkTree(snapshot: Snapshot, repository: GitRepository, prefix: string): void {
  const entries = entriesOfIndex(repository);
  if (entries.some(({ isSkipped }) => isSkipped)) snapshot.differsFromDisk = true;
  addBlobs(snapshot, repository, entries, prefix);
  addEdits(snapshot, repository, prefix);
  for (const entry of submodulesIn(entries)) {
    const path = childPath(prefix, entry.path);
    const checkedOut = checkedOutSubmodule(repository, entry.path);
    if (checkedOut && resolveRevision(checkedOut, 'HEAD') === entry.id) {
      snapshot.submodules.set(path, { commit: entry.id, isRead: true });
      addWorkTree(snapshot, checkedOut, path);
      continue;
    }
    const submodule = findSubmodule(repository, entry, gitmodulesIn(entries));
    snapshot.differsFromDisk = true;
    snapshot.submodules.set(path, {
      commit: entry.id,
      isRead: submodule !== undefined,
      isOutOfSync: checkedOut !== undefined,
    });
    if (submodule) addCommit(snapshot, submodule, entry.id, path);
  }
}

export function snapshotOfCommit(repository: GitRepository, commit: string): Snapshot {
  const snapshot = emptySnapshot();
  addCommit(snapshot, repository, commit, '');
  return snapshot;
}

/** The index, with the edits on disk. What is not checked out is read from Git's objects. */
export function snapshotOfWorkTree(repository: GitRepository): Snapshot {
  const snapshot = emptySnapshot();
  addWorkTree(snapshot, repository, '');
  return snapshot;
}

/**
 * `base`, with each file that the work tree has unchanged read from disk. Git may convert a file when it checks it out,
 * as it does with line ends, and that must not look like an edit.
 */
export function withUnchangedFromDisk(base: Snapshot, workTree: Snapshot, root: string): Snapshot {
  const fromDisk = (path: string, file: ListedFile): ListedFile =>
    !file.isLink && workTree.files.get(path)?.id === file.id
      ? { ...file, read: () => readBytes(join(root, path), path) }
      : file;
  return { ...base, files: new Map([...base.files].map(([path, file]) => [path, fromDisk(path, file)])) };
}

/** The snapshot of a folder that is not a Git checkout. */
export function snapshotOfTree(tree: Tree): Snapshot {
  const snapshot = emptySnapshot();
  addTree(snapshot, tree, '');
  return snapshot;
}
