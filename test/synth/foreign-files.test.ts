import { chmodSync, lchownSync, lstatSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { NOBODY, run, waves } from '../support/cli';
import { filesIn, write } from '../support/files';
import { configMap, SYNTH_FROM_SRC, synthArgsWithHook, synthesized } from '../support/source-folders';

describe("the user's own files in the output folder", () => {
  const project = () =>
    write(synthesized({ 'src/a.yaml': configMap('a') }, '--from', 'src'), {
      'src/b.yaml': configMap('b'),
      'dist/mine/notes.txt': 'old',
    });

  test('keep their mode and owner, and so do their folders', () => {
    const root = project();
    const paths = ['dist/mine', 'dist/mine/notes.txt'].map((path) => join(root, path));
    for (const path of paths) chmodSync(path, 0o710);
    paths.push(join(root, 'dist/mine/link'));
    symlinkSync('notes.txt', paths.at(-1));
    if (process.getuid() === 0) for (const path of paths) lchownSync(path, NOBODY, NOBODY);
    const facts = () => paths.map((path) => lstatSync(path)).map(({ mode, uid, gid }) => [mode, uid, gid]);
    const before = facts();
    expect(waves(root, ...SYNTH_FROM_SRC).status).toBe(0);
    expect(facts()).toEqual(before);
  });

  test('are kept if they are made or changed during the swap', () => {
    const root = project();
    const args = synthArgsWithHook((fs, name, from) => {
      if (name !== 'renameSync' || !from.endsWith('/dist')) return;
      fs.writeFileSync('dist/late.txt', 'late');
      fs.writeFileSync('dist/mine/draft', 'new');
      fs.renameSync('dist/mine/draft', 'dist/mine/notes.txt');
    });
    expect(run(root, process.execPath, args).status).toBe(0);
    expect(filesIn(join(root, 'dist'))).toMatchObject({
      'late.txt': 'late',
      'mine/notes.txt': 'new',
      'b.yaml': configMap('b'),
    });
  });
});
