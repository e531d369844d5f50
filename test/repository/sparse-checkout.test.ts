import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { folder, write } from '../support/files';
import { commit, git } from '../support/git';
import { cloneOf, DELETES_CART, diffSince, NO_CHANGES, setOfApps, summarizeDiff } from '../support/git-diff';
import { applicationSet, repoURL } from '../support/manifests';

describe('a sparse checkout', () => {
  function history() {
    const generators = [{ git: { repoURL, revision: 'HEAD', directories: [{ path: 'teams/*' }] } }];
    const root = folder({
      'a/teams.yaml': applicationSet('teams', { metadata: { name: '{{.path.basename}}' }, generators }),
      'b/web.yaml': setOfApps('web', 'shop', 'cart'),
      'teams/red/x.txt': '',
    });
    return commit(write(commit(root), { 'b/web.yaml': setOfApps('web', 'shop') }));
  }

  test.each([['--no-sparse-index'], ['--sparse-index']])('with %s gives the same diff as a full checkout', (flag) => {
    const root = history();
    git(root, 'remote', 'add', 'origin', repoURL);
    git(root, 'sparse-checkout', 'set', flag, 'a');
    expect(diffSince(root, 'HEAD')).toEqual(NO_CHANGES);
    expect(diffSince(root)).toEqual(DELETES_CART);
    expect(summarizeDiff(json(root, 'diff', '--base', 'HEAD~1', 'b'))).toEqual(DELETES_CART);
    rmSync(join(root, 'a/teams.yaml'));
    write(root, { 'a/new.yaml': setOfApps('new', 'search') });
    expect(diffSince(root, 'HEAD')).toMatchObject({ created: ['search'], deleted: ['red'] });
  });

  test('as one of two compared folders shows no deletion', () => {
    const root = history();
    expect(json(root, 'diff', root, cloneOf(root, '--sparse')).changes).toEqual([]);
  });

  test('of a partial clone says what it lacks', () => {
    const root = history();
    git(root, 'config', 'uploadpack.allowFilter', 'true');
    expect(waves(cloneOf(root, '--sparse', '--filter=blob:none'), 'diff', '--base', 'HEAD~1')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/without --filter.*sparse-checkout/),
    });
  });
});
