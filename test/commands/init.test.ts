import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { waves } from '../support/cli';
import { filesIn, folder } from '../support/files';
import { application } from '../support/manifests';

test('init creates a project that synthesizes without edits, and overwrites nothing', () => {
  const root = folder();
  expect(waves(root, 'init').status).toBe(0);
  expect(waves(root, 'synth').all).not.toMatch(/error|warning/);
  expect(filesIn(root)['dist/apps.k8s.yaml']).toContain('cdk8s-waves/release');
  expect(waves(root, 'init')).toMatchObject({ status: 2, stderr: expect.stringContaining('already has cdk8s.yaml') });
});

test('init writes the releases.yaml that promote --init would', () => {
  const root = folder();
  waves(root, 'init');
  const written = filesIn(root)['releases.yaml'];
  rmSync(join(root, 'releases.yaml'));
  expect(waves(root, 'promote', '--init').status).toBe(0);
  expect(filesIn(root)['releases.yaml']).toBe(written);
});

test('init keeps a main.ts that import wrote, and stops at any other main.ts', () => {
  const root = folder({ 'apps/web.yaml': application('web') });
  expect(waves(root, 'import', '--output', 'main.ts').status).toBe(0);
  const imported = filesIn(root)['main.ts'];
  expect([waves(root, 'init').status, waves(root, 'synth').status]).toEqual([0, 0]);
  expect(filesIn(root)['main.ts']).toBe(imported);
  expect(waves(folder({ 'main.ts': 'serve();' }), 'init').status).toBe(2);
});
