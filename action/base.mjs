// Finds the commit to compare a pull request with, so that other people's changes to its base never count.
import { spawnSync } from 'node:child_process';
import { directory } from './runner.mjs';

/** What Git prints, or undefined if its answer is "no". Any other failure throws, with Git's own reason. */
function git(...args) {
  const { status, stdout, stderr, error } = spawnSync('git', args, { cwd: directory, encoding: 'utf8' });
  if (error) {
    const cause = error.code === 'ENOENT' ? 'it is not on PATH' : error.message;
    throw new Error(`Cannot run git: ${cause}.`);
  }
  if (status === 0) return stdout.trim();
  if (status === 1 && stderr.trim() === '') return undefined;
  throw new Error(`git ${args[0]} failed: ${stderr.trim()}`);
}

const commitOf = (revision) => git('rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`);
const hasAncestor = (commit, ancestor) =>
  commitOf(ancestor) !== undefined && git('merge-base', '--is-ancestor', ancestor, commit) !== undefined;

/** The base branch as it was fetched. Once the pull request is merged into it, it cannot serve as a base. */
function fetchedBase({ base, head }) {
  if (!base.ref) return undefined;
  const tip = commitOf(`refs/remotes/origin/${base.ref}`);
  return tip && !hasAncestor(tip, head.sha) ? tip : undefined;
}

/** Throws if the checkout cannot be compared. Set `mayBeBaseCheckout` for an event that checks out the base by default. */
export function baseCommit(pullRequest, mayBeBaseCheckout) {
  const { base, head } = pullRequest;
  // GitHub merges the head into the latest base, while the event's `base.sha` can be much older.
  if (commitOf('HEAD^2') === head.sha) return commitOf('HEAD^1');

  // Given several commits, Git finds the latest one that HEAD shares with any of them.
  const bases = [commitOf(base.sha), fetchedBase(pullRequest)].filter(Boolean);
  const shared = bases.length > 0 ? git('merge-base', 'HEAD', ...bases) : undefined;
  if (!shared)
    throw new Error(`The checkout lacks the history back to ${base.sha}. Give actions/checkout fetch-depth: 0.`);
  // A checkout of the base would look like a pull request that changes nothing.
  if (mayBeBaseCheckout && !hasAncestor('HEAD', head.sha))
    throw new Error("The checkout lacks the pull request's commits. Give actions/checkout its head as ref.");
  return shared;
}
