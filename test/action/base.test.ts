import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { bash, gitlabPipeline, headOf, runAction } from '../support/action';
import { run } from '../support/cli';
import { folder, write } from '../support/files';
import { commit, git } from '../support/git';
import { applicationSet } from '../support/manifests';
import { BIN } from '../support/paths';

describe('after the base branch has new commits', () => {
  const named = (name) => applicationSet(name);

  /** The branch `feature` adds `search`. Since it began, someone has deleted `legacy` on `main`. */
  function history() {
    const root = commit(
      folder({ 'legacy.yaml': named('legacy'), 'old.yaml': named('old'), '.gitignore': 'node_modules\n' }),
    );
    const base = headOf(root);
    git(root, 'checkout', '-b', 'feature');
    git(commit(write(root, { 'search.yaml': named('search') })), 'checkout', 'main');
    git(root, 'rm', 'legacy.yaml');
    commit(root);
    return { root, base };
  }
  const idOf = (root, name) => git(root, 'rev-parse', name).trim();
  const mergeInto = (root, target, source) => {
    git(root, 'checkout', '--detach', target);
    git(root, 'merge', '--no-ff', '-m', 'merge', source);
  };
  const updateBranch = (root) => {
    git(root, 'checkout', 'feature');
    git(root, 'merge', '-m', 'update', 'main');
  };
  const expectOnlySearch = (text) => {
    expect(text).toContain('creates 1 Application: search');
    expect(text).toContain('This change affects 1 object');
  };

  const CHECKOUTS = {
    'the merge commit': (root) => mergeInto(root, 'main', 'feature'),
    'the head': (root) => git(root, 'checkout', 'feature'),
    'a head that merges the base': updateBranch,
    'a head that merges the base, and a later commit': (root) => {
      updateBranch(root);
      commit(root);
    },
    'the merge commit of a head that merges the base': (root) => {
      updateBranch(root);
      git(root, 'checkout', 'main');
      git(root, 'rm', 'old.yaml');
      mergeInto(commit(root), 'main', 'feature');
    },
  };

  test.each(Object.keys(CHECKOUTS))('the action sees only this change in %s', async (name) => {
    const { root, base } = history();
    CHECKOUTS[name](root);
    git(root, 'update-ref', 'refs/remotes/origin/main', 'main');
    const result = await runAction({ root, base, head: idOf(root, 'feature') }, { 'fail-on-deletion': 'true' });
    expect(result.failed, result.log).toBe(false);
    expectOnlySearch(result.summary);
  });

  test('a shallow clone with only the merge commit and its parents is enough', async () => {
    const { root, base } = history();
    mergeInto(root, 'main', 'feature');
    const clone = folder();
    git(clone, 'clone', '--depth=2', `file://${root}`, '.');
    expectOnlySearch((await runAction({ root: clone, base, head: idOf(root, 'feature') })).summary);
  });

  test('a run after the merge still shows the change', async () => {
    const { root, base } = history();
    mergeInto(root, 'main', 'feature');
    git(root, 'update-ref', 'refs/remotes/origin/main', 'HEAD');
    git(root, 'checkout', 'feature');
    expectOnlySearch((await runAction({ root, base })).summary);
  });

  async function gitlabJob(root, env) {
    write(root, { 'package.json': '{}', 'node_modules/.bin/.keep': '' });
    run(root, 'ln', ['-s', BIN, 'node_modules/.bin/waves']);
    const script = parse(gitlabPipeline)
      .waves.script.join('\n')
      .replace(/.*waves synth.*/, '');
    const shared = git(root, 'merge-base', 'main', 'feature').trim();
    return (await bash(root, script, { CI_MERGE_REQUEST_DIFF_BASE_SHA: shared, ...env })).log;
  }
  const merged = (root, type) => ({
    CI_MERGE_REQUEST_EVENT_TYPE: type,
    CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: idOf(root, 'feature'),
    CI_MERGE_REQUEST_TARGET_BRANCH_SHA: idOf(root, 'main'),
  });

  test.each(Object.keys(CHECKOUTS))('GitLab with merged results sees only this change in %s', async (name) => {
    const { root } = history();
    CHECKOUTS[name](root);
    expectOnlySearch(await gitlabJob(root, merged(root, 'merged_result')));
  });

  test('GitLab without merged results sees only this change in a head that merges the base', async () => {
    const { root } = history();
    updateBranch(root);
    expectOnlySearch(await gitlabJob(root, { CI_MERGE_REQUEST_EVENT_TYPE: 'detached' }));
  });

  test('a merge train leaves out the merge requests that are ahead in the queue', async () => {
    const { root } = history();
    git(root, 'checkout', '-b', 'ahead');
    git(root, 'rm', 'old.yaml');
    mergeInto(commit(root), 'main', 'ahead');
    mergeInto(root, 'HEAD', 'feature');
    expectOnlySearch(await gitlabJob(root, merged(root, 'merge_train')));
  });
});
