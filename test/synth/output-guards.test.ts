import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { waves } from '../support/cli';
import { filesIn, folder, write } from '../support/files';
import { commit } from '../support/git';
import { application } from '../support/manifests';
import { childProgram, configMap, outputOf, SYNTH_FROM_SRC, synthesized } from '../support/source-folders';
import { program } from '../support/synth';

describe('no command overwrites files that it did not write', () => {
  const files = {
    'a.yaml': application('a'),
    'NOTES.md': '# Notes\n',
    'src/a.yaml': configMap('a'),
    'b/b.yaml': configMap('b'),
    ...childProgram('web'),
  };

  test.each([
    [['report', '--output', 'a.yaml'], 'is not a waves report'],
    [['lint', '--baseline', 'NOTES.md', '--update-baseline'], 'is not a baseline'],
    [['lint', '--baseline', 'NOTES.md', '--prune-baseline'], 'is not a baseline'],
    [[...SYNTH_FROM_SRC, '--output', '.git'], 'belongs to Git'],
    [['synth', '--output', '.git/hooks'], 'belongs to Git'],
    [['synth', '--from', 'b'], 'contains the output of the YAML in src'],
    [['synth'], 'contains the output of the YAML in src'],
  ])('%j stops and changes nothing', (command, message) => {
    const root = commit(synthesized(files, '--from', 'src'));
    const before = filesIn(root);
    expect(waves(root, ...command)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    expect(filesIn(root)).toEqual(before);
  });

  test.each(['src', 'src/out'])('%s cannot be the output of a bundle that copies src', (output) => {
    const root = folder({
      ...program("new w.FleetBundle(new w.FleetRepo(app, 'edge'), 'web', { directory: 'src' });", '{ repoURL }'),
      'src/a.yaml': configMap('a'),
    });
    const before = filesIn(root);
    expect(waves(root, 'synth', '--output', output)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('the output folder is in it'),
    });
    expect(filesIn(root)).toEqual(before);
  });

  test.each([
    ['.', 'b'],
    ['a', 'b'],
    ['a', '.'],
  ])('the output of the app in %s is not replaced by that in %s, until the first is gone', (first, second) => {
    const root = commit(folder());
    const synthIn = (name) => waves(join(root, name), 'synth', '--output', join(root, 'dist'));
    write(join(root, first), childProgram('one'));
    write(join(root, second), childProgram('two'));
    expect([synthIn(first).status, synthIn(first).status]).toEqual([0, 0]);
    expect(synthIn(second)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('contains the output of the app in'),
    });
    expect(outputOf(root, 'root')).toEqual(['one.yaml']);
    rmSync(join(root, first, 'cdk8s.yaml'));
    expect(synthIn(second).status).toBe(0);
  });

  test('but a report replaces a report, and a source may move', () => {
    const root = synthesized(files, '--from', 'src');
    expect([waves(root, 'report').status, waves(root, 'report').status]).toEqual([0, 0]);
    rmSync(join(root, 'src'), { recursive: true });
    expect(waves(root, 'synth', '--from', 'b').status).toBe(0);
  });
});
