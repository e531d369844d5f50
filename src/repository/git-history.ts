import { InputError } from '../base/errors';
import { quote } from '../base/text';
import { askGit, type GitRepository, runGit } from './git';

/** The object that a revision names, if Git knows one. */
export function resolveRevision(repository: GitRepository, revision: string): string | undefined {
  return askGit(repository, ['rev-parse', '--verify', '--quiet', '--end-of-options', revision])[0];
}

export function hasCommit(repository: GitRepository, id: string): boolean {
  return runGit(repository, ['cat-file', '-e', id]) !== undefined;
}

/** The commit at which HEAD left `ref`. */
export function mergeBase(repository: GitRepository, ref: string): string {
  const commit = resolveRevision(repository, `${ref}^{commit}`);
  const [base] = commit ? askGit(repository, ['merge-base', commit, 'HEAD']) : [];
  if (base) return base;
  // A branch whose commit is lost looks like an unknown name, until Git is asked to read every branch.
  if (!commit) runGit(repository, ['rev-list', '--max-count=1', '--all']);
  const problem = commit ? `${quote(ref)} shares no history with HEAD here` : `Git knows no commit ${quote(ref)} here`;
  const isShallow = askGit(repository, ['rev-parse', '--is-shallow-repository'])[0] === 'true';
  const remedy = isShallow
    ? 'This is a shallow clone: run `git fetch --unshallow`, or in CI fetch the whole history (fetch-depth: 0).'
    : 'Check the name, and fetch it if it is only on the remote.';
  throw new InputError(`${problem}. ${remedy}`);
}
