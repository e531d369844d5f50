import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { filesIn, folder, write } from '../support/files';
import { commit, git } from '../support/git';
import { application } from '../support/manifests';
import { childProgram, configMap, SYNTH_FROM_SRC, synthesized } from '../support/source-folders';
import { program } from '../support/synth';

describe('the state file', () => {
  test('may omit a generated file, which synth then finds by its header', () => {
    const root = synthesized(childProgram('a'));
    cpSync(join(synthesized(childProgram('b')), 'dist/root/b.yaml'), join(root, 'dist/root/b.yaml'));
    write(root, { 'dist/root/mine.yaml': configMap('mine') });
    expect(waves(root, 'synth', '--check')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('stale    dist/root/b.yaml'),
    });
    expect(json(root, 'synth').removed).toEqual(['root/b.yaml']);
  });

  test('does not claim the output of another project, even inside its own folder', () => {
    const root = synthesized(childProgram('a'));
    cpSync(join(synthesized(childProgram('b')), 'dist'), join(root, 'dist/team'), { recursive: true });
    expect(json(root, 'synth').removed).toEqual([]);
  });

  const parts = program(`const root = new w.AppOfApps(app, 'root'), edge = new w.FleetRepo(app, 'edge');
const base = new w.Application(root, 'base', { source, labels: { tier: 'base' } });
for (const name of require('fs').readdirSync('names')) {
  new w.Application(root, name, { source, dependsOn: [base, { labels: { tier: 'base' } }] });
  new w.FleetBundle(edge, name, { files: { 'a.yaml': ${JSON.stringify(configMap('a'))} }, strategy: { steps: [{ name: 'all', manual: true }] } });
}`);

  test.each([
    ['constructs', parts, (name) => ({ [`names/${name}`]: '' }), ['synth']],
    ['the YAML source', {}, (name) => ({ [`src/${name}.yaml`]: application(name) }), SYNTH_FROM_SRC],
    [
      'a chart',
      { 'src/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n' },
      (name) => ({ [`src/templates/${name}.yaml`]: configMap(name) }),
      SYNTH_FROM_SRC,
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

  test('grows linearly with the number of objects, however many share a selector', () => {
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
});
