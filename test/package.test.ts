import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { clusters, filesIn, folder, HOME, run, write } from './helpers';

const tool = (name) => join(HOME, 'node_modules/.bin', name);

function install(root, ...packages) {
  const { status, all } = run(root, 'npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', ...packages]);
  expect(status, all).toBe(0);
}

describe('the packed package, installed in a new folder', () => {
  const root = folder({
    'package.json': '{ "private": true }',
    'cdk8s.yaml': 'app: npx tsx main.ts\n',
    'main.ts': readFileSync(join(HOME, 'test/fixtures/design/main.ts'), 'utf8'),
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
    // Packing the checkout itself would rebuild it under the other tests.
    const { scripts, ...manifest } = JSON.parse(readFileSync(join(HOME, 'package.json'), 'utf8'));
    const copy = folder({ 'package.json': JSON.stringify(manifest) });
    run(HOME, 'cp', ['-r', ...manifest.files, 'README.md', 'LICENSE', copy]);
    install(root, join(copy, run(copy, 'npm', ['pack', '--silent']).stdout.trim()));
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

  test('loads from an ES module', () => {
    write(root, { 'main.mjs': "import { GitOpsApp } from 'cdk8s-waves';\nconsole.log(typeof GitOpsApp);" });
    expect(run(root, process.execPath, ['main.mjs']).all).toBe('function\n');
  });
});
