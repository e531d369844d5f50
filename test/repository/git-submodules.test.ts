import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { json } from '../support/cli';
import { folder, write } from '../support/files';
import { commit, git } from '../support/git';
import {
  cloneOf,
  DELETES_CART,
  diffSince,
  NO_CHANGES,
  setOfApps,
  summarizeDiff,
  unknownAbout,
} from '../support/git-diff';
import { applicationSet, repoURL } from '../support/manifests';

const submodule = (root, ...args) => git(root, '-c', 'protocol.file.allow=always', 'submodule', ...args);

describe('a submodule', () => {
  const inner = (apps = ['shop', 'cart']) => commit(folder({ 'web.yaml': setOfApps('web', ...apps) }));

  /** Its last commit adds the submodule. */
  function added(origin = inner()) {
    const root = commit(folder({ 'own.yaml': setOfApps('own', 'billing') }));
    submodule(root, 'add', '--name', 'team', `file://${origin}`, 'vendor/apps');
    return commit(root);
  }

  /** Its last commit moves the submodule to a commit without cart. */
  function bumped() {
    const origin = inner();
    const root = added(origin);
    commit(write(origin, { 'web.yaml': setOfApps('web', 'shop') }));
    submodule(root, 'update', '--remote');
    return commit(root);
  }

  test('that is unchanged changes nothing, even if the outer .gitignore matches its files', () => {
    const root = added();
    expect(diffSince(root, 'HEAD')).toEqual(NO_CHANGES);
    expect(diffSince(write(root, { '.gitignore': 'web.yaml\n' }), 'HEAD')).toEqual(NO_CHANGES);
  });

  test('that is added, bumped or edited on disk is compared', () => {
    const root = added();
    expect(diffSince(root)).toEqual({ ...NO_CHANGES, verdict: 'changes', created: ['cart', 'shop'] });
    expect(diffSince(write(root, { 'vendor/apps/web.yaml': setOfApps('web', 'shop') }), 'HEAD')).toEqual(DELETES_CART);
    expect(diffSince(bumped())).toEqual(DELETES_CART);
  });

  test.each([
    ['with its folder', ['rm', 'vendor/apps']],
    ['leaving its folder', ['rm', '--cached', 'vendor/apps']],
  ])('that is removed %s deletes what it contained', (_, args) => {
    const root = added(inner(['cart']));
    git(root, ...args);
    git(root, 'commit', '-m', 'remove');
    expect(diffSince(root)).toEqual(DELETES_CART);
    expect(diffSince(cloneOf(root))).toEqual(unknownAbout(/removed submodule vendor\/apps.*git submodule update/));
  });

  test('that is moved changes nothing', () => {
    const root = added();
    git(root, 'mv', 'vendor/apps', 'apps');
    expect(diffSince(commit(root))).toEqual(NO_CHANGES);
  });

  test('inside another is compared', () => {
    const middle = bumped();
    const root = commit(folder());
    submodule(root, 'add', `file://${middle}`, 'middle');
    git(join(root, 'middle'), 'checkout', 'HEAD~1');
    git(join(commit(root), 'middle'), 'checkout', 'main');
    submodule(commit(root), 'update', '--init', '--recursive');
    expect(diffSince(root)).toEqual(DELETES_CART);
  });

  test('that is not checked out is read from Git if it is there, and is unknown if not', () => {
    const root = bumped();
    const clone = cloneOf(root);
    expect(diffSince(clone)).toEqual(unknownAbout(/submodule vendor\/apps.*git submodule update --init/));
    expect(diffSince(clone, 'HEAD')).toEqual(NO_CHANGES);
    expect(diffSince(write(clone, { 'own.yaml': setOfApps('own') }), 'HEAD')).toMatchObject({
      deleted: ['billing'],
      unknown: [expect.stringContaining('unchanged submodule')],
    });
    submodule(root, 'deinit', '--all');
    expect(diffSince(root)).toEqual(DELETES_CART);
  });

  test('that lacks its old commit is unknown', () => {
    const clone = cloneOf(bumped(), '--recurse-submodules', '--shallow-submodules');
    expect(diffSince(clone)).toEqual(unknownAbout(/submodule vendor\/apps.*whole history/));
  });

  test('that was not updated is compared at its recorded commit', () => {
    const root = bumped();
    git(join(root, 'vendor/apps'), 'checkout', 'HEAD~1');
    expect(diffSince(root)).toEqual({ ...DELETES_CART, unknown: [expect.stringContaining('git add vendor/apps')] });
    expect(diffSince(root, 'HEAD')).toEqual(unknownAbout(/recorded commit was compared/));
  });

  test('that replaces a folder or an object, and is not checked out, gives no false deletion', () => {
    const files = { 'apps/web.yaml': setOfApps('web', 'shop'), 'own.yaml': setOfApps('own', 'billing') };
    const root = commit(folder(files));
    git(root, 'rm', '-r', 'apps');
    submodule(root, 'add', `file://${inner(['shop'])}`, 'apps');
    expect(diffSince(commit(root))).toEqual(NO_CHANGES);
    const clone = cloneOf(root);
    expect(diffSince(clone)).toEqual(unknownAbout(/new submodule apps/));
    rmSync(join(clone, 'own.yaml'));
    expect(diffSince(clone)).toMatchObject({
      verdict: 'may-delete',
      deleted: [],
      unknown: expect.arrayContaining([expect.stringContaining('whether ApplicationSet own loses billing')]),
    });
  });

  test('that a generator starts to read, and is not checked out, gives no false deletion', () => {
    const generated = (path) =>
      applicationSet('teams', {
        metadata: { name: '{{.path.basename}}' },
        generators: [{ git: { repoURL, revision: 'HEAD', directories: [{ path }] } }],
      });
    const root = commit(folder({ 'teams.yaml': generated('teams/*'), 'teams/red/x': '', 'teams/blue/x': '' }));
    submodule(root, 'add', `file://${commit(folder({ 'red/x': '', 'blue/x': '' }))}`, 'shared');
    const clone = cloneOf(commit(root));
    git(clone, 'remote', 'set-url', 'origin', repoURL);
    rmSync(join(clone, 'teams/blue'), { recursive: true });
    expect(diffSince(clone, 'HEAD')).toMatchObject({ verdict: 'deletes', deleted: ['blue'] });
    write(clone, { 'teams.yaml': generated('shared/*') });
    expect(diffSince(clone, 'HEAD')).toMatchObject({ verdict: 'may-delete', deleted: [] });
  });

  test('that only one of two folders has checked out is unknown', () => {
    const root = bumped();
    const old = cloneOf(root);
    git(old, 'checkout', 'HEAD~1');
    expect(summarizeDiff(json(root, 'diff', old, root))).toEqual(unknownAbout(/submodule vendor\/apps/));
    expect(summarizeDiff(json(root, 'diff', root, old))).toEqual(unknownAbout(/submodule vendor\/apps/));
  });
});

test('a nested repository that Git does not track is not part of the change', () => {
  const root = commit(folder({ 'own.yaml': setOfApps('own', 'billing') }));
  commit(write(join(root, 'tools'), { 'settings.yaml': 'a: 1' }));
  expect(diffSince(root, 'HEAD')).toEqual(NO_CHANGES);
});
