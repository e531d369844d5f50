import { chmodSync, existsSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { json, run, waves, wavesWithMode } from '../support/cli';
import { folder, write } from '../support/files';
import { commit, git } from '../support/git';
import { errorAndWarningRules } from '../support/lint';
import { application } from '../support/manifests';
import { BIN } from '../support/paths';
import { bundleProgram, configMap, outputOf, SYNTH_FROM_SRC } from '../support/source-folders';

describe.each([
  ['the YAML source', {}, SYNTH_FROM_SRC, ''],
  ["a bundle's directory", bundleProgram(), ['synth'], 'edge/web'],
])('in %s', (_, project, command, place) => {
  const copied = (root) => outputOf(root, place).filter((file) => file !== 'fleet.yaml');
  const start = (files) => commit(folder({ ...project, 'src/a.yaml': configMap('a'), ...files }));

  test('links to elsewhere in the repository are followed', () => {
    const root = start({ 'shared/b.yaml': configMap('b'), 'shared/more/c.yaml': configMap('c') });
    symlinkSync('../shared/b.yaml', join(root, 'src/b.yaml'));
    symlinkSync('../shared/more', join(root, 'src/more'));
    expect(waves(root, ...command).status).toBe(0);
    expect(copied(root)).toEqual(['a.yaml', 'b.yaml', 'more/c.yaml']);
  });

  test.each([
    ['nowhere', () => '../gone.yaml', 'does not exist in this repository'],
    ['outside', () => join(folder({ 'x.yaml': configMap('x') }), 'x.yaml'), 'does not exist in this repository'],
    ['to a folder above it', () => '..', 'contains the link itself'],
    ['to an ignored file', () => '../private/key.yaml', 'Git ignores'],
  ])('a link that leads %s stops synth', (_, target, problem) => {
    const root = start({ '.gitignore': 'private\n', 'private/key.yaml': configMap('key') });
    symlinkSync(target(), join(root, 'src/link'));
    expect(waves(root, ...command)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(`src/link is a link to .*${problem}`),
    });
    expect(existsSync(join(root, 'dist'))).toBe(false);
  });

  test('what Git ignores is left out, unless it is tracked', () => {
    const root = start({
      '.gitignore': '.env\n/src/*.local.yaml\n',
      'src/.env': 'TOKEN=1',
      'src/b.local.yaml': configMap('b'),
    });
    write(root, {
      '.git/info/exclude': '/src/notes.txt\n',
      'src/notes.txt': 'mine',
      'src/c.local.yaml': configMap('c'),
    });
    git(root, 'add', '--force', 'src/c.local.yaml');
    expect(waves(root, ...command).status).toBe(0);
    expect(copied(root)).toEqual(['a.yaml', 'c.local.yaml']);
  });

  test('without Git, a source that matches .gitignore stops synth, since it may be tracked', () => {
    const root = start({ '.gitignore': '*.local.yaml\n', 'src/b.local.yaml': configMap('b') });
    git(root, 'add', '--force', 'src/b.local.yaml');
    waves(root, ...command);
    const bin = folder();
    symlinkSync(process.execPath, join(bin, 'node'));
    expect(run(root, process.execPath, [BIN, ...command], { env: { PATH: bin } })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('only Git knows whether it is tracked: cannot run git'),
    });
    expect(copied(root)).toEqual(['a.yaml', 'b.local.yaml']);
  });

  test('a source folder that Git ignores completely is still read, because the user named it', () => {
    const root = start({ '.gitignore': '/src/*\n' });
    expect(waves(root, ...command).status).toBe(0);
    expect(copied(root)).toEqual(['a.yaml']);
  });

  test('in a source folder that Git ignores completely, the other ignore patterns still apply', () => {
    const root = start({ '.gitignore': '/src/\n*.key\nsrc\n', 'src/tls.key': 'private' });
    expect(waves(root, ...command).status).toBe(0);
    expect(copied(root)).toEqual(['a.yaml']);
  });

  test('without Git, files in .git/info/exclude are not copied', () => {
    const root = write(start({}), { '.git/info/exclude': '*.key\n', 'src/tls.key': 'private' });
    const bin = folder();
    symlinkSync(process.execPath, join(bin, 'node'));
    expect(run(root, process.execPath, [BIN, ...command], { env: { PATH: bin } }).status).toBe(2);
    expect(existsSync(join(root, 'dist'))).toBe(false);
  });

  test('a submodule uses its own ignore patterns, and stops synth while it is not checked out', () => {
    const root = start({ '.gitignore': '/src/**/b.yaml\n' });
    const other = commit(folder({ 'b.yaml': configMap('b') }));
    git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', other, 'src/vendor');
    expect(waves(root, ...command).status).toBe(0);
    git(commit(root), 'submodule', 'deinit', '--all');
    expect(waves(root, ...command)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('src/vendor is a submodule that is not checked out'),
    });
    expect(copied(root)).toEqual(['a.yaml', 'vendor/b.yaml']);
  });

  test('a file outside a sparse checkout stops synth, and a deleted one does not', () => {
    const root = start({ 'src/inner/b.yaml': configMap('b'), 'other/c.yaml': configMap('c') });
    expect(waves(root, ...command).status).toBe(0);
    git(commit(root), 'sparse-checkout', 'set', '--no-cone', '/*', '!/src/inner/');
    expect(waves(root, ...command)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('src/inner/b.yaml is outside this sparse checkout'),
    });
    git(root, 'sparse-checkout', 'set', '--no-cone', '/*', '!/other/');
    rmSync(join(root, 'src/a.yaml'));
    expect(waves(root, ...command).status).toBe(0);
    expect(copied(root)).toEqual(['inner/b.yaml']);
  });

  test('a file that a kustomization needs is reported if it is left out', () => {
    const root = start({
      '.gitignore': '*.env\n',
      'src/kustomization.yaml': 'resources: [a.yaml]\nsecretGenerator: [{ name: s, envs: [prod.env] }]\n',
      'src/prod.env': 'TOKEN=1',
      'src/unused.env': 'TOKEN=2',
    });
    expect(json(root, ...command).findings).toMatchObject([
      { rule: 'synth/invalid', severity: 'warning', message: expect.stringContaining('needs prod.env') },
    ]);
  });

  test.each(['src/inner', 'src/inner/b.yaml'])('an unreadable %s stops synth, and its output stays', (path) => {
    const root = folder({ ...project, 'src/a.yaml': configMap('a'), 'src/inner/b.yaml': configMap('b') });
    expect(waves(root, ...command).status).toBe(0);
    expect(wavesWithMode(root, { [path]: 0 }, ...command)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(`^waves: .*cannot read ${path}: permission is denied\n$`),
    });
    expect(copied(root)).toEqual(['a.yaml', 'inner/b.yaml']);
  });

  test('files keep their bytes and mode', () => {
    const files = {
      'init.yaml': Buffer.from('#cloud-config\r\npackages: [git]\r\n'),
      'names.json': Buffer.from('{ "name": "caf\xe9" }', 'latin1'),
      'hook.sh': Buffer.from('#!/bin/sh\n'),
    };
    const root = start(Object.fromEntries(Object.entries(files).map(([name, bytes]) => [`src/${name}`, bytes])));
    const output = (name) => join(root, 'dist', place, name);
    expect(waves(root, ...command).status).toBe(0);
    for (const [name, bytes] of Object.entries(files)) expect(readFileSync(output(name))).toEqual(bytes);
    chmodSync(join(root, 'src/hook.sh'), 0o750);
    expect(waves(root, ...command, '--check').status).toBe(1);
    expect(waves(root, ...command).status).toBe(0);
    expect(statSync(output('hook.sh')).mode & 0o777).toBe(0o750);
  });
});

describe('a file that Fleet needs, and that is left out', () => {
  const chart = { 'src/chart/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n' };
  const values = (file) => ({ chart: 'chart', valuesFiles: [file] });
  const findingsOf = (helm, files) => {
    const project = bundleProgram('web', JSON.stringify({ directory: 'src', helm }));
    return json(commit(folder({ '.gitignore': '*.local.yaml\n*.tgz\n', ...project, ...chart, ...files })), 'synth')
      .findings;
  };

  test.each(['values.local.yaml', '.values.yaml'])('is an error: %s', (file) =>
    expect(findingsOf(values(file), { [`src/${file}`]: 'a: 1' })).toMatchObject([
      { severity: 'error', line: 2, message: expect.stringContaining(`needs ${file} for helm.valuesFiles`) },
    ]),
  );

  test('is an error in the YAML source too', () => {
    const files = { 'src/fleet.yaml': JSON.stringify({ helm: values('a.local.yaml') }), 'src/a.local.yaml': 'a: 1' };
    const root = commit(folder({ '.gitignore': '*.local.yaml\n', ...chart, ...files }));
    expect(json(root, ...SYNTH_FROM_SRC).findings).toMatchObject([{ severity: 'error', file: 'src/fleet.yaml' }]);
  });

  test('is a warning for a packed chart, and only if Fleet may not fetch it', () => {
    const files = { 'src/chart/charts/db-1.0.0.tgz': 'packed' };
    expect(findingsOf({ chart: 'chart' }, files)).toEqual([]);
    expect(findingsOf({ chart: 'chart', disableDependencyUpdate: true }, files)).toMatchObject([
      { severity: 'warning', message: expect.stringContaining('chart/charts/db-1.0.0.tgz') },
    ]);
  });
});

test('a file that is compiled through a link is not also linted as a plain manifest', () => {
  const root = folder({
    'waves.yaml': 'source: src\n',
    'src/root.yaml': application('root', { path: 'dist/apps' }),
    'src/apps/db.yaml': application('db'),
    'shared/api.yaml': application('api', { dependsOn: { selectors: [{ namePattern: ['db'] }] } }),
  });
  symlinkSync('../../shared/api.yaml', join(root, 'src/apps/api.yaml'));
  expect(json(root, 'synth').added).toContain('apps/api.yaml');
  expect(errorAndWarningRules(json(root, 'lint'))).toEqual([]);
});
