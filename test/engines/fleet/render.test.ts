// The conformance suite `fleet-render` has what Fleet itself deploys. These tests cover what that suite leaves out.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { strategicMerge } from '../../../src/kube/strategic-merge';
import { json } from '../../support/cli';
import { filesIn, folder } from '../../support/files';
import { checkProperty } from '../../support/properties';
import { chartIn, configMap, documents, findingsOf, OWN, object, targetsOf } from '../../support/rendering';
import { needs } from '../../support/requirements';
import { program } from '../../support/synth';

const gitRepo = object('fleet.cattle.io/v1alpha1', 'GitRepo', 'edge', {
  spec: { repo: OWN, paths: ['*'], targets: [{ clusterSelector: {} }] },
});
const cluster = (name, templateValues) =>
  object('fleet.cattle.io/v1alpha1', 'Cluster', name, { metadata: { labels: { a: 'b' } }, spec: { templateValues } });
const fleet = (files, inventory = 'clusters: [{ name: a }]') => ({
  'repo.yaml': documents(gitRepo),
  'clusters.yaml': inventory,
  'waves.yaml': 'inventory: clusters.yaml',
  ...files,
});
const withValue = (template) => ({
  'web/fleet.yaml': `name: web\nhelm:\n  values:\n    first: 1\n    zone: \${ ${template} }\n`,
  'web/a.yaml': documents(configMap('a')),
});

test('a missing values file stops every bundle of the GitRepo, and is one finding', () => {
  const files = fleet({
    'web/fleet.yaml': 'helm: { chart: ., valuesFiles: [gone.yaml] }',
    ...chartIn('web'),
    'other/a.yaml': documents(configMap('a')),
  });
  expect(targetsOf(files)['edge-other/a'].error).toContain('in the bundle edge-web of the same GitRepo');
  expect(findingsOf(files, 'render/')).toMatchObject([{ rule: 'render/missing', file: 'web/fleet.yaml' }]);
});

test.each([
  [['wbe'], ['error']],
  [['web', 'wbe'], ['warning']],
  [['/web/', 'none-*'], []],
])('a GitRepo with the paths %j', (paths, severities) => {
  const files = {
    'repo.yaml': documents({ ...gitRepo, spec: { repo: OWN, paths } }),
    'web/a.yaml': documents(configMap('a')),
  };
  expect(findingsOf(files, 'render/missing').map(({ severity }) => severity)).toEqual(severities);
});

test('a chart outside its bundle is an error, although Fleet reports nothing', () => {
  const files = fleet({ 'web/fleet.yaml': 'helm: { chart: ../.charts/web }', ...chartIn('.charts/web') });
  expect(findingsOf(files, 'render/')).toMatchObject([{ rule: 'render/invalid', severity: 'error' }]);
});

test('a JSON patch may replace a key that a map lacks, but not one below it', () => {
  const patched = (path) =>
    targetsOf(
      fleet({
        'web/fleet.yaml': 'name: web\nyaml: { overlays: [o] }',
        'web/a.yaml': documents(configMap('a')),
        'web/overlays/o/a_patch.yaml': `- { op: add, path: /data/a, value: b }\n- { op: replace, path: ${path}, value: x }`,
      }),
    )['web/a'];
  expect(patched('/data/new').resources[0].data).toEqual({ a: 'b', new: 'x' });
  expect(patched('/spec/a/b').error).toMatch(/^web\/overlays\/o\/a_patch.yaml:2:/);
});

test('a forced namespace replaces that of each object', () => {
  const files = fleet({
    'web/fleet.yaml': 'name: web\nnamespace: forced',
    'web/a.yaml': documents(object('v1', 'ConfigMap', 'a', { metadata: { namespace: 'own' } })),
  });
  expect(targetsOf(files)['web/a'].resources[0].metadata.namespace).toBe('forced');
});

test('a chart that fails without its `valuesFrom` is unknown', needs('helm'), () => {
  const files = fleet({
    'web/fleet.yaml': 'name: web\nhelm: { valuesFrom: [{ secretKeyRef: { name: a } }] }',
    ...chartIn('web', '{{ required "no" .Values.a }}'),
  });
  expect(targetsOf(files)['web/a'].unknown).toContain('valuesFrom');
});

describe('a template in the values', () => {
  test('that fails for one cluster is found at its line, and names that cluster', () => {
    const files = fleet(withValue('.ClusterValues.zone'), documents(cluster('a', { zone: 'north' }), cluster('b')));
    expect(findingsOf(files, 'render/')).toMatchObject([
      { severity: 'error', file: 'web/fleet.yaml', line: 5, message: expect.stringContaining(': on b, ') },
    ]);
  });

  test.each(['.ClusterValues.zone', '.ClusterAnnotations.zone', 'randAlpha 5'])(
    'that reads %s is unknown with a plain list of clusters',
    (template) => {
      expect(targetsOf(fleet(withValue(template)))['web/a']).toMatchObject({ unknown: expect.any(String) });
    },
  );

  test('that reads a missing label fails, whatever else is unknown', () => {
    expect(targetsOf(fleet(withValue('.ClusterLabels.zone }-${ .ClusterValues.zone')))['web/a'].error).toContain(
      '${ .ClusterLabels.zone }',
    );
  });

  test('reads the `templateValues` of a list of clusters', () => {
    const files = fleet(withValue('.ClusterValues.zone'), 'clusters: [{ name: a, templateValues: { zone: north } }]');
    expect(targetsOf(files, { values: true })['web/a'].releases[0].values.zone).toBe('north');
  });

  test('synth stores no `templateValues`', () => {
    const body =
      "new w.Inventory(app, 'clusters', { file: 'clusters.yaml' }); new w.Application(new k.Chart(app, 'apps'), 'web', { source });";
    const root = folder({ ...program(body), 'clusters.yaml': documents(cluster('a', { token: 'hunter2' })) });
    json(root, 'synth');
    expect(filesIn(root)['dist/.waves/state.json']).toContain('"name": "a"');
    expect(filesIn(root)['dist/.waves/state.json']).not.toContain('hunter2');
  });
});

test('a strategic merge keeps every container once, and a second merge changes nothing', () => {
  const containers = fc.uniqueArray(fc.record({ name: fc.constantFrom('a', 'b', 'c', 'd'), image: fc.string() }), {
    selector: ({ name }) => name,
  });
  checkProperty(fc.tuple(containers, containers), ([original, patch]) => {
    const merged = strategicMerge('Pod', { containers: original }, { containers: patch });
    const expected = [...patch, ...original.filter(({ name }) => !patch.some((other) => other.name === name))];
    expect(new Set(merged.containers)).toEqual(new Set(expected));
    expect(strategicMerge('Pod', merged, { containers: patch })).toEqual(merged);
  });
});

test('a misspelt variable of `${ }` gets the right one as its fix', () => {
  expect(findingsOf(fleet(withValue('.Clustername')), 'render/')).toMatchObject([
    { message: expect.stringMatching(/there is no key "Clustername"$/), fix: 'did you mean .ClusterName?' },
  ]);
});
