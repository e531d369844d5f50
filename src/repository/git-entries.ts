import { askGit, type GitRepository } from './git';

/** A file, link or submodule in a commit or in the index. */
export interface GitEntry {
  readonly path: string;
  readonly id: string;
  readonly isLink: boolean;
  readonly isSubmodule: boolean;
}

export interface IndexEntry extends GitEntry {
  /** True if a sparse checkout leaves it out of the work tree. */
  readonly isSkipped: boolean;
}

const LINK_MODE = '120000';
const SUBMODULE_MODE = '160000';

/** Runs a Git command whose lines consist of fields separated by spaces, then a tab, and then a path. */
function listing(repository: GitRepository, args: readonly string[]): { fields: string[]; path: string }[] {
  return askGit(repository, args, '\0').map((line) => {
    const tab = line.indexOf('\t');
    return { fields: line.slice(0, tab).split(' '), path: line.slice(tab + 1) };
  });
}

function entryOf(path: string, mode: string, id: string): GitEntry {
  return { path, id, isLink: mode === LINK_MODE, isSubmodule: mode === SUBMODULE_MODE };
}

export function entriesOfCommit(repository: GitRepository, commit: string): GitEntry[] {
  const lines = listing(repository, ['ls-tree', '-r', '-z', commit]);
  return lines.map(({ fields: [mode, , id], path }) => entryOf(path, mode, id));
}

export function entriesOfIndex(repository: GitRepository): IndexEntry[] {
  const lines = listing(repository, ['ls-files', '--stage', '-t', '-z']);
  return lines.map(({ fields: [tag, mode, id], path }) => ({ ...entryOf(path, mode, id), isSkipped: tag === 'S' }));
}
