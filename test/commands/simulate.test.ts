import { describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { write } from '../support/files';
import { PACKAGE_ROOT } from '../support/paths';
import { bundleFiles, devThenProd, folderWithInventory, nestedRoots, rolloutNamed } from '../support/projects';

describe('simulate', () => {
  test('a bundle waits for its dependency on each cluster', () => {
    const root = folderWithInventory({
      ...bundleFiles('db'),
      ...bundleFiles('api', { ...devThenProd, dependsOn: [{ name: 'db' }] }),
    });
    expect(rolloutNamed(json(root, 'simulate', '--first-install'), 'api')).toMatchObject({
      outcome: 'complete',
      roundNumbers: [1, 3],
    });
    const stalled = rolloutNamed(json(root, 'simulate', '--only', 'api', '--fail', 'db/dev-*'), 'api');
    expect(stalled).toMatchObject({ outcome: 'stalled', untouched: ['prod-1', 'prod-2'] });
    expect(stalled.holds[0]).toMatchObject({
      message: 'dev-1 cannot finish: it depends on db, which is NotReady there',
      setting: 'dependsOn',
    });
    expect(rolloutNamed(json(root, 'simulate', '--offline', 'db/dev-*'), 'api').holds[0].message).toBe(
      'dev-1 cannot finish: it depends on db, which the agent there has not applied yet (WaitApplied)',
    );
  });

  test('a root waits for the children of a nested one', () => {
    const result = json(nestedRoots(), 'simulate', '--fail', 'db');
    expect(rolloutNamed(result, 'root').untouched).toEqual(['shop']);
    expect(rolloutNamed(result, 'data').untouched).toEqual(['replica']);
  });

  test('a nested root names the root that never reaches it', () => {
    const { holds } = rolloutNamed(json(nestedRoots(), 'simulate', '--first-install', '--fail', 'certs'), 'data');
    expect(holds[0].message).toBe('its root "root" never reaches it');
  });

  test('sync waves do not wait when argocd-cm has no health check', () => {
    const root = write(nestedRoots(), { 'cm.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: argocd-cm }' });
    expect(rolloutNamed(json(root, 'simulate', '--fail', '*'), 'root').untouched).toEqual([]);
  });

  test('says which setting blocks a step, and when a glob matches nothing', () => {
    const { stdout, stderr } = waves(
      PACKAGE_ROOT,
      'simulate',
      'examples/platform',
      '--only',
      'catalog',
      '--fail',
      'nobody',
    );
    expect(stdout.replace(/\s+/g, ' ')).toContain('step "qa" is a gate: it waits for an approval [manual, at');
    expect(stderr).toContain('"nobody" matches no target');
  });
});
