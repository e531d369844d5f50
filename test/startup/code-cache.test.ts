import { execFile } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { NOBODY, run } from '../support/cli';
import { folder } from '../support/files';
import { PACKAGE_ROOT } from '../support/paths';
import { NEWEST_NODE, needs } from '../support/requirements';

const APPLICATION = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: web }
spec:
  projekt: default
`;

// A copy of the package, whose cache no other test uses.
const home = folder();
const cache = join(home, 'build/code-cache');
const bin = join(home, 'build/src/cli/main.js');
const project = folder({ 'web.yaml': APPLICATION });

const lint = (options = {}, node = process.execPath) => run(project, node, [bin, 'lint'], options);
const cacheFiles = () => readdirSync(cache).map((name) => join(cache, name));
const emptyCache = () => run(home, 'rm', ['-rf', cache]);

/** Runs `work` while a file of the package has an edit. The file keeps its time of modification. */
function withEdit(path, before, after, work) {
  const file = join(home, path);
  const text = readFileSync(file, 'utf8');
  const save = (content) => {
    writeFileSync(file, content);
    utimesSync(file, 0, 0);
  };
  expect(text).toContain(before);
  save(text);
  lint();
  save(text.replace(before, after));
  try {
    work();
  } finally {
    save(text);
  }
}

let expected: ReturnType<typeof lint>;

beforeAll(() => {
  const isNeeded = (path) => !/code-cache($|\/)|\.d\.ts$/.test(path);
  cpSync(join(PACKAGE_ROOT, 'build'), join(home, 'build'), { recursive: true, filter: isNeeded });
  cpSync(join(PACKAGE_ROOT, 'package.json'), join(home, 'package.json'));
  symlinkSync(join(PACKAGE_ROOT, 'node_modules'), join(home, 'node_modules'));
  // This runs the same commands with the loader of Node.js.
  expected = run(project, process.execPath, [join(home, 'build/src/cli/program.js'), 'lint']);
  expect(expected).toMatchObject({ status: 1, stdout: expect.stringContaining('schema/unknown-field') });
});

beforeEach(emptyCache);

test('the first run writes the cache, and the next only reads it', () => {
  expect(lint()).toEqual(expected);
  const [file, ...others] = cacheFiles();
  const { ino } = statSync(file);
  expect(lint()).toEqual(expected);
  expect([others, statSync(file).ino]).toEqual([[], ino]);
});

test('the cache has nothing of the repository', () => {
  run(folder({ 'web.yaml': APPLICATION.replace('default', 'hunter2') }), process.execPath, [bin, 'lint']);
  expect(readFileSync(cacheFiles()[0]).includes('hunter2')).toBe(false);
});

test('a run that needs more modules adds them', () => {
  run(project, process.execPath, [bin, 'lint', '--help']);
  const { size } = statSync(cacheFiles()[0]);
  expect(lint()).toEqual(expected);
  expect(statSync(cacheFiles()[0]).size).toBeGreaterThan(2 * size);
});

test('a file that has changed is read again, even with the same size and time of modification', () => {
  withEdit('build/src/output/lint-text.js', 'Checked ', 'CHECKED ', () => {
    expect(lint().stdout).toBe(expected.stdout.replace('Checked ', 'CHECKED '));
  });
});

test.each([
  ['empty', () => Buffer.alloc(0)],
  ['cut short', (bytes) => bytes.subarray(0, bytes.length / 2)],
  ['overwritten in the middle', (bytes) => bytes.fill(7, bytes.length >> 1, (bytes.length >> 1) + 50_000)],
])('a cache that is %s is replaced', (_, damage) => {
  lint();
  const [file] = cacheFiles();
  const damaged = damage(readFileSync(file));
  writeFileSync(file, damaged);
  expect(lint()).toEqual(expected);
  expect(readFileSync(file).equals(damaged)).toBe(false);
});

test('another Node.js has a cache of its own, and cannot use this one', needs(NEWEST_NODE), () => {
  const otherNode = join(NEWEST_NODE.path, 'node');
  lint();
  const [own] = cacheFiles();
  expect(lint({}, otherNode)).toEqual(expected);
  const [other] = cacheFiles().filter((file) => file !== own);
  const [ownBytes, otherBytes] = [readFileSync(own), readFileSync(other)];
  writeFileSync(own, otherBytes);
  writeFileSync(other, ownBytes);
  expect([lint(), lint({}, otherNode)]).toEqual([expected, expected]);
});

test('a user who cannot write to the package gets the same result, with and without a cache', () => {
  // Root ignores permissions.
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY, env: { HOME: project } } : {};
  for (const path of [dirname(home), home, project]) chmodSync(path, 0o755);
  chmodSync(dirname(cache), 0o555);
  const withoutCache = lint(user);
  chmodSync(dirname(cache), 0o755);
  expect(readdirSync(dirname(cache))).not.toContain('code-cache');

  run(project, process.execPath, [bin, 'lint', '--help']);
  chmodSync(cache, 0o555);
  const withOutdatedCache = lint(user);
  chmodSync(cache, 0o755);
  expect([withoutCache, withOutdatedCache]).toEqual([expected, expected]);
  expect(cacheFiles()).toHaveLength(1);
});

test('runs at the same time leave one whole cache', async () => {
  const start = () => promisify(execFile)(process.execPath, [bin, 'lint'], { cwd: project }).catch((error) => error);
  const results = await Promise.all([start(), start(), start(), start()]);
  expect(results.map(({ stdout }) => stdout)).toEqual(Array(4).fill(expected.stdout));
  expect([cacheFiles().length, lint()]).toEqual([1, expected]);
});

test('a stack trace names the same files and lines as without the cache', () => {
  const debug = { env: { WAVES_DEBUG: '1' } };
  const framesOf = ({ stderr }) => stderr.match(/build\/src\/(lint|commands)\/[\w/-]+\.js:\d+:\d+/g);
  withEdit('build/src/lint/check.js', '    requireKnownRules(repository);', '    null.field;', () => {
    const plain = framesOf(run(project, process.execPath, [join(home, 'build/src/cli/program.js'), 'lint'], debug));
    expect(plain[0]).toMatch(/^build\/src\/lint\/check\.js/);
    expect([framesOf(lint(debug)), framesOf(lint(debug))]).toEqual([plain, plain]);
  });
});

describe('the library shares cdk8s with the app', () => {
  const check = 'console.log(new GitOpsApp() instanceof App);';
  const cdk8s = JSON.stringify(join(PACKAGE_ROOT, 'node_modules/cdk8s/lib/index.js'));
  const waves = JSON.stringify(join(home, 'build/lib/index.js'));
  const required = [`const { App } = require(${cdk8s});`, `const { GitOpsApp } = require(${waves});`];
  const imported = [`import { App } from ${cdk8s};`, `import { GitOpsApp } from ${waves};`];

  test.each([
    ['required first', 'main.cjs', required.toReversed()],
    ['required last', 'main.cjs', required],
    ['imported first', 'main.mjs', imported.toReversed()],
    ['imported last', 'main.mjs', imported],
  ])('if it is %s', (_, file, lines) => {
    const root = folder({ [file]: [...lines, check].join('\n') });
    const runs = [1, 2].map(() => run(root, process.execPath, [file]).all);
    expect(runs).toEqual(['true\n', 'true\n']);
  });
});
