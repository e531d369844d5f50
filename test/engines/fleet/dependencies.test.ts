import { describe, expect, test } from 'vitest';
import { folder } from '../../support/files';
import { helm, repoURL } from '../../support/manifests';
import { firstRollout, textOutput } from '../../support/staged-rollouts';

describe('a dependency that Fleet does not deploy', () => {
  const project = (db) =>
    folder({
      'repo.yaml': `apiVersion: fleet.cattle.io/v1alpha1\nkind: GitRepo\nmetadata: { name: edge }\nspec: { repo: "${repoURL}", paths: [apps], targets: [{ clusterSelector: {} }] }`,
      'apps/db/fleet.yaml': JSON.stringify({ name: 'db', ...db }),
      'apps/api/fleet.yaml': JSON.stringify({ name: 'api', helm, dependsOn: [{ name: 'db' }] }),
      'waves.yaml': 'inventory: c.yaml',
      'c.yaml': 'clusters: [{ name: one }]',
    });

  test('because it is empty is shown, and waited for', () => {
    const root = project({});
    expect(firstRollout(root, 'simulate')).toMatchObject({ name: 'api', outcome: 'stalled', blocked: ['one'] });
    for (const command of [['plan'], ['why', 'api'], ['graph']])
      expect(textOutput(root, ...command)).toContain('produces no bundle');
  });

  test('because it is invalid blocks a first install', () =>
    expect(
      firstRollout(project({ helm, rolloutStrategy: { maxUnavailable: 'ten' } }), 'simulate', '--first-install'),
    ).toMatchObject({
      name: 'api',
      outcome: 'stalled',
    }));
});
