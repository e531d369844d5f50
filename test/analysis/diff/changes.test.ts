import { Application, AppOfApps } from 'cdk8s-waves';
import { expect, test } from 'vitest';
import { json, waves } from '../../support/cli';
import { between, inventory, rules, set, sides, step } from '../../support/diff';
import { applicationSet, helm, repoURL, source } from '../../support/manifests';
import { PACKAGE_ROOT } from '../../support/paths';
import { synth } from '../../support/synth';

test('new targets that raise a percentage are no wider blast radius, and old findings are not repeated', () => {
  const files = { 'web.yaml': set('web', { steps: [step('dev', '50%'), step('prod', 'ten')] }) };
  const result = between(
    { ...files, ...inventory({ dev: 4, prod: 1 }) },
    { 'moved.yaml': files['web.yaml'], ...inventory({ dev: 6, prod: 1 }) },
  );
  expect(result).toMatchObject({
    findings: [],
    changes: [{ blastRadius: { before: { update: 2 }, after: { update: 3 } } }],
  });
});

test('a deletion cascades as the old side has it', () => {
  const [two, one] = [inventory({ dev: 1, prod: 2 }), inventory({ dev: 1, prod: 1 })];
  const shrink = (before, after) => between({ ...two, ...before }, { ...one, ...after });
  const preserved = { 'web.yaml': set('web', { syncPolicy: { preserveResourcesOnDeletion: true } }) };
  expect(shrink({ 'web.yaml': set('web') }, preserved).verdict).toBe('deletes');
  expect(shrink(preserved, preserved).changes[0].deleted).toEqual([{ name: 'web-prod-2', cascades: false }]);
  const kept = { 'web.yaml': set('web', { syncPolicy: { applicationsSync: 'create-update' } }) };
  expect(shrink(kept, kept).changes[0]).toMatchObject({ deleted: [], abandoned: ['web-prod-2'] });
  const bundle = (rest) => ({ 'web/fleet.yaml': JSON.stringify({ helm, ...rest }) });
  expect(rules(shrink(bundle(), bundle()))).toEqual(['change/deletes-workload']);
  expect(rules(shrink(bundle({ keepResources: true }), bundle({ keepResources: true })))).toEqual([]);
  expect(rules(between(bundle(), bundle({ helm: { ...helm, releaseName: 'other' } })))).toEqual([
    'change/renames-release',
  ]);
});

test('a GitRepo whose bundles are elsewhere is compared itself', () => {
  const repo = (spec) => ({
    'repo.yaml': JSON.stringify({
      apiVersion: 'fleet.cattle.io/v1alpha1',
      kind: 'GitRepo',
      metadata: { name: 'edge' },
      spec: { repo: repoURL, paths: ['a', 'b'], ...spec },
    }),
  });
  const verdicts = [repo(), repo({ revision: 'v2' }), repo({ paths: ['a'] }), { 'notes.md': '' }].map(
    (after) => between(repo(), after).verdict,
  );
  expect(verdicts).toEqual(['none', 'changes', 'may-delete', 'deletes']);
});

test("a bundle's labels and accepted states are changes", () => {
  const bundle = (rest) => ({
    ...inventory({ dev: 1 }),
    'web/fleet.yaml': JSON.stringify({ helm, dependsOn: [{ name: 'db' }], ...rest }),
  });
  const after = bundle({ labels: { tier: 'web' }, dependsOn: [{ name: 'db', acceptedStates: ['Modified'] }] });
  expect(between(bundle(), after).changes[0].fields.map(({ path }) => path)).toEqual(
    expect.arrayContaining(['labels.tier', 'dependsOn.db.acceptedStates[0]']),
  );
});

test('a new namespace prunes the old one', () => {
  const side = (namespace, prune) => ({
    'web.yaml': applicationSet('web', {
      application: { destination: { name: 'in-cluster', namespace }, syncPolicy: { automated: { prune } } },
    }),
  });
  expect([true, false].map((prune) => between(side('a', prune), side('b', prune)).verdict)).toEqual([
    'deletes',
    'changes',
  ]);
});

test('a lost chart template and a renaming kustomization may delete', () => {
  const chart = { 'apps/Chart.yaml': 'name: apps' };
  const template = 'apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata:\n  name: {{ .Values.name }}\n';
  expect(between({ ...chart, 'apps/templates/a.yaml': template }, chart)).toMatchObject({
    verdict: 'may-delete',
    unknown: [expect.stringContaining('--render')],
  });
  expect(between({ 'kustomization.yaml': 'resources: []' }, { 'kustomization.yaml': 'namePrefix: p-' }).verdict).toBe(
    'may-delete',
  );
});

test('a folder that its GitRepo stops listing is deleted, not renamed', () => {
  const side = (paths) => ({
    ...inventory({ dev: 1 }),
    'repo.yaml': JSON.stringify({
      apiVersion: 'fleet.cattle.io/v1alpha1',
      kind: 'GitRepo',
      metadata: { name: 'edge', namespace: 'fleet-default' },
      spec: { repo: repoURL, paths, targets: [{ clusterSelector: {} }] },
    }),
    'a/fleet.yaml': JSON.stringify({ helm }),
    'b/fleet.yaml': JSON.stringify({ helm }),
  });
  const result = between(side(['a', 'b']), side(['a']));
  expect(rules(result)).toEqual(['change/deletes-workload']);
  expect(result.changes.filter(({ kind }) => kind === 'FleetBundle')).toMatchObject([
    { name: 'edge-b', status: 'deleted' },
  ]);
  expect(rules(between(side(['a']), side(['a', 'b'])))).toEqual([]);
});

test('the blast radius of a set on a branch says how far a race goes', () => {
  const side = (path) => ({
    ...inventory({ dev: 1, prod: 4 }),
    'a.yaml': set('a', { application: { source: { repoURL, path } } }),
  });
  expect(waves(sides(side('old'), side('new')), 'diff', 'old', 'new').stdout).toContain(
    'blast radius: 1 of 5 (up to 5 in a race), as before',
  );
});

test('a child moves because of what it depends on only if that has moved', () => {
  const output = (wave) =>
    synth((app) => {
      const root = new AppOfApps(app, 'root');
      const db = new Application(root, 'db', { source, annotations: { 'argocd.argoproj.io/sync-wave': wave } });
      new Application(root, 'api', { source, dependsOn: [db] });
    }).root;
  const { moves } = json(PACKAGE_ROOT, 'diff', output('0'), output('5')).changes.find(({ name }) => name === 'root');
  expect(Object.fromEntries(moves.map(({ targets, why }) => [targets[0], why]))).toEqual({
    api: 'what it depends on moved',
    db: 'its sync wave changed',
  });
});
