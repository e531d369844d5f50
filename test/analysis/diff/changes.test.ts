import { Application, AppOfApps } from 'cdk8s-waves';
import { expect, test } from 'vitest';
import { json, waves } from '../../support/cli';
import { diffOf, inventoryFiles, oldAndNewFolders, rollingSet, rollingStep } from '../../support/diff';
import { errorAndWarningRules } from '../../support/lint';
import { applicationSet, helm, repoURL, source } from '../../support/manifests';
import { PACKAGE_ROOT } from '../../support/paths';
import { synth } from '../../support/synth';

test('new targets under a percentage limit are not a wider blast radius, and old findings are not repeated', () => {
  const files = { 'web.yaml': rollingSet('web', { steps: [rollingStep('dev', '50%'), rollingStep('prod', 'ten')] }) };
  const result = diffOf(
    { ...files, ...inventoryFiles({ dev: 4, prod: 1 }) },
    { 'moved.yaml': files['web.yaml'], ...inventoryFiles({ dev: 6, prod: 1 }) },
  );
  expect(result).toMatchObject({
    findings: [],
    changes: [{ blastRadius: { before: { update: 2 }, after: { update: 3 } } }],
  });
});

test('the settings before the change decide whether a deletion cascades', () => {
  const [two, one] = [inventoryFiles({ dev: 1, prod: 2 }), inventoryFiles({ dev: 1, prod: 1 })];
  const shrink = (before, after) => diffOf({ ...two, ...before }, { ...one, ...after });
  const preserved = { 'web.yaml': rollingSet('web', { syncPolicy: { preserveResourcesOnDeletion: true } }) };
  expect(shrink({ 'web.yaml': rollingSet('web') }, preserved).verdict).toBe('deletes');
  expect(shrink(preserved, preserved).changes[0].deleted).toEqual([{ name: 'web-prod-2', cascades: false }]);
  const kept = { 'web.yaml': rollingSet('web', { syncPolicy: { applicationsSync: 'create-update' } }) };
  expect(shrink(kept, kept).changes[0]).toMatchObject({ deleted: [], abandoned: ['web-prod-2'] });
  const bundle = (rest) => ({ 'web/fleet.yaml': JSON.stringify({ helm, ...rest }) });
  expect(errorAndWarningRules(shrink(bundle(), bundle()))).toEqual(['change/deletes-workload']);
  expect(errorAndWarningRules(shrink(bundle({ keepResources: true }), bundle({ keepResources: true })))).toEqual([]);
  expect(errorAndWarningRules(diffOf(bundle(), bundle({ helm: { ...helm, releaseName: 'other' } })))).toEqual([
    'change/renames-release',
  ]);
});

test('a GitRepo whose bundles are in another repository is still compared', () => {
  const repo = (spec) => ({
    'repo.yaml': JSON.stringify({
      apiVersion: 'fleet.cattle.io/v1alpha1',
      kind: 'GitRepo',
      metadata: { name: 'edge' },
      spec: { repo: repoURL, paths: ['a', 'b'], ...spec },
    }),
  });
  const verdicts = [repo(), repo({ revision: 'v2' }), repo({ paths: ['a'] }), { 'notes.md': '' }].map(
    (after) => diffOf(repo(), after).verdict,
  );
  expect(verdicts).toEqual(['none', 'changes', 'may-delete', 'deletes']);
});

test("an edit to a bundle's labels or accepted states is a change", () => {
  const bundle = (rest) => ({
    ...inventoryFiles({ dev: 1 }),
    'web/fleet.yaml': JSON.stringify({ helm, dependsOn: [{ name: 'db' }], ...rest }),
  });
  const after = bundle({ labels: { tier: 'web' }, dependsOn: [{ name: 'db', acceptedStates: ['Modified'] }] });
  expect(diffOf(bundle(), after).changes[0].fields.map(({ path }) => path)).toEqual(
    expect.arrayContaining(['labels.tier', 'dependsOn.db.acceptedStates[0]']),
  );
});

test('a new destination namespace deletes the old resources if pruning is on', () => {
  const side = (namespace, prune) => ({
    'web.yaml': applicationSet('web', {
      application: { destination: { name: 'in-cluster', namespace }, syncPolicy: { automated: { prune } } },
    }),
  });
  expect([true, false].map((prune) => diffOf(side('a', prune), side('b', prune)).verdict)).toEqual([
    'deletes',
    'changes',
  ]);
});

test('a removed chart template, or a kustomization that renames objects, may delete resources', () => {
  const chart = { 'apps/Chart.yaml': 'name: apps' };
  const template = 'apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: {{ .Values.name }}\n';
  expect(diffOf({ ...chart, 'apps/templates/a.yaml': template }, chart)).toMatchObject({
    verdict: 'may-delete',
    unknown: [expect.stringContaining('they were not rendered')],
  });
  expect(diffOf({ 'kustomization.yaml': 'resources: []' }, { 'kustomization.yaml': 'namePrefix: p-' }).verdict).toBe(
    'may-delete',
  );
});

test('a folder that its GitRepo stops listing is deleted, not renamed', () => {
  const side = (paths) => ({
    ...inventoryFiles({ dev: 1 }),
    'repo.yaml': JSON.stringify({
      apiVersion: 'fleet.cattle.io/v1alpha1',
      kind: 'GitRepo',
      metadata: { name: 'edge', namespace: 'fleet-default' },
      spec: { repo: repoURL, paths, targets: [{ clusterSelector: {} }] },
    }),
    'a/fleet.yaml': JSON.stringify({ helm }),
    'b/fleet.yaml': JSON.stringify({ helm }),
  });
  const result = diffOf(side(['a', 'b']), side(['a']));
  expect(errorAndWarningRules(result)).toEqual(['change/deletes-workload']);
  expect(result.changes.filter(({ kind }) => kind === 'FleetBundle')).toMatchObject([
    { name: 'edge-b', status: 'deleted' },
  ]);
  expect(errorAndWarningRules(diffOf(side(['a']), side(['a', 'b'])))).toEqual([]);
});

test('the blast radius of a set on a branch says how many targets a race can reach', () => {
  const side = (path) => ({
    ...inventoryFiles({ dev: 1, prod: 4 }),
    'a.yaml': rollingSet('a', { application: { source: { repoURL, path } } }),
  });
  expect(waves(oldAndNewFolders(side('old'), side('new')), 'diff', 'old', 'new').stdout).toContain(
    'blast radius of this change: 1 of 5 (up to 5 in a race)',
  );
});

test('a move to another sync wave is blamed on a dependency only if the dependency moved', () => {
  const output = (wave) =>
    synth((app) => {
      const root = new AppOfApps(app, 'root');
      const db = new Application(root, 'db', { source, annotations: { 'argocd.argoproj.io/sync-wave': wave } });
      new Application(root, 'api', { source, dependsOn: [db] });
    }).root;
  const { moves } = json(PACKAGE_ROOT, 'diff', output('0'), output('5')).changes.find(({ name }) => name === 'root');
  expect(Object.fromEntries(moves.map(({ targets, why }) => [targets[0], why]))).toEqual({
    api: 'one of its dependencies moved',
    db: 'its sync wave changed',
  });
});
