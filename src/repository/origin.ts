// Which commit of which repository the files are, and where they differ from it.
import { join } from 'node:path';
import { remember } from '../base/data';
import type { Repository } from '../model/repository';
import { gitTopLevel, isFile, readText } from './disk';
import { type Forge, forgeOf } from './forge';
import { askGit, type GitRepository, ifGitWorks } from './git';
import { entriesOfCommit } from './git-entries';
import { resolveRevision } from './git-history';

export type FileState = 'committed' | 'edited' | 'uncommitted';

export interface Origin {
  readonly forge?: Forge;
  /** It is absent outside Git, and before the first commit. */
  readonly head?: {
    readonly commit: string;
    /** The tracked files that differ from the commit, and the new YAML and JSON files. */
    readonly differing: readonly string[];
    /** How a file, as waves read it, compares with the commit. */
    stateOf(file: string): FileState;
  };
}

/** The remote `origin`, or else the first one. */
function remoteOf(git: GitRepository): string | undefined {
  const lines = askGit(git, ['config', '--get-regexp', String.raw`^remote\..*\.url$`]);
  const line = lines.find((one) => one.startsWith('remote.origin.url ')) ?? lines[0];
  return line?.slice(line.indexOf(' ') + 1);
}

function headOf(git: GitRepository, { root, tree, files }: Repository): Origin['head'] {
  const commit = resolveRevision(git, 'HEAD');
  if (!commit) return undefined;
  const committed = new Set(entriesOfCommit(git, commit).map(({ path }) => path));
  const status = askGit(git, ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'], '\0');
  const read = new Set(files);
  // Each entry starts with two letters and a space.
  const differing = new Set(
    status.flatMap((entry) => (entry.startsWith('??') && !read.has(entry.slice(3)) ? [] : entry.slice(3))),
  );
  // Stdin and a YAML source that is compiled in memory take the place of what is on disk.
  const isAsOnDisk = (file: string): boolean =>
    isFile(join(root, file)) && readText(join(root, file)) === tree.read(file);
  const states = new Map<string, FileState>();
  return {
    commit,
    differing: [...differing],
    stateOf: (file) =>
      remember(states, file, () => {
        if (!committed.has(file)) return 'uncommitted';
        return !differing.has(file) && isAsOnDisk(file) ? 'committed' : 'edited';
      }),
  };
}

export function originOf(repository: Repository): Origin {
  const { root } = repository;
  if (gitTopLevel(root) !== root) return {};
  const git = { folder: root };
  const ask = (): Origin => {
    const remote = remoteOf(git);
    return { forge: remote === undefined ? undefined : forgeOf(remote), head: headOf(git, repository) };
  };
  return ifGitWorks(root, ask) ?? {};
}
