import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { filesIn, folder, write } from '../support/files';
import { commit } from '../support/git';
import { program } from '../support/synth';
import { synthesizedWithApps, withApps } from '../support/synth-projects';

describe('the output folder', () => {
  test("loses stale files and keeps the user's own files", () => {
    const root = synthesizedWithApps('a', 'b');
    write(root, { ...withApps('a'), 'dist/root/mine.txt': 'mine' });
    expect(json(root, 'synth')).toMatchObject({ written: true, removed: ['root/b.yaml'] });
    expect(readdirSync(join(root, 'dist/root'))).toEqual(['a.yaml', 'mine.txt']);
    expect(readdirSync(root)).toEqual(['cdk8s.yaml', 'dist', 'main.js']);
  });

  test('is not touched when nothing changed', () => {
    const root = synthesizedWithApps('a');
    const { ino } = statSync(join(root, 'dist'));
    expect(waves(root, 'synth').stdout).toContain('is up to date');
    expect(statSync(join(root, 'dist')).ino).toBe(ino);
  });

  test.each([
    ['a finding', withApps('Bad'), 1, '[schema/invalid]'],
    ['a crash', { 'main.js': 'throw new Error("boom")' }, 2, 'failed with exit code 1'],
    ['an app that writes nothing', { 'main.js': '' }, 2, 'wrote nothing'],
    ['a foreign file in the way', { ...withApps('a', 'b'), 'dist/root/b.yaml': 'mine: true' }, 2, 'root/b.yaml'],
    ['a foreign folder in the way', { ...withApps('a', 'b'), 'dist/root/b.yaml/x': '' }, 2, 'root/b.yaml/x'],
    [
      'a state that leads outside',
      { 'dist/.waves/state.json': '{"version":1,"files":["../main.js"]}' },
      2,
      'outside its folder',
    ],
    ['a state from a later release', { 'dist/.waves/state.json': '{"version":3}' }, 2, 'Upgrade'],
  ])('stays as it was after %s', (_, files, status, message) => {
    const root = write(synthesizedWithApps('a'), files);
    const before = filesIn(root);
    expect(waves(root, 'synth')).toMatchObject({ status, all: expect.stringContaining(message) });
    expect(filesIn(root)).toEqual(before);
  });

  test('cannot be the project itself', () => {
    expect(waves(folder(program('', '{}')), 'synth', '--output', '.').stderr).toContain('Choose a subfolder');
  });

  test("follows the app's own outdir, and must agree with its path", () => {
    const root = commit(folder(program("new w.AppOfApps(app, 'root');", "{ repoURL, outdir: 'deploy/out' }")));
    waves(root, 'synth');
    expect(filesIn(root)['deploy/out/root.k8s.yaml']).toContain('path: deploy/out/root');
    write(root, program('', "{ repoURL, outdir: 'deploy/out', path: 'out' }"));
    expect(waves(root, 'synth').stdout).toContain('path is "out", but the output goes to "deploy/out"');
  });
});
