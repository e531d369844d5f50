import { describe, expect, test } from 'vitest';
import { json, unwrapped, waves, wavesWithMode } from '../support/cli';
import { folder, write } from '../support/files';
import { application } from '../support/manifests';
import { childProgram, configMap, SYNTH_FROM_SRC, synthesized } from '../support/source-folders';

describe('a path that cannot be read', () => {
  const files = {
    'root.yaml': application('root', { path: 'apps' }),
    'apps/web.yaml': application('web'),
    'other/notes.yaml': 'a: 1',
    'other/kustomization.yaml': 'resources: []',
  };

  test.each(['other', 'other/notes.yaml', 'other/kustomization.yaml'])(
    'is only a note if no command needs it: %s',
    (path) => {
      const { status, stdout } = wavesWithMode(folder(files), { [path]: 0 }, 'lint');
      expect([status, unwrapped(stdout)]).toEqual([
        0,
        expect.stringContaining(`Not checked in full: ${path}, because permission is denied`),
      ]);
      expect(wavesWithMode(folder(files), { [path]: 0 }, 'plan')).toMatchObject({
        status: 0,
        stderr: expect.stringContaining(path),
      });
    },
  );

  test.each([
    ['apps', ['plan']],
    ['apps/web.yaml', ['lint']],
    ['other/notes.yaml', ['lint', 'other']],
  ])('stops a command that needs it: %s', (path, command) =>
    expect(wavesWithMode(folder(files), { [path]: 0 }, ...command)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`waves: cannot read ${path}: permission is denied\n`),
    }),
  );

  test('is never reported as a deletion', () => {
    const root = folder({ 'old/apps/web.yaml': application('web'), 'new/apps/web.yaml': application('web') });
    expect(wavesWithMode(root, { 'new/apps': 0 }, 'diff', 'old', 'new').status).toBe(2);
  });

  test('a damaged state stops only the commands that report on its manifests', () => {
    const root = write(synthesized(childProgram('web')), {
      'dist/.waves/state.json': '<<<<<<<',
      'apps/a.yaml': application('a'),
    });
    expect(json(root, 'lint', 'apps').summary.unchecked[0]).toMatchObject({ subjects: ['dist/.waves/state.json'] });
    expect(waves(root, 'lint', 'dist')).toMatchObject({ status: 2, stderr: expect.stringContaining('merge conflict') });
    expect(waves(write(root, { 'src/a.yaml': configMap('a') }), ...SYNTH_FROM_SRC, '--output', 'second').status).toBe(
      0,
    );
  });
});
