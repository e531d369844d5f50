import { FleetBundle, FleetRepo, simulate } from 'cdk8s-waves';
import { expect, test } from 'vitest';
import { folder } from '../support/files';
import { helm } from '../support/manifests';
import { child, joined, rollingSet, root, settings } from '../support/order';
import { steps, synthWithInventory } from '../support/staged-rollouts';

const approvalsOf = (options) =>
  Object.fromEntries(simulate(options).rollouts.map(({ name, awaitsApproval }) => [name, awaitsApproval]));

test('a nested root in the wave after a gate awaits that approval, unless something has failed', () => {
  const cwd = folder({
    ...settings(),
    'top.yaml': root('top'),
    'top/all.yaml': joined(rollingSet('web', { dev: 1, qa: 0, prod: 1 }, 0), root('late', 1)),
    'late/all.yaml': child('reports', 0),
  });
  expect(approvalsOf({ cwd, firstInstall: true })).toEqual({ top: '2', web: '2', late: '2' });
  expect(approvalsOf({ cwd, firstInstall: true, fail: ['web-dev-1'] })).toEqual({});
});

test('a bundle that is first installed after a gated one awaits that approval', () => {
  const cwd = synthWithInventory((app) => {
    const repo = new FleetRepo(app, 'edge');
    const base = new FleetBundle(repo, 'base', { helm, strategy: { steps } });
    new FleetBundle(repo, 'web', { helm, dependsOn: [base] });
  });
  expect(approvalsOf({ cwd, firstInstall: true })).toEqual({ base: 'qa', web: 'qa' });
  expect(simulate({ cwd, firstInstall: true, approve: ['qa'] }).rollouts.map(({ outcome }) => outcome)).toEqual([
    'complete',
    'complete',
  ]);
});
