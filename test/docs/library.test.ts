import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run, waves } from '../support/cli';
import { folder } from '../support/files';
import { PACKAGE_ROOT } from '../support/paths';

test("the examples in docs/library.md compile and pass in the tutorial's project", () => {
  const page = readFileSync(join(PACKAGE_ROOT, 'docs/library.md'), 'utf8');
  const blocks = [...page.matchAll(/^```ts file=(\S+)\n(.*?)^```$/gms)];
  const examples = Object.fromEntries(blocks.map(([, file, text]) => [file, text]));
  const root = folder({ ...examples, 'package.json': '{}' });
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(PACKAGE_ROOT, join(root, 'node_modules/cdk8s-waves'));
  for (const name of ['cdk8s', 'constructs', 'tsx', '@types']) {
    symlinkSync(join(PACKAGE_ROOT, 'node_modules', name), join(root, 'node_modules', name));
  }
  expect([waves(root, 'init').status, waves(root, 'synth').status]).toEqual([0, 0]);

  const tsc = join(PACKAGE_ROOT, 'node_modules/.bin/tsc');
  expect(run(root, tsc, ['--noEmit', '--types', 'node'])).toMatchObject({ status: 0, all: '' });

  const args = ['--require', 'tsx/cjs', '--test', '--test-reporter=tap', ...Object.keys(examples)];
  const { stdout } = run(root, process.execPath, args);
  expect(stdout).toContain('# pass 5\n# fail 0\n');
});
