import { sorted, unique } from '../base/data';
import { isWithin, type Tree } from '../base/tree';
import type { Snapshot } from './git-snapshot';
import { listedTree } from './git-tree';

/** A submodule whose files could not be fully compared. */
export interface SubmoduleGap {
  readonly path: string;
  /** `unread`: one of its two commits is not available locally. `out-of-sync`: another commit is checked out. */
  readonly reason: 'unread' | 'out-of-sync';
  /** How the commit that the parent repository records has changed. */
  readonly change: 'added' | 'removed' | 'moved' | 'none';
}

export interface SnapshotPair {
  readonly before: Tree;
  readonly after: Tree;
  /** The only files that can differ. */
  readonly candidates: readonly string[];
  readonly gaps: readonly SubmoduleGap[];
}

function gapsBetween(before: Snapshot, after: Snapshot): SubmoduleGap[] {
  const paths = sorted(unique([...before.submodules.keys(), ...after.submodules.keys()]));
  return paths.flatMap((path): SubmoduleGap[] => {
    const old = before.submodules.get(path);
    const now = after.submodules.get(path);
    const isUnread = old?.isRead === false || now?.isRead === false;
    if (!isUnread && !now?.isOutOfSync) return [];
    const reason = isUnread ? 'unread' : 'out-of-sync';
    if (!old || !now) return [{ path, reason, change: old ? 'removed' : 'added' }];
    return [{ path, reason, change: old.commit === now.commit ? 'none' : 'moved' }];
  });
}

/** `snapshot` without the files in some folders. */
function withoutFolders(snapshot: Snapshot, folders: readonly string[]): Snapshot {
  if (folders.length === 0) return snapshot;
  const isKept = (path: string): boolean => !folders.some((folder) => isWithin(path, folder));
  return { ...snapshot, files: new Map([...snapshot.files].filter(([path]) => isKept(path))) };
}

/** The tree of `snapshot`, in which the folders in `unread` exist but are empty. */
function treeOf(snapshot: Snapshot, unread: readonly string[]): Tree {
  const paths = [...snapshot.files.keys()];
  const emptied = unread.filter((folder) => paths.some((path) => isWithin(path, folder)));
  const isBelowUnread = (path: string): boolean => unread.some((folder) => path !== folder && isWithin(path, folder));
  const submodules = [...snapshot.submodules.keys()].filter((path) => !isBelowUnread(path));
  return listedTree(withoutFolders(snapshot, unread).files, [...submodules, ...emptied]);
}

/** Two trees to compare. A submodule that one side cannot read is empty on both, so that it shows no false change. */
export function pairSnapshots(before: Snapshot, workTree: Snapshot): SnapshotPair {
  // Git leaves the folder of a removed submodule on disk.
  const leftovers = workTree.untrackedRepositories.filter((path) => before.submodules.has(path));
  const after = withoutFolders(workTree, leftovers);
  const gaps = gapsBetween(before, after);
  const unread = gaps.filter(({ reason }) => reason === 'unread').map(({ path }) => path);
  const untracked = after.untrackedRepositories.filter((folder) => !leftovers.includes(folder));
  const mayDiffer = (path: string): boolean => {
    if (untracked.some((folder) => isWithin(path, folder))) return false;
    const id = before.files.get(path)?.id;
    return id === undefined || id !== after.files.get(path)?.id;
  };
  return {
    before: treeOf(before, unread),
    after: treeOf(after, unread),
    candidates: unique([...before.files.keys(), ...after.files.keys()]).filter(mayDiffer),
    gaps,
  };
}
