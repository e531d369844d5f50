import { describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { write } from '../support/files';
import { PACKAGE_ROOT } from '../support/paths';
import { bundle, folderWithInventory, named, nestedRoots, staged } from '../support/projects';

describe('simulate', () => {
  test('a bundle waits for its dependency on each cluster', () => {
    const root = folderWithInventory({ ...bundle('db'), ...bundle('api', { ...staged, dependsOn: [{ name: 'db' }] }) });
    expect(named(json(root, 'simulate', '--first-install'), 'api')).toMatchObject({
      outcome: 'complete',
      roundNumbers: [1, 3],
    });
    const stalled = named(json(root, 'simulate', '--only', 'api', '--fail', 'db/dev-*'), 'api');
    expect(stalled).toMatchObject({ outcome: 'stalled', untouched: ['prod-1', 'prod-2'] });
    expect(stalled.holds[0]).toMatchObject({
      message: 'dev-1 cannot finish: it depends on db, which is NotReady there',
      setting: 'dependsOn',
    });
  });

  test('a root waits for the children of a nested one', () => {
    const result = json(nestedRoots(), 'simulate', '--fail', 'db');
    expect(named(result, 'root').untouched).toEqual(['shop']);
    expect(named(result, 'data').untouched).toEqual(['replica']);
  });

  test('waves do not wait where argocd-cm has no health check', () => {
    const root = write(nestedRoots(), { 'cm.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: argocd-cm }' });
    expect(named(json(root, 'simulate', '--fail', '*'), 'root').untouched).toEqual([]);
  });

  test('says which setting holds, and when a glob matches nothing', () => {
    const { stdout, stderr } = waves(
      PACKAGE_ROOT,
      'simulate',
      'examples/platform',
      '--only',
      'catalog',
      '--fail',
      'nobody',
    );
    expect(stdout.replace(/\s+/g, ' ')).toContain(
      'step "qa" is a gate: it waits for a person to sync catalog-qa-1, catalog-qa-2 [maxUpdate: 0, at',
    );
    expect(stderr).toContain('"nobody" matches no target');
  });
});
