import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { run } from '../support/cli';
import { filesIn, folder, write } from '../support/files';
import { BIN, PACKAGE_ROOT } from '../support/paths';

const PRELOAD = join(__dirname, '../support/overtaking-synth.cjs');

const yaml = (name) => ({ [`src/${name}.yaml`]: `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\n` });
const app = (name) => ({
  'main.js': `const w = require(${JSON.stringify(PACKAGE_ROOT)}), repoURL = 'https://example.com/platform.git';
const app = new w.GitOpsApp({ repoURL, path: 'dist' });
new w.FleetBundle(new w.FleetRepo(app, 'edge'), '${name}', { files: { 'notes.txt': 'text' } });
app.synth();
`,
});

describe('a synth that is overtaken by another while it reads the old output', () => {
  test.each([
    ['a YAML source', yaml, [BIN, 'synth', '--from', 'src']],
    ['an app', app, ['main.js']],
  ])('still succeeds, for %s', (_, source, command) => {
    const synth = (root, env) => run(root, process.execPath, ['--require', PRELOAD, ...command], { env });
    const model = folder(source('old'));
    expect(synth(model).status).toBe(0);
    for (const file of Object.keys(source('old'))) rmSync(join(model, file));
    const project = filesIn(write(model, source('new')));
    const log = join(folder(), 'log');
    expect(synth(model, { OVERTAKE_LOG: log }).status).toBe(0);

    // The new output has other parts than the old, so these are the reads that can find their file gone.
    const reads = readFileSync(log, 'utf8').split('\n');
    const moments = [...reads.keys()].filter((index) => /-old-/.test(reads[index]));
    expect(moments.length).toBeGreaterThan(0);
    for (const index of moments) {
      const root = folder(project);
      expect(synth(root, { OVERTAKE_AT: `${index + 1}` })).toMatchObject({ status: 0 });
      expect(filesIn(root)).toEqual(filesIn(model));
    }
  });
});

test('a synth succeeds if another moves the output aside just as its path is resolved', () => {
  const root = folder({
    ...yaml('a'),
    'aside.cjs': `const fs = require('node:fs'), { realpathSync } = fs;
fs.realpathSync = (path) => {
  if (path !== process.cwd() + '/dist') return realpathSync(path);
  fs.renameSync('dist', 'aside');
  try { return realpathSync(path); } finally { fs.renameSync('aside', 'dist'); }
};`,
  });
  const command = [BIN, 'synth', '--from', 'src'];
  expect(run(root, process.execPath, command).status).toBe(0);
  const files = filesIn(root);
  expect(run(root, process.execPath, ['--require', './aside.cjs', ...command])).toMatchObject({ status: 0 });
  expect(filesIn(root)).toEqual(files);
});
