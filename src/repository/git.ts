import { spawnSync } from 'node:child_process';
import { maskCredentials, removeCredentials } from '../base/credentials';
import { InputError } from '../base/errors';
import { environmentForOtherRepository } from '../base/git-environment';
import { gitTopLevel } from './disk';

/** A repository to run Git in. */
export interface GitRepository {
  /** Its work tree, or its Git directory if `hasNoWorkTree`. */
  readonly folder: string;
  readonly hasNoWorkTree?: boolean;
}

/** A Git command failed. The message contains Git's own reason. */
export class GitError extends InputError {}

function environmentFor({ hasNoWorkTree, folder }: GitRepository): NodeJS.ProcessEnv {
  const isOtherRepository = hasNoWorkTree || gitTopLevel(folder) !== gitTopLevel(process.cwd());
  return {
    ...(isOtherRepository ? environmentForOtherRepository() : process.env),
    ...(hasNoWorkTree && { GIT_DIR: folder, GIT_WORK_TREE: folder }),
    GIT_NO_LAZY_FETCH: '1',
    GIT_OPTIONAL_LOCKS: '0',
  };
}

/**
 * Runs a read-only Git command and returns its output. It never fetches, not even in a partial clone.
 * Returns undefined if Git answers "no" or "none", which is exit code 1 without a message. Any other failure throws.
 */
export function runGit(repository: GitRepository, args: readonly string[], input?: string): Buffer | undefined {
  const { status, signal, stdout, stderr, error } = spawnSync('git', ['-c', 'protocol.allow=never', ...args], {
    cwd: repository.folder,
    env: environmentFor(repository),
    input,
    maxBuffer: 2 ** 31 - 1,
  });
  if (status === 0) return stdout;
  if (error && !stderr?.length) {
    const isAbsent = (error as NodeJS.ErrnoException).code === 'ENOENT';
    const cause = isAbsent ? 'it is not on PATH. Install Git' : error.message;
    throw new GitError(`cannot run git: ${cause}`);
  }
  const reason = stderr
    .toString()
    .replace(/^warning: .*$/gm, '')
    .replace(/\s+/g, ' ')
    .trim();
  if (status === 1 && reason === '') return undefined;
  const ending = signal ? `it was stopped by ${signal}` : `its exit code is ${status}`;
  throw new GitError(`git ${args[0]} failed: ${maskCredentials(reason) || ending}`);
}

/** The lines that a Git command prints. Throws a `GitError` if it fails. */
export function askGit(repository: GitRepository, args: readonly string[], separator = '\n'): string[] {
  return runGit(repository, args)?.toString().split(separator).filter(Boolean) ?? [];
}

const reportedRoots = new Set<string>();

/** For commands that can work without Git: if Git fails, prints the reason on stderr once, and returns undefined. */
export function ifGitWorks<T>(root: string, ask: () => T): T | undefined {
  try {
    return ask();
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (!reportedRoots.has(root))
      console.error(
        `waves: ${error.message}\nwaves: continuing without Git. Its remotes are not known, and tracked files that .gitignore matches are left out.`,
      );
    reportedRoots.add(root);
    return undefined;
  }
}

/** `askGit` for commands that can work without Git. A failure is reported on stderr, and returns no lines. */
export function gitLines(root: string, args: readonly string[], separator = '\n'): string[] {
  return ifGitWorks(root, () => askGit({ folder: root }, args, separator)) ?? [];
}

export function remotesOf(root: string): string[] {
  const lines = gitLines(root, ['config', '--get-regexp', String.raw`^remote\..*\.url$`]);
  // `git config` prints nothing for a repository that Git will not open. This second command reports the reason.
  if (lines.length === 0) gitLines(root, ['rev-parse', '--git-dir']);
  return lines.map((line) => line.slice(line.indexOf(' ') + 1));
}

/** Returns the same key for the HTTPS, SSH and scp-like forms of a repository's URL. */
export function repositoryKey(url: string): string {
  const hostAndPath = removeCredentials(url)
    .trim()
    .toLowerCase()
    .replace(/^[a-z+]+:\/\//, '')
    .replace(/^[^/]*@/, '');
  const withoutPort = hostAndPath.replace(/^([^/:]+):(\d+\/)?\/?/, '$1/');
  return withoutPort.replace(/(\.git)?\/*$/, '');
}
