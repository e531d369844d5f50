import { describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { folder, write } from '../support/files';
import { commit, git } from '../support/git';
import { bundleProgram, childProgram } from '../support/source-folders';

describe('output that Git ignores', () => {
  test('is reported by init', () =>
    expect(waves(folder({ '.gitignore': 'node_modules\ndist/\n' }), 'init').stdout).toContain(
      'Warning: Git ignores dist',
    ));

  test.each([
    ['dist', 'dist'],
    ['logs', 'dist/edge/logs'],
  ])('through the pattern %s is reported by synth, lint and diff, and the fix works', (pattern, path) => {
    const root = commit(folder({ '.gitignore': `*.tmp\n${pattern}\n`, ...bundleProgram('logs', '{ helm }') }));
    const [finding] = json(root, 'synth').findings;
    expect(finding).toMatchObject({
      rule: 'synth/ignored',
      file: '.gitignore',
      line: 2,
      message: expect.stringContaining(path),
    });
    expect(json(root, 'lint').summary.unchecked[0].subjects).toEqual([path]);
    expect(json(root, 'diff', '--base', 'HEAD').unknown[0]).toContain(`${path} is left out, because Git ignores`);
    write(root, { '.gitignore': `*.tmp\n${pattern}\n${/!\S+/.exec(finding.fix)[0]}\n` });
    expect(json(root, 'synth').findings).toEqual([]);
    expect(git(root, 'status', '--short', '-uall')).toContain('dist/edge/logs/fleet.yaml');
  });

  test('has a fix that names each file', () => {
    const root = folder({
      '.gitignore': '*.pem\n',
      ...bundleProgram('web', "{ helm, files: { 'a.pem': '', 'b.pem': '' } }"),
    });
    expect(json(root, 'synth').findings[0].fix).toMatch(/contains no credential.*!a\.pem.*!b\.pem/);
  });

  test('is not reported when a nearer .gitignore includes it again', () => {
    const root = folder({ '.gitignore': 'logs\n', 'dist/.gitignore': '!logs\n', ...bundleProgram('logs', '{ helm }') });
    expect(json(root, 'synth').findings).toEqual([]);
    expect(json(root, 'lint').summary.checked['fleet.yaml']).toBe(1);
  });

  test('makes the diff unknown in a fresh clone, where it does not exist', () => {
    const root = commit(
      folder({
        '.gitignore': 'dist\n',
        'package.json': '{ "devDependencies": { "cdk8s-waves": "*" } }',
        ...childProgram('a'),
      }),
    );
    expect(json(root, 'diff', '--base', 'HEAD').verdict).toBe('unknown');
  });
});
