// What local copies of Git repositories know about the commits that a source follows.

import { resolve } from 'node:path';
import { remember } from '../base/data';
import type { Tree } from '../base/tree';
import { gitTopLevel, realPath } from './disk';
import { askGit, type GitRepository, ifGitWorks, remotesOf, repositoryKey } from './git';
import { resolveRevision } from './git-history';
import { snapshotOfCommit } from './git-snapshot';
import { listedTree } from './git-tree';
import { type Invocation, workingFolder } from './invocation';
import type { IndexedRepository } from './repository';
import { mayFollow } from './untrusted';

/** The folder of each repository that a remote, the app, waves.yaml or a flag maps, by its key. */
function foldersOf({ root, outputs, options }: IndexedRepository, invocation: Invocation): Map<string, string> {
  const { settings, folder } = options.configuration;
  const ownUrls = [
    ...(gitTopLevel(root) === root ? remotesOf(root) : []),
    ...outputs.flatMap(({ state }) => state.repoURL ?? []),
  ];
  const mapped = (repos: Invocation['repos'] = {}, base: string): [string, string][] =>
    Object.entries(repos).map(([url, path]) => [url, realPath(resolve(base, path))]);
  const entries: [string, string][] = [
    ...ownUrls.map((url): [string, string] => [url, root]),
    ...mapped(settings.repos, folder).filter(([, path]) => mayFollow(root, path)),
    ...mapped(invocation.repos, workingFolder(invocation)),
  ];
  return new Map(
    entries.filter(([, path]) => gitTopLevel(path) === path).map(([url, path]) => [repositoryKey(url), path]),
  );
}

export class SourceHistory {
  private folders?: Map<string, string>;
  private readonly answers = new Map<string, unknown>();

  constructor(
    private readonly repository: IndexedRepository,
    private readonly invocation: Invocation,
  ) {}

  private folderOf(url: string): string | undefined {
    this.folders ??= foldersOf(this.repository, this.invocation);
    return this.folders.get(repositoryKey(url));
  }

  /** Many units ask the same question, so Git answers each once. */
  private ask<T>(url: string, question: string, answer: (git: GitRepository) => T | undefined): T | undefined {
    const folder = this.folderOf(url);
    if (folder === undefined) return undefined;
    return remember(this.answers, `${folder}\0${question}`, () => ifGitWorks(folder, () => answer({ folder }))) as T;
  }

  isThisRepository(url: string): boolean {
    return this.folderOf(url) === this.repository.root;
  }

  /** The commit of a branch. A controller sees only what was pushed, so the remote's branch comes first. */
  headOf(url: string, revision: string): string | undefined {
    const branch = revision.replace(/^refs\/heads\//, '');
    const names = branch === 'HEAD' ? ['HEAD', 'main', 'master'] : [branch];
    const refs = [
      ...names.map((name) => `refs/remotes/origin/${name}`),
      branch === 'HEAD' ? branch : `refs/heads/${branch}`,
    ];
    return this.ask(url, `head ${branch}`, (git) => {
      for (const ref of refs) {
        const commit = resolveRevision(git, `${ref}^{commit}`);
        if (commit) return commit;
      }
      return undefined;
    });
  }

  /** The files that differ between two commits. It is undefined if Git lacks one of them. */
  changedFiles(url: string, from: string, to: string): string[] | undefined {
    return this.ask(url, `diff ${from} ${to}`, (git) => {
      const commits = [from, to].flatMap((commit) => resolveRevision(git, `${commit}^{commit}`) ?? []);
      return commits.length < 2
        ? undefined
        : askGit(git, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', ...commits], '\0');
    });
  }

  /** Call it only for a commit that Git has. */
  filesAt(url: string, commit: string): Tree | undefined {
    return this.ask(url, `files ${commit}`, (git) => listedTree(snapshotOfCommit(git, commit).files, []));
  }
}
