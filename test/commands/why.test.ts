import { Application, AppOfApps } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { json, run, waves } from '../support/cli';
import { applicationSet, source } from '../support/manifests';
import { BIN, PACKAGE_ROOT } from '../support/paths';
import { bundleFiles, devThenProd, folderWithInventory, nestedRoots } from '../support/projects';
import { synthWithInventory, textOutput } from '../support/staged-rollouts';

describe('why', () => {
  const messages = (links) => links.map(({ message, names }) => [message, ...names].join(' | '));

  test('shows what a target waits for through nested roots, and what waits for it', () => {
    const [{ waitsFor, awaitedBy }] = json(nestedRoots(), 'why', 'replica').explanations;
    expect(messages(waitsFor)).toEqual([
      'certs, because data depends on it',
      'wave 0 of root, on a first install only | certs',
      'db, because replica depends on it',
      'wave 0 of data | db',
    ]);
    expect(messages(awaitedBy)).toContain('shop, which depends on data');
    expect(waitsFor[0].at).toMatchObject({ file: 'dist/root/certs.yaml', line: 8 });
  });

  test("names what blocks an Application now, from the set's status on stdin", () => {
    const entries = { 'cert-manager-dev-1': 'Healthy', 'ingress-dev-1': 'Progressing', 'web-prod-1': 'Waiting' };
    const applicationStatus = Object.entries(entries).map(([name, status]) => ({
      application: `shop-${name}`,
      status,
    }));
    const input = JSON.stringify({
      kind: 'List',
      items: [{ ...JSON.parse(applicationSet('shop')), status: { applicationStatus } }],
    });
    const { stdout } = run(
      PACKAGE_ROOT,
      process.execPath,
      [BIN, 'why', 'shop-web-prod-1', 'examples/stack', '--status', '-'],
      { input },
    );
    expect(stdout).toMatch(
      /now: Waiting\n +blocked now by:\n +- step "dev, level 1" of shop is not done: shop-ingress-dev-1 \(Progressing\)/,
    );
  });

  test('names what blocks a cluster now, from BundleDeployments', () => {
    const deployment = (name, cluster, ready) => ({
      apiVersion: 'fleet.cattle.io/v1alpha1',
      kind: 'BundleDeployment',
      metadata: { name, labels: { 'fleet.cattle.io/cluster': cluster } },
      spec: { deploymentID: 'a', stagedDeploymentID: 'a' },
      status: { appliedDeploymentID: 'a', ready, nonModified: true },
    });
    const root = folderWithInventory({
      ...bundleFiles('web', devThenProd),
      'status.txt': JSON.stringify({
        kind: 'List',
        items: [deployment('web', 'dev-1', false), deployment('web', 'prod-1', true)],
      }),
    });
    expect(messages(json(root, 'why', 'prod-1', '--status', 'status.txt').explanations[0].blockedBy)).toEqual([
      'partition "dev-done" of web is not done | dev-1 (NotReady)',
      expect.stringMatching(/^dev-1 /),
    ]);
  });

  test('suggests the nearest name', () =>
    expect(waves(nestedRoots(), 'why', 'replika')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('did you mean "replica"?'),
    }));
});

test("why points at a child's own file, and not at another file in its sync wave", () => {
  const root = synthWithInventory((app) => {
    const parent = new AppOfApps(app, 'root');
    const [, db] = ['cache', 'db'].map((name) => new Application(parent, name, { source }));
    for (const name of ['api', 'web']) new Application(parent, name, { source, dependsOn: [db] });
  });
  expect(textOutput(root, 'why', 'web')).toContain('dist/root/web.yaml');
  expect(textOutput(root, 'why', 'web')).toMatch(/db, because web depends on it.*dist\/root\/db\.yaml/);
});
