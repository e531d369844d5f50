import { describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { filesIn, folder } from '../support/files';
import { applicationSet, clusters, helm } from '../support/manifests';
import { firstRollout, stagedSet, synthWithInventory, textOutput } from '../support/staged-rollouts';
import { program } from '../support/synth';

describe('an inventory file', () => {
  const stored = (text) => {
    const root = folder({ ...program("new w.Inventory(app, 'i', { file: 'c.yaml' });"), 'c.yaml': text });
    const result = waves(root, 'synth');
    return { ...result, state: filesIn(root)['dist/.waves/state.json'] };
  };

  test('of Secrets is stored without credentials', () => {
    const { state, all } = stored(`apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: one
      labels: { argocd.argoproj.io/secret-type: cluster }
      annotations: { team: a, kubectl.kubernetes.io/last-applied-configuration: hunter2 }
    data: { name: ${btoa('dev-1')}, server: ${btoa('https://me:hunter2@dev-1')}, config: ${btoa('hunter2')} }
`);
    expect(JSON.parse(state).inventory.clusters).toMatchObject([
      { name: 'dev-1', server: 'https://dev-1', annotations: { team: 'a' } },
    ]);
    for (const secret of ['hunter2', btoa('hunter2')]) expect(state + all).not.toContain(secret);
  });

  test('of Fleet objects gives clusters and groups', () => {
    const object = (kind, spec) =>
      `apiVersion: fleet.cattle.io/v1alpha1\nkind: ${kind}\nmetadata: { name: a, namespace: ws }\nspec: ${spec}\n`;
    const { inventory } = JSON.parse(
      stored(`${object('Cluster', '{ paused: true }')}---\n${object('ClusterGroup', '{ selector: {} }')}`).state,
    );
    expect(inventory).toEqual({
      clusters: [{ name: 'a', namespace: 'ws', paused: true, engine: 'fleet' }],
      groups: [{ name: 'a', namespace: 'ws', selector: {} }],
    });
  });

  test.each([
    ['clusters:\n  - { name: a, labels: { canary: true } }', /c.yaml:2:34: .*put it in quotes/],
    ['clusters:\n  - { name: a }\n  - { name: a }', /c.yaml:3:13: .*two clusters named "a"/],
    ['cluster: []', /c.yaml:1:1: .*rename it to "clusters"/],
    ['clusters: [', /c.yaml:1:\d+: this is not valid YAML/],
    ['', /this file lists no clusters/],
  ])('with the text %j is rejected with a position', (text, message) =>
    expect(stored(text)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) }),
  );
});

describe('the inventory', () => {
  test.each([{}, { server: undefined }])(
    'cannot pause a cluster on Argo CD, and plan and simulate say so: %o',
    (own) => {
      const inventory = clusters({ dev: 1, qa: 1, prod: 1 }).map((cluster) => ({
        ...cluster,
        ...own,
        paused: cluster.name === 'dev-1',
      }));
      const root = synthWithInventory(stagedSet({}), inventory);
      for (const command of ['plan', 'simulate'])
        expect(textOutput(root, command)).toMatch(/dev-1 .* paused.* only Fleet can pause/);
    },
  );

  test('shows a Fleet cluster as offline if it is not Ready', () => {
    const cluster = (name, status) => ({
      apiVersion: 'fleet.cattle.io/v1alpha1',
      kind: 'Cluster',
      metadata: { name },
      status: {
        conditions: [
          { type: 'Processed', status: 'False' },
          { type: 'Ready', status },
        ],
      },
    });
    const root = folder({
      'web/fleet.yaml': JSON.stringify({ helm, rolloutStrategy: { maxUnavailable: 1 } }),
      'dump.txt': JSON.stringify({
        kind: 'List',
        items: [cluster('a', 'True'), cluster('b', 'False'), cluster('c', 'True')],
      }),
    });
    expect(firstRollout(root, 'simulate', '--inventory', 'dump.txt')).toMatchObject({
      outcome: 'stalled',
      offline: ['b'],
      untouched: ['c'],
    });
    expect(textOutput(root, 'plan', '--inventory', 'dump.txt')).toContain('offline: 1 cluster (b)');
  });
});

describe('an example cluster that matches nothing leaves the targets unknown', () => {
  const selector = { matchLabels: { web: 'true' } };

  test('for a set', () => {
    const root = folder({
      'web.yaml': applicationSet('web', { generators: [{ clusters: { selector } }] }),
      'example.yaml':
        'apiVersion: v1\nkind: Secret\nmetadata: { name: a, labels: { argocd.argoproj.io/secret-type: cluster } }\nstringData: { name: a }\n',
    });
    expect(json(root, 'simulate').rollouts[0].outcome).toBe('unknown');
    expect(json(root, 'expand', '--inventory', 'example.yaml').applicationSets[0].applications).toEqual([]);
  });

  test('for a bundle', () => {
    const root = folder({
      'web/fleet.yaml': JSON.stringify({ helm, overrideTargets: [{ clusterSelector: selector }] }),
      'example.yaml': 'apiVersion: fleet.cattle.io/v1alpha1\nkind: Cluster\nmetadata: { name: a }\n',
    });
    expect(json(root, 'simulate').rollouts[0].outcome).toBe('unknown');
  });
});
