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

/** The latest commit that HEAD and `ref` have in common. */
export function mergeBase(repository: GitRepository, ref: string): string {
  const commit = resolveRevision(repository, `${ref}^{commit}`);
  const [base] = commit ? askGit(repository, ['merge-base', commit, 'HEAD']) : [];
  if (base) return base;
  // A branch whose commit is missing looks like an unknown name. Reading every branch makes Git report the real error.
  if (!commit) runGit(repository, ['rev-list', '--max-count=1', '--all']);
  const problem = commit
    ? `${quote(ref)} shares no history with HEAD in this clone`
    : `Git cannot find the commit ${quote(ref)} in this clone`;
  const isShallow = askGit(repository, ['rev-parse', '--is-shallow-repository'])[0] === 'true';
  const remedy = isShallow
    ? 'This is a shallow clone: run `git fetch --unshallow`, or in CI fetch the whole history (fetch-depth: 0).'
    : 'Check the name, and fetch it if it is only on the remote.';
  throw new InputError(`${problem}. ${remedy}`);
}

/** One text of a file, and the last commit that had it. */
export interface FileVersion {
  readonly text: string;
  readonly lastCommit: string;
}

const MOST_VERSIONS = 100;

/** The latest texts of a file on the first-parent line up to `commit`, newest first. */
export function* fileVersions(repository: GitRepository, commit: string, file: string): Iterable<FileVersion> {
  const flags = ['--first-parent', `--max-count=${MOST_VERSIONS}`];
  const edits = askGit(repository, ['rev-list', ...flags, commit, '--', `:(literal)${file}`]);
  let lastCommit: string | undefined = commit;
  for (const edit of edits) {
    const blob = resolveRevision(repository, `${edit}:${file}`);
    if (!blob || !lastCommit) return;
    yield { text: runGit(repository, ['cat-file', 'blob', blob])?.toString() ?? '', lastCommit };
    lastCommit = resolveRevision(repository, `${edit}^1`);
  }
}
