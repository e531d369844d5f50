import { describe, expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { waves } from '../support/cli';
import { folder } from '../support/files';
import { app, chartIn, configMap, documents, OWN, object, setOf, targetsOf } from '../support/rendering';
import { needs } from '../support/requirements';

const cli = (files, ...args) => waves(folder({ 'waves.yaml': `repos: { "${OWN}": . }`, ...files }), 'render', ...args);
const SECRET = object('v1', 'Secret', 'db', { data: { a: 'aHVudGVyMg==' }, stringData: { b: 'hunter2' } });
const FILES = {
  'apps/web.yaml': documents(app('web', { path: 'web' })),
  'apps/far.yaml': documents(app('far', { repoURL: 'https://git.example.com/far.git', path: 'far' })),
  'web/all.yaml': documents(SECRET, configMap('links', { url: 'https://bot:hunter2@example.com' })),
};

test('prints YAML with a comment for each target, and hides credentials unless asked', () => {
  const { status, stdout, stderr } = cli(FILES);
  expect({ status, stderr }).toEqual({ status: 0, stderr: 'Rendered 1 of 2 targets; 1 unknown.\n' });
  expect(stdout).toMatch(/^# far \(apps\/far.yaml\)\n# {3}unknown: the source is in another repository/);
  expect(parseAllDocuments(stdout).map((document) => document.toJS())).toMatchObject([
    { kind: 'ConfigMap', data: { url: 'https://***@example.com' } },
    { kind: 'Secret', data: { a: '***' }, stringData: { b: '***' } },
  ]);
  expect(targetsOf(FILES, { showSecrets: true }).web.resources[1]).toEqual(SECRET);
});

test('exits 1 if a target fails, and still prints the others', () => {
  const { status, stdout } = cli({ ...FILES, 'apps/gone.yaml': documents(app('gone', { path: 'gone' })) });
  expect(status).toBe(1);
  expect(stdout).toMatch(/error: apps\/gone.yaml:1:\d+: the path "gone" does not exist.*kind: Secret/s);
});

test.each([
  ['the file that declares it', { paths: ['apps/web.yaml'] }],
  ['a file that it is made from', { paths: ['web/all.yaml'] }],
  ['its name', { only: ['w*'] }],
])('selects a target by %s', (_, options) => expect(Object.keys(targetsOf(FILES, options))).toEqual(['web']));

test('warns only about a glob that matches neither a unit nor a target', () => {
  const files = { ...FILES, 'apps/set.yaml': documents(setOf('all', ['a'], { path: 'web' })) };
  expect(cli(files, '--only', 'all-a', '--only', 'al?', '--only', 'nothing').stderr).toMatch(
    /^waves: --only "nothing" [^\n]*\n$/,
  );
});

test('a set whose Applications are not known is listed in their place', () => {
  const set = object('argoproj.io/v1alpha1', 'ApplicationSet', 'all', {
    spec: {
      generators: [{ clusters: {} }],
      template: { metadata: { name: '{{name}}' }, spec: app('', { path: 'web' }).spec },
    },
  });
  expect(targetsOf({ 'set.yaml': documents(set) })).toMatchObject({
    all: { unknown: expect.stringContaining('inventory') },
  });
});

test.each([
  ['Jsonnet', {}, 'Jsonnet'],
  ['a plugin', { plugin: { name: 'sops' } }, 'plugin'],
])('%s is unknown', (_, source, reason) => {
  const files = { 'web.yaml': documents(app('web', { path: 'web', ...source })), 'web/main.jsonnet': '{}' };
  expect(targetsOf(files).web.unknown).toContain(reason);
});

test('an override file with a value of the wrong type fails at that value', () => {
  const files = { ...FILES, 'web/.argocd-source.yaml': 'directory:\n  recurse: [true]' };
  expect(targetsOf(files).web.error).toMatch(/^web\/.argocd-source.yaml:2:3: directory.recurse .* has the wrong type$/);
});

test('a hydrator is rendered from its dry source, and says so', () => {
  const sourceHydrator = {
    drySource: { repoURL: OWN, path: 'web', targetRevision: 'HEAD' },
    syncSource: { targetBranch: 'prod', path: 'out' },
  };
  expect(
    targetsOf({ ...FILES, 'apps/web.yaml': documents(app('web', undefined, { sourceHydrator })) }).web,
  ).toMatchObject({
    resources: [{}, {}],
    assumptions: [expect.stringContaining('hydrator')],
  });
});

describe('--values', needs('helm'), () => {
  const helm = {
    valueFiles: ['prod.yaml'],
    valuesObject: { image: { tag: 'inline' }, dropped: null },
    parameters: [
      { name: 'replicas', value: '3' },
      { name: 'ports[1].name', value: 'a,b' },
      { name: 'a\\.b', value: '007' },
      { name: 'list', value: '{x,true}' },
      { name: 'text', value: 'true', forceString: true },
    ],
  };
  const files = {
    'web.yaml': documents(app('web', { path: 'web', helm })),
    ...chartIn('web'),
    'web/values.yaml': 'image:\n  name: web\n  tag: default\ndropped: 1\nreplicas: 1\n',
    'web/prod.yaml': 'ports: [{ name: http }, { port: 81 }]\npassword: hunter2\n',
  };

  test('gives the values that helm itself uses', () => {
    const [{ values }] = targetsOf(files, { values: true, showSecrets: true }).web.releases;
    expect(values).toEqual(JSON.parse(targetsOf(files).web.resources[0].data.values));
  });

  test('prints them as YAML, with the origin of each', () => {
    const { stdout } = cli(files, '--values');
    expect(stdout).toContain(
      'image:\n  name: web  # web/values.yaml:2\n  tag: inline  # helm.valuesObject, web.yaml:1\n',
    );
    expect(stdout).toContain('replicas: 3  # the parameter replicas, web.yaml:1\n');
    expect(parse(stdout)).toMatchObject({ password: '***', 'a.b': '007' });
  });

  test('gives those of a bundle for each cluster, even if its chart is not fetched', () => {
    const fleetYaml = `helm:
  repo: https://charts.example.com
  chart: web
  values: { size: small, site: "\${ .ClusterName }" }
targetCustomizations:
  - { name: big, clusterName: b, helm: { values: { size: large } } }
`;
    const targets = targetsOf(
      { 'web/fleet.yaml': fleetYaml, 'c.yaml': 'clusters: [{ name: a }, { name: b }]' },
      { values: true, inventory: 'c.yaml' },
    );
    expect(targets['web/a'].releases[0].values).toEqual({ size: 'small', site: 'a' });
    expect(targets['web/b'].releases[0].origins).toMatchObject([
      { path: ['site'], source: 'helm.values', at: { line: 4 } },
      { path: ['size'], source: 'helm.values of big', at: { line: 6 } },
    ]);
  });
});
