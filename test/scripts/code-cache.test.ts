import { cpSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../support/cli';
import { folder, write } from '../support/files';
import { PACKAGE_ROOT } from '../support/paths';

const PRELOAD = 'scripts/code-cache-preload.cjs';

/** A checkout with a small build, and a function that runs it with a cache of its own. */
function checkout(files) {
  const root = folder(files);
  const cache = folder();
  cpSync(join(PACKAGE_ROOT, PRELOAD), join(root, PRELOAD));
  const env = { NODE_OPTIONS: `--require ./${PRELOAD}`, CODE_CACHE_FOLDER: cache };
  return { root, cache, output: () => run(root, process.execPath, ['build/main.js'], { env }).all };
}

test('the code of a file is used again, until the file changes', () => {
  const { root, cache, output } = checkout({ 'build/main.js': "console.log('old');" });
  const entries = () => readdirSync(cache).map((name) => statSync(join(cache, name)).ino);
  expect(output()).toBe('old\n');
  const saved = entries();
  expect(saved).toHaveLength(1);
  expect(output()).toBe('old\n');
  expect(entries()).toEqual(saved);

  // V8 itself compares only the length of the source.
  write(root, { 'build/main.js': "console.log('new');" });
  expect(output()).toBe('new\n');
});

test('modules load as they do without the cache', () => {
  const { root, output } = checkout({
    'build/main.js': `#!/usr/bin/env node
const first = require('./a/first');
console.log(first === require('./a/../a/first.js'), first.second, require('./b'), require('./data.json'));
for (const attempt of [1, 2]) try { require('./fails'); } catch (error) { console.log(attempt, error.stack.split('\\n')[1]); }`,
    'build/a/first.js': "exports.name = 'first';\nexports.second = require('../second');",
    'build/second.js': "module.exports = [require('./a/first').name, __filename, require.resolve('./b')];",
    'build/b/index.js': 'module.exports = __dirname;',
    'build/data.json': '[1]',
    'build/fails.js': "\nthrow new Error('no');",
  });
  const usual = run(root, process.execPath, ['build/main.js'], { env: { NODE_OPTIONS: '' } });
  expect(usual.status).toBe(0);
  expect([output(), output()]).toEqual([usual.all, usual.all]);
});
