import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { maxSatisfying, validRange } from 'semver';
import { environmentForOtherRepository } from '../../base/git-environment';
import { FetchError, runOnline } from './run';

/** A path on this machine, or a transport such as `ext::`, would let a manifest read files or run programs. */
const NETWORK_ADDRESS = /^((https?|ssh|git):\/\/[^-]|\w[\w.-]*@\w[\w.-]*:)/i;

function gitEnvironment(): NodeJS.ProcessEnv {
  return {
    // Without a terminal, nobody can answer a question for a password.
    ...(!process.stdin.isTTY && { GIT_TERMINAL_PROMPT: '0' }),
    ...environmentForOtherRepository(),
    GIT_ALLOW_PROTOCOL: 'http:https:ssh:git',
    GIT_LFS_SKIP_SMUDGE: '1',
  };
}

type Git = (...args: string[]) => string;

/** Argo CD reads a revision such as `1.2.*` as the newest tag that fits. */
function newestTag(git: Git, range: string): string {
  const tags = [...git('ls-remote', '--tags', '--refs', 'origin').matchAll(/refs\/tags\/(.*)/g)].map(([, tag]) => tag);
  const tag = maxSatisfying(tags, range.replaceAll(',', ' '));
  if (!tag) throw new FetchError(`no tag matches ${range}`);
  return `refs/tags/${tag}`;
}

/** Downloads a revision, and returns a name for its commit. */
function download(git: Git, revision: string): string {
  const isRange = /[*^~<>= ]|\.x$/i.test(revision) && validRange(revision.replaceAll(',', ' '));
  try {
    git(
      'fetch',
      '--quiet',
      '--depth=1',
      '--no-tags',
      '--end-of-options',
      'origin',
      isRange ? newestTag(git, revision) : revision,
    );
    return 'FETCH_HEAD';
  } catch (error) {
    // A server gives out no commit by a short id, and a plain web server cannot leave out the history.
    const isId = /^[0-9a-f]{7,64}$/.test(revision);
    if (!isId && !/shallow/.test(String(error))) throw error;
    git('fetch', '--quiet', '--end-of-options', 'origin', ...(isId ? [] : [revision]));
    return isId ? revision : 'FETCH_HEAD';
  }
}

function removeGitFolders(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.name === '.git') rmSync(join(folder, entry.name), { recursive: true });
    else if (entry.isDirectory()) removeGitFolders(join(folder, entry.name));
  }
}

/** Puts the files of a revision, with its submodules, in an empty folder, and returns the id of its commit. */
export function fetchRepository(url: string, revision: string, folder: string): string {
  if (!NETWORK_ADDRESS.test(url)) throw new FetchError('it is not an HTTP, SSH or Git address');
  if (/^[-+]|:/.test(revision)) throw new FetchError('the revision is not the name of a branch, a tag or a commit');
  const git: Git = (...args) =>
    runOnline(
      'git',
      ['-c', 'core.autocrlf=false', '-c', 'core.hooksPath=/dev/null', ...args],
      folder,
      gitEnvironment(),
    );
  git('init', '--quiet');
  git('remote', 'add', 'origin', url);
  const commit = git('rev-parse', '--verify', `${download(git, revision)}^{commit}`).trim();
  git('checkout', '--quiet', '--detach', commit);
  git('submodule', 'update', '--quiet', '--init', '--recursive');
  // The settings of Git have the URL, which may have a password in it.
  removeGitFolders(folder);
  return commit;
}
