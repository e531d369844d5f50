import { Application, AppOfApps } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { json, unwrapped, waves } from '../../support/cli';
import { source } from '../../support/manifests';
import { simulateByName } from '../../support/roots';
import { synth } from '../../support/synth';

describe('an external Application', () => {
  const waiting = (more = () => {}) =>
    synth((app) => {
      new Application(new AppOfApps(app, 'hub'), 'reports', { source, dependsOn: [Application.fromName('warehouse')] });
      more(app);
    }).root;

  test('is shown by plan, why and graph', () => {
    const root = waiting();
    expect(waves(root, 'plan').stdout).toContain('waits for: the Application warehouse, before wave 1');
    expect(unwrapped(waves(root, 'why', 'hub').stdout)).toContain('the Application warehouse to be synced and healthy');
    const { nodes, edges } = json(root, 'graph');
    const label = (id) => nodes.find((node) => node.id === id).label;
    expect(edges.map(({ from, to }) => [label(from), label(to)])).toEqual([['warehouse', 'reports']]);
  });

  test('is waited for', () => {
    const root = waiting();
    expect(simulateByName(root).hub.outcome).toBe('complete');
    expect(simulateByName(root, '--fail', 'warehouse').hub).toMatchObject({
      outcome: 'stalled',
      untouched: ['reports'],
    });
    expect(waves(root, 'simulate', '--fail', 'warehouse').stderr).toBe('');
  });

  test('is waited for in its own root, if that root is in this repository', () => {
    const root = waiting((app) => {
      const data = new AppOfApps(app, 'data');
      new Application(data, 'warehouse', { source, dependsOn: [new Application(data, 'disk', { source })] });
    });
    expect(simulateByName(root, '--first-install').hub.roundNumbers).toEqual([3]);
    expect(simulateByName(root, '--first-install', '--fail', 'disk').hub.untouched).toEqual(['reports']);
  });
});
