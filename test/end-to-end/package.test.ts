import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { run as runProgram, USER_ENVIRONMENT } from '../support/cli';
import { filesIn, folder, write } from '../support/files';
import { commit, git } from '../support/git';
import { applicationSet, clusters } from '../support/manifests';
import { PACKAGE_ROOT } from '../support/paths';
import { NEWEST_NODE, needs } from '../support/requirements';

const run = (cwd, command, args, { env = {} } = {}) =>
  runProgram(cwd, command, args, { env: { ...USER_ENVIRONMENT, ...env } });
const tool = (name) => join(PACKAGE_ROOT, 'node_modules/.bin', name);

function install(root, ...packages) {
  const { status, all } = run(root, 'npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', ...packages]);
  expect(status, all).toBe(0);
}

/** A Git repository of this checkout's files as they are now. */
function snapshot() {
  const files = git(PACKAGE_ROOT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard')
    .split('\0')
    .filter((file) => file && existsSync(join(PACKAGE_ROOT, file)));
  return commit(folder(Object.fromEntries(files.map((file) => [file, readFileSync(join(PACKAGE_ROOT, file))]))));
}

function pack() {
  // Packing the checkout itself would rebuild it under the other tests.
  const { scripts, ...manifest } = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8'));
  const copy = folder({ 'package.json': JSON.stringify(manifest) });
  run(PACKAGE_ROOT, 'cp', ['-r', 'build', 'schemas', 'README.md', 'LICENSE', copy]);
  return join(copy, run(copy, 'npm', ['pack', '--silent']).stdout.trim());
}

let tarball: string;
beforeAll(() => {
  tarball = pack();
});

describe('a new user runs init, synth and lint', () => {
  const installAndRun = (from, env = {}) => {
    const root = folder({ 'package.json': '{ "private": true }' });
    const steps = [
      ['install', '--prefer-offline', '--no-audit', '--no-fund', from],
      ...['init', 'synth', 'lint'].map((name) => ['exec', '--no', 'waves', name]),
    ];
    const outputs = steps.map((args) => {
      const { status, all } = run(root, 'npm', args, { env });
      expect(status, all).toBe(0);
      return all;
    });
    expect(outputs[2]).toContain('Wrote dist');
    expect(outputs.slice(1).join('')).not.toMatch(/warning|error/i);
    return root;
  };

  test('from a Git URL, and gets only what is needed', () => {
    const files = Object.keys(filesIn(join(installAndRun(`git+file://${snapshot()}`), 'node_modules/cdk8s-waves')));
    const needed =
      /^(build\/.*\.(js|d\.ts|css)|schemas\/[\w-]+\.schema\.json|package\.json|README\.md|LICENSE|node_modules\/.*)$/;
    // The commands above have each written a code cache.
    const others = files.filter((file) => !needed.test(file)).map((file) => file.replace(/-v\d.*/, ''));
    expect(others).toEqual(['commands', 'library', 'lint'].map((name) => `build/code-cache/${name}`));
  }, 300_000);

  test('from a tarball', () => expect(filesIn(installAndRun(tarball))).toHaveProperty(['dist/apps.k8s.yaml']));

  test('on the newest long-term release of Node.js', needs(NEWEST_NODE), () => {
    const env = { PATH: `${NEWEST_NODE.path}:${process.env.PATH}` };
    expect(run(installAndRun(tarball, env), 'npm', ['exec', '-c', 'node -v'], { env }).stdout).toBe(
      run(PACKAGE_ROOT, join(NEWEST_NODE.path, 'node'), ['-v']).stdout,
    );
  });
});

describe('the packed package, installed in a new folder', () => {
  const root = folder({
    'package.json': '{ "private": true }',
    'cdk8s.yaml': 'app: npx tsx main.ts\n',
    ...Object.fromEntries(
      ['guestbook', 'addons/cert-manager', 'addons/ingress', 'addons/db-orders', 'addons/shop'].map((path) => [
        `${path}/README.md`,
        '',
      ]),
    ),
    'main.ts': readFileSync(join(PACKAGE_ROOT, 'test/fixtures/design/main.ts'), 'utf8'),
    'clusters.yaml': JSON.stringify({ clusters: clusters({ dev: 1, qa: 2, prod: 4 }) }),
    'tsconfig.json':
      '{ "compilerOptions": { "strict": true, "module": "node16", "target": "es2022", "types": [] }, "files": ["main.ts"] }',
  });
  const output = (command, ...args) => {
    rmSync(join(root, 'dist'), { recursive: true, force: true });
    const { status, all } = run(root, command, args);
    expect(status, all).toBe(0);
    expect(all).not.toMatch(/: (error|warning):/);
    return filesIn(join(root, 'dist'));
  };

  beforeAll(() => {
    install(root, tarball);
  });

  test('gives the same manifests under waves synth, cdk8s synth and ts-node', () => {
    const files = output('npx', '--no-install', 'waves', 'synth');
    expect(Object.keys(files)).toEqual(
      expect.arrayContaining([
        'apps.k8s.yaml',
        'bootstrap.k8s.yaml',
        'bootstrap/shop.yaml',
        'edge.k8s.yaml',
        'edge/agent/fleet.yaml',
      ]),
    );
    expect(output(tool('cdk8s'), 'synth')).toEqual(files);
    expect(output(tool('ts-node'), 'main.ts')).toEqual(files);
  });

  test('is a validation plugin for the real cdk8s-cli', () => {
    const app = (limit) =>
      `const k = require('cdk8s'), app = new k.App();\nnew k.ApiObject(new k.Chart(app, 'c'), 'web', ${applicationSet('web', { strategy: { type: 'RollingSync', rollingSync: { steps: [{ maxUpdate: limit }] } } })});\napp.synth();`;
    const config = `app: node main.js\nvalidations: [{ package: ${root}/node_modules/cdk8s-waves, class: WavesValidation, version: 0.1.0 }]\n`;
    const validate = (limit) =>
      run(write(join(root, 'plugin'), { 'cdk8s.yaml': config, 'main.js': app(limit) }), tool('cdk8s'), ['synth']);
    expect(validate('ten')).toMatchObject({ status: 2, all: expect.stringContaining('appset/max-update') });
    expect(validate(10).status).toBe(0);
  });

  test('provides hooks for the real pre-commit, from a Git URL', { ...needs('pre-commit'), timeout: 300_000 }, () => {
    const origin = snapshot();
    const hooks = [{ id: 'waves-lint' }, { id: 'waves-synth-check' }];
    write(root, {
      '.gitignore': 'node_modules\nplugin\n',
      '.pre-commit-config.yaml': JSON.stringify({
        repos: [{ repo: `file://${origin}`, rev: git(origin, 'rev-parse', 'HEAD').trim(), hooks }],
      }),
    });
    const env = { PRE_COMMIT_HOME: folder() };
    const hook = () => run(commit(root), 'pre-commit', ['run', '--all-files'], { env });
    expect(hook().all).toMatch(/waves lint\.+Passed\nwaves synth --check\.+Passed/);
    write(root, { 'dist/apps.k8s.yaml': filesIn(join(root, 'dist'))['apps.k8s.yaml'].replace('25%', 'some') });
    expect(hook()).toMatchObject({
      status: 1,
      all: expect.stringMatching(/appset\/max-update.*differs +dist\/apps.k8s.yaml/s),
    });
  });

  test('loads from an ES module', () => {
    write(root, { 'main.mjs': "import { GitOpsApp } from 'cdk8s-waves';\nconsole.log(typeof GitOpsApp);" });
    expect(run(root, process.execPath, ['main.mjs']).all).toBe('function\n');
  });
});
