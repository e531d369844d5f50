import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { filesIn, folder, write } from '../support/files';
import { commit, git } from '../support/git';
import { application } from '../support/manifests';
import { child, config, FROM, outputOf, synthesized } from '../support/source-folders';
import { program } from '../support/synth';

describe('the state', () => {
  test('may lose a generated file, which is found by its header', () => {
    const root = synthesized(child('a'));
    cpSync(join(synthesized(child('b')), 'dist/root/b.yaml'), join(root, 'dist/root/b.yaml'));
    write(root, { 'dist/root/mine.yaml': config('mine') });
    expect(waves(root, 'synth', '--check')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('stale    dist/root/b.yaml'),
    });
    expect(json(root, 'synth').removed).toEqual(['root/b.yaml']);
  });

  test('leaves the output of another project alone, even inside its own', () => {
    const root = synthesized(child('a'));
    cpSync(join(synthesized(child('b')), 'dist'), join(root, 'dist/team'), { recursive: true });
    expect(json(root, 'synth').removed).toEqual([]);
  });

  const parts = program(`const root = new w.AppOfApps(app, 'root'), edge = new w.FleetRepo(app, 'edge');
const base = new w.Application(root, 'base', { source, labels: { tier: 'base' } });
for (const name of require('fs').readdirSync('names')) {
  new w.Application(root, name, { source, dependsOn: [base, { labels: { tier: 'base' } }] });
  new w.FleetBundle(edge, name, { files: { 'a.yaml': ${JSON.stringify(config('a'))} }, strategy: { steps: [{ name: 'all', manual: true }] } });
}`);

  test.each([
    ['constructs', parts, (name) => ({ [`names/${name}`]: '' }), ['synth']],
    ['the YAML source', {}, (name) => ({ [`src/${name}.yaml`]: application(name) }), FROM],
    [
      'a chart',
      { 'src/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n' },
      (name) => ({ [`src/templates/${name}.yaml`]: config(name) }),
      FROM,
    ],
  ])('merges without conflict when two branches each add an object to %s', (_, project, added, command) => {
    const root = commit(folder(project));
    const change = (name) => {
      expect(waves(write(root, added(name)), ...command).status).toBe(0);
      commit(root);
    };
    change('a');
    git(root, 'branch', 'other');
    change('b');
    git(root, 'checkout', 'other');
    change('c');
    git(root, 'merge', '--no-edit', 'main');
    expect(waves(root, ...command, '--check').status).toBe(0);
  });

  test('grows in line with the objects, however many share a selector', () => {
    const project = (size) =>
      synthesized(
        program(`const root = new w.AppOfApps(app, 'root');
for (let index = 0; index < ${size}; index++) {
  new w.Application(root, 'base-' + index, { source });
  new w.Application(root, 'app-' + index, { source, dependsOn: [{ names: ['base-*', 'app-' + (index + 1)] }] });
}`),
      );
    const bytes = (root) => Object.values(filesIn(join(root, 'dist/.waves'))).join('').length;
    const [small, large] = [project(30), project(300)];
    expect(bytes(large)).toBeLessThan(11 * bytes(small));
    expect(json(large, 'plan').rollouts[0].declared['app-0']).toHaveLength(301);
  });

  describe('of version 1', () => {
    const released = () => folder(JSON.parse(readFileSync(join(__dirname, '../fixtures/released-output.txt'), 'utf8')));

    test('opens whole', () => {
      const plans = Object.fromEntries(json(released(), 'plan').rollouts.map((plan) => [plan.name, plan]));
      expect(plans.root.declared).toEqual({ api: ['db'] });
      expect(plans.web).toMatchObject({ gate: { step: 'prod' }, awaitingApproval: ['prod-1'] });
    });

    test('is migrated by the next synth, which keeps every path, the digest, and what it owns', () => {
      const root = released();
      const [paths, { gate }] = [outputOf(root), json(root, 'plan', '--only', 'web').rollouts[0]];
      expect(json(root, 'synth').gates).toMatchObject([gate]);
      expect(outputOf(root)).toEqual(paths);
      expect(waves(root, 'synth', '--check').status).toBe(0);
      const emptied = write(released(), program(''));
      expect(waves(emptied, 'synth').status).toBe(0);
      expect(outputOf(emptied)).toEqual([]);
    });

    test('can be replaced even if it is too large for the other commands', () => {
      const root = released();
      const file = 'dist/.waves/state.json';
      write(root, { [file]: filesIn(root)[file] + ' '.repeat(33 * 1024 * 1024) });
      expect(waves(root, 'plan')).toMatchObject({ status: 2, stderr: expect.stringContaining('Run `waves synth`') });
      expect([waves(root, 'synth').status, waves(root, 'plan').status]).toEqual([0, 0]);
    });
  });
});
