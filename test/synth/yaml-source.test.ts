import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { filesIn, folder, write } from '../support/files';
import { PACKAGE_ROOT } from '../support/paths';
import { program } from '../support/synth';

const SOURCE = Object.fromEntries(
  Object.entries(filesIn(join(PACKAGE_ROOT, 'examples/yaml'))).flatMap(([path, text]) =>
    path.startsWith('src/') ? [[path, text.replace('examples/yaml/', '')]] : [],
  ),
);
const errorsAndWarnings = (result) =>
  result.findings
    .filter(({ severity }) => severity !== 'info')
    .map(({ rule, file, line }) => `${rule} ${file}:${line}`);

describe('YAML as the source', () => {
  test('keeps comments, scalars such as `on`, and other files', () => {
    const root = folder({
      ...SOURCE,
      'src/notes.txt': 'as is',
      'src/apps/api.yaml': SOURCE['src/apps/api.yaml'].replace('prune: true', 'prune: on'),
    });
    expect(waves(root, 'synth', '--from', 'src').status).toBe(0);
    const files = filesIn(join(root, 'dist'));
    expect(files['apps/api.yaml']).toMatch(/# The API migrates.*sync-wave: "1".*prune: on/s);
    expect(files['web.yaml']).toMatch(/maxUpdate: 50%.*# the steps test this/s);
    expect(files['web.yaml'] + files['apps/api.yaml']).not.toMatch(/RolloutStrategy|dependsOn/);
    expect(files['notes.txt']).toBe('as is');
    expect(waves(root, 'synth', '--check').status).toBe(0);
  });

  test('is linted at its own lines, and is an error outside the source folder', () => {
    const root = folder({ ...SOURCE, 'src/web.yaml': SOURCE['src/web.yaml'].replace('50%', 'half') });
    expect(new Set(json(root, 'lint').findings.map(({ rule }) => rule))).toEqual(new Set(['source/uncompiled']));
    expect(errorsAndWarnings(json(write(root, { 'waves.yaml': 'source: src' }), 'lint', 'src'))).toEqual([
      'appset/max-update src/web.yaml:11',
    ]);
  });

  test('can be included in an app', () => {
    const root = folder({
      ...SOURCE,
      'web/README.md': '',
      ...program(
        "new w.YamlSource(app, 'yaml', { directory: 'src' });\nnew w.Application(new k.Chart(app, 'own'), 'own', { source });",
      ),
    });
    expect(json(root, 'synth').added).toEqual(expect.arrayContaining(['apps/api.yaml', 'own.k8s.yaml']));
    expect(errorsAndWarnings(json(root, 'lint'))).toEqual([]);
  });
});
