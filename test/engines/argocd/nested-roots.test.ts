import { Application, AppOfApps } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { chartSource } from '../../support/manifests';
import { simulateByName } from '../../support/roots';
import { synth } from '../../support/synth';

describe('nested roots', () => {
  const nested = (props = {}) =>
    synth((app) => {
      const outer = new AppOfApps(app, 'outer');
      const [first, second, third] = ['infra', 'shop', 'tools'].map((name) => new AppOfApps(outer, name, props));
      const db = new Application(first, 'db', { source: chartSource('db') });
      new Application(second, 'api', { source: chartSource('api'), dependsOn: [db] });
      new Application(third, 'cli', { source: chartSource('cli'), dependsOn: [db] });
    });

  test('are ordered on a first install, and start together on an update', () => {
    const { root } = nested();
    expect(simulateByName(root, '--first-install', '--fail', 'db').shop.untouched).toEqual(['api']);
    const { outer, shop } = simulateByName(root, '--fail', 'db');
    expect(outer.rounds).toEqual([['infra', 'shop', 'tools']]);
    expect(shop).toMatchObject({ outcome: 'complete', roundNumbers: [1] });
  });

  test('make synth warn once', () =>
    expect(nested().stderr.match(/warning: .*/g)).toEqual([
      expect.stringContaining('on a first install, but not on an update'),
    ]));

  test('keep their order if they are pinned', () => {
    const { root, stderr } = nested({ targetRevision: 'v1.0.0' });
    expect(stderr).not.toContain('warning');
    expect(simulateByName(root, '--fail', 'db').shop.untouched).toEqual(['api']);
  });
});
