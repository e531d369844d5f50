// What a revision that a manifest names stands for in this checkout.
import { once, remember } from '../base/data';
import type { Tree } from '../base/tree';
import { gitTopLevel } from './disk';
import { gitLines, ifGitWorks } from './git';
import { resolveRevision } from './git-history';
import { snapshotOfCommit } from './git-snapshot';
import { listedTree } from './git-tree';

/** A commit, or what looks like a tag or a range of versions. */
const NOT_A_BRANCH = /^([0-9a-f]{7,64}|refs\/tags\/.*|[\w./-]*\d+\.\d+.*|v\d+|.*[*^~<>= ].*)$/;

const withoutPrefix = (revision: string): string => revision.replace(/^refs\/heads\//, '');

/** Whether a revision is one of the usual names for the branch that changes are merged into. */
export function isMainBranch(revision: string): boolean {
  return /^(HEAD|main|master)$/.test(withoutPrefix(revision));
}

/** For a revision that Git does not know. */
export function looksLikeBranch(revision: string): boolean {
  return revision.startsWith('refs/heads/') || !NOT_A_BRANCH.test(revision);
}

/** The branches, tags and commits of the checkout at `root`. A plain folder has none. */
export class Revisions {
  private readonly commits = new Map<string, string | undefined>();
  private readonly trees = new Map<string, Tree | undefined>();

  constructor(private readonly root: string) {}

  private readonly isCheckout = once(() => gitTopLevel(this.root) === this.root);

  private readonly refs = once(
    () => new Set(this.isCheckout() ? gitLines(this.root, ['for-each-ref', '--format=%(refname)']) : []),
  );

  private readonly branches = once(
    () => new Set([...this.refs()].flatMap((ref) => /^refs\/(?:heads|remotes\/[^/]+)\/(.*)/.exec(ref)?.[1] ?? [])),
  );

  /** The branch that is checked out, and the default branch of each remote. */
  private readonly reviewed = once(() => {
    const format = '--format=%(if)%(HEAD)%(then)%(refname:lstrip=2)%(else)%(symref:lstrip=3)%(end)';
    return this.isCheckout() ? gitLines(this.root, ['for-each-ref', format, 'refs/heads', 'refs/remotes']) : [];
  });

  hasBranch(revision: string): boolean {
    return this.branches().has(withoutPrefix(revision));
  }

  /** Whether the files on disk are certainly what a branch has, or will have after a merge. */
  isUnderReview(revision: string): boolean {
    return isMainBranch(revision) || this.reviewed().includes(withoutPrefix(revision));
  }

  /** The commit of a tag, or of a commit's id, if Git has it. */
  commitOf(revision: string): string | undefined {
    return remember(this.commits, revision, () => {
      const tag = `refs/tags/${revision.replace(/^refs\/tags\//, '')}`;
      const isId = this.isCheckout() && /^[0-9a-f]{7,64}$/.test(revision);
      if (!this.refs().has(tag) && !isId) return undefined;
      const name = this.refs().has(tag) ? tag : revision;
      return ifGitWorks(this.root, () => resolveRevision({ folder: this.root }, `${name}^{commit}`));
    });
  }

  treeOf(commit: string): Tree | undefined {
    return remember(this.trees, commit, () =>
      ifGitWorks(this.root, () => listedTree(snapshotOfCommit({ folder: this.root }, commit).files, [])),
    );
  }
}
