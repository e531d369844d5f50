import { spawnSync } from 'node:child_process';
import { maskCredentials, removeCredentials } from '../base/credentials';
import { InputError } from '../base/errors';
import { gitTopLevel } from './disk';

/** A repository to run Git in. */
export interface GitRepository {
  /** Its work tree, or its Git directory if `hasNoWorkTree`. */
  readonly folder: string;
  readonly hasNoWorkTree?: boolean;
}

/** Git could not answer. The message holds Git's own reason. */
export class GitError extends InputError {}

/** Git sets these for a hook, and they name the outer repository. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY)$/;

function environmentFor({ hasNoWorkTree, folder }: GitRepository): NodeJS.ProcessEnv {
  const isOther = hasNoWorkTree || gitTopLevel(folder) !== gitTopLevel(process.cwd());
  const inherited = Object.entries(process.env).filter(([name]) => !(isOther && REPOSITORY_VARIABLES.test(name)));
  return {
    ...Object.fromEntries(inherited),
    ...(hasNoWorkTree && { GIT_DIR: folder, GIT_WORK_TREE: folder }),
    GIT_NO_LAZY_FETCH: '1',
    GIT_OPTIONAL_LOCKS: '0',
  };
}

/**
 * What a read-only Git command prints. It never fetches, not even in a partial clone.
 * Undefined is Git's way to answer "no" or "none": exit code 1 and no error. Any other failure throws.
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
    throw new GitError(`cannot run git: ${isAbsent ? 'it is not on PATH. Install Git' : error.message}`);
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

/** For commands that can work without Git: if Git fails, says why on stderr, once, and gives undefined. */
export function ifGitWorks<T>(root: string, ask: () => T): T | undefined {
  try {
    return ask();
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (!reportedRoots.has(root))
      console.error(
        `waves: ${error.message}\nwaves: going on without Git. Its remotes are not known, and tracked files that .gitignore matches are left out.`,
      );
    reportedRoots.add(root);
    return undefined;
  }
}

/** `askGit` for commands that can work without Git. A failure is reported on stderr, and gives no lines. */
export function gitLines(root: string, args: readonly string[], separator = '\n'): string[] {
  return ifGitWorks(root, () => askGit({ folder: root }, args, separator)) ?? [];
}

export function remotesOf(root: string): string[] {
  const lines = gitLines(root, ['config', '--get-regexp', String.raw`^remote\..*\.url$`]);
  // `git config` passes over a repository that it refuses to open, and this command gives the reason.
  if (lines.length === 0) gitLines(root, ['rev-parse', '--git-dir']);
  return lines.map((line) => line.slice(line.indexOf(' ') + 1));
}

/** One key for the HTTPS, SSH and scp-like spellings of a repository. */
export function repositoryKey(url: string): string {
  const bare = removeCredentials(url)
    .trim()
    .toLowerCase()
    .replace(/^[a-z+]+:\/\//, '')
    .replace(/^[^/]*@/, '');
  return bare.replace(/^([^/:]+):(\d+\/)?\/?/, '$1/').replace(/(\.git)?\/*$/, '');
}
