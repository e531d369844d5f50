import { sorted, unique } from '../base/data';
import { isWithin, type Tree } from '../base/tree';
import type { Snapshot } from './git-snapshot';
import { listedTree } from './git-tree';

/** A submodule that could not be compared as it is. */
export interface SubmoduleGap {
  readonly path: string;
  /** `unread`: one of its two commits is not on this machine. `out-of-sync`: another commit is checked out. */
  readonly reason: 'unread' | 'out-of-sync';
  /** What happens to the commit that its parent records. */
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
  return sorted(unique([...before.submodules.keys(), ...after.submodules.keys()])).flatMap((path): SubmoduleGap[] => {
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
function without(snapshot: Snapshot, folders: readonly string[]): Snapshot {
  if (folders.length === 0) return snapshot;
  const isKept = (path: string): boolean => !folders.some((folder) => isWithin(path, folder));
  return { ...snapshot, files: new Map([...snapshot.files].filter(([path]) => isKept(path))) };
}

/** The tree of `snapshot`, in which the folders in `unread` are there but empty. */
function treeOf(snapshot: Snapshot, unread: readonly string[]): Tree {
  const paths = [...snapshot.files.keys()];
  const emptied = unread.filter((folder) => paths.some((path) => isWithin(path, folder)));
  const submodules = [...snapshot.submodules.keys()].filter(
    (path) => !unread.some((folder) => path !== folder && isWithin(path, folder)),
  );
  return listedTree(without(snapshot, unread).files, [...submodules, ...emptied]);
}

/** Two trees to compare. A submodule that one side cannot read is empty on both, so that it shows no false change. */
export function pairSnapshots(before: Snapshot, workTree: Snapshot): SnapshotPair {
  // Git leaves the folder of a removed submodule on disk.
  const leftovers = workTree.untrackedRepositories.filter((path) => before.submodules.has(path));
  const after = without(workTree, leftovers);
  const gaps = gapsBetween(before, after);
  const unread = gaps.filter(({ reason }) => reason === 'unread').map(({ path }) => path);
  const mayDiffer = (path: string): boolean => {
    if (after.untrackedRepositories.some((folder) => isWithin(path, folder) && !leftovers.includes(folder)))
      return false;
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
