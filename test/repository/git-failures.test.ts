import { chmodSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { run, waves } from '../support/cli';
import { folder, write } from '../support/files';
import { commit, git } from '../support/git';
import { cloneOf, idOf, setOfApps } from '../support/git-diff';
import { BIN } from '../support/paths';
import { program } from '../support/synth';

describe('when Git fails', () => {
  const history = () =>
    commit(
      write(commit(folder({ 'apps/web.yaml': setOfApps('web', 'shop', 'cart') })), {
        'apps/web.yaml': setOfApps('web', 'shop'),
      }),
    );
  const wavesWith = (env, root, ...args) => run(root, process.execPath, [BIN, ...args], { env });
  const fails = (pattern) => ({ status: 2, stdout: '', stderr: expect.stringMatching(pattern) });
  const objectFile = (root, revision) => join(root, '.git/objects', idOf(root, revision).replace(/^../, '$&/'));

  function pathWithoutGit() {
    const bin = join(folder(), 'bin');
    mkdirSync(bin);
    symlinkSync(process.execPath, join(bin, 'node'));
    return { PATH: bin };
  }

  describe.each([
    ['it is not installed', pathWithoutGit, /cannot run git: it is not on PATH/],
    [
      'another user owns the checkout',
      () => ({ GIT_TEST_ASSUME_DIFFERENT_OWNER: '1', GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' }),
      /dubious ownership.*safe\.directory/,
    ],
  ])('because %s', (_, environment, reason) => {
    test('diff --base gives the reason', () => {
      expect(wavesWith(environment(), history(), 'diff', '--base', 'HEAD~1')).toMatchObject(fails(reason));
    });

    test('lint, synth and a diff of folders still run, and give the reason', () => {
      const root = commit(
        folder({
          ...program("new w.Application(new k.Chart(app, 'apps'), 'web', { source });"),
          '.gitignore': '*.log\n',
          'a.log': '',
          'web/README.md': '',
        }),
      );
      for (const args of [['synth'], ['lint'], ['diff', '.', '.']])
        expect(wavesWith(environment(), root, ...args)).toMatchObject({
          status: 0,
          stderr: expect.stringMatching(reason),
        });
    });
  });

  test.each([
    ['commit', 'HEAD~1'],
    ['folder', 'HEAD~1:apps'],
    ['file', 'HEAD~1:apps/web.yaml'],
  ])('on a lost or damaged %s, diff gives no result', (_, revision) => {
    const root = history();
    git(root, 'branch', 'base', 'HEAD~1');
    const id = idOf(root, revision);
    const file = objectFile(root, revision);
    chmodSync(file, 0o644);
    writeFileSync(file, 'damaged');
    expect(waves(root, 'diff', '--base', 'base')).toMatchObject(fails(new RegExp(id)));
    rmSync(file);
    expect(waves(root, 'diff', '--base', 'base')).toMatchObject(fails(new RegExp(`${id}|bad object`)));
  });

  test('on a damaged index, diff gives no result', () => {
    const root = write(history(), { '.git/index': 'damaged' });
    expect(waves(root, 'diff', '--base', 'HEAD~1')).toMatchObject(fails(/git ls-files failed: .*index/));
  });

  test('a shallow clone is given as the cause, but not for a misspelt revision', () => {
    const root = history();
    expect(waves(cloneOf(root, '--depth=1'), 'diff', '--base', 'HEAD~1')).toMatchObject(fails(/shallow clone/));
    expect(waves(root, 'diff', '--base', 'mian').stderr).not.toMatch(/shallow|fetch-depth/);
  });
});
