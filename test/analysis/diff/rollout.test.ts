// Where and in what order a change rolls out, and how far it gets if it is bad.
import { describe, expect, test } from 'vitest';
import { compare, compareEdit, deployment, inventoryFiles, rollingSet, rollingStep, rulesIn } from '../../support/diff';
import { app, chartIn, inWave, OWN, object } from '../../support/rendering';
import { needs } from '../../support/requirements';

const CHART = { repoURL: 'https://charts.example.com', chart: 'web' };

describe('a set with a folder for each environment', () => {
  const source = { repoURL: OWN, path: '{{.metadata.labels.env}}' };
  const files = {
    ...inventoryFiles({ dev: 1, prod: 8 }),
    'set.yaml': rollingSet('web', {
      application: { source, destination: { name: '{{.name}}', namespace: 'web' } },
      steps: [rollingStep('dev'), rollingStep('prod', '25%')],
    }),
    'dev/a.yaml': deployment('web', '1.8.0'),
    'prod/a.yaml': deployment('web', '1.8.0'),
  };
  const release = (...names) =>
    compareEdit(files, Object.fromEntries(names.map((name) => [`${name}/a.yaml`, deployment('web', '1.9.0')])));

  test('has the blast radius of the targets that change', () => {
    expect(release('dev').changes[0].blastRadius.change).toEqual({ update: 1, total: 1 });
    expect(release('prod').changes[0].blastRadius.change).toEqual({ update: 2, total: 8 });
    expect(release('dev', 'prod').changes[0].blastRadius.change).toEqual({ update: 1, inRace: 3, total: 9 });
  });

  test('warns only if the change reaches several steps from one branch', () => {
    expect([release('prod'), release('dev', 'prod')].map(rulesIn)).toEqual([[], ['change/unordered']]);
  });

  test('lists the new image once, with its steps, and the edit once for all targets', () => {
    const { changes, resources } = release('dev', 'prod');
    expect(changes[0].versions).toMatchObject([
      {
        type: 'image',
        name: 'registry.example.com/web',
        before: '1.8.0',
        after: '1.9.0',
        order: [{ targets: ['web-dev-1'] }, { pace: expect.stringContaining('2 at a time') }],
      },
    ]);
    expect(resources.map(({ fields, targets }) => [fields.length, targets.length])).toEqual([[1, 9]]);
  });
});

test('new pins for several steps in one commit are a race', () => {
  const set = (dev, prod) =>
    rollingSet('web', {
      application: {
        source: { ...CHART, targetRevision: `{{ if eq .metadata.labels.env "dev" }}${dev}{{ else }}${prod}{{ end }}` },
      },
    });
  const files = { ...inventoryFiles({ dev: 1, prod: 1 }), 'set.yaml': set('1.0.0', '1.0.0') };
  expect(rulesIn(compareEdit(files, { 'set.yaml': set('2.0.0', '1.0.0') }))).toEqual([]);
  expect(rulesIn(compareEdit(files, { 'set.yaml': set('2.0.0', '2.0.0') }))).toEqual(['change/unordered']);
});

test('the versions of children are listed by their sync wave, and the root has the blast radius of those', () => {
  const side = (targetRevision) => ({
    'root.yaml': app('root', { path: 'apps' }),
    'apps/a.yaml': [
      app('a', { ...CHART, targetRevision }, { metadata: inWave(2) }),
      app('b', { ...CHART, targetRevision }, { metadata: inWave(1) }),
      app('c', { ...CHART, targetRevision: '1.0.0' }),
    ],
  });
  const result = compare(side('1.8.0'), side('1.9.0'));
  expect(result.print()).toMatch(
    /chart web: 1\.8\.0 → 1\.9\.0\s+- Application b, in wave 1 of root\s+- Application a, in wave 2 of root/,
  );
  expect(result.changes.find(({ name }) => name === 'root').blastRadius.change).toEqual({ update: 1, total: 2 });
  expect(rulesIn(result)).toEqual([]);
});

test('a chart that is not fetched still shows the tag in its values', () => {
  const side = (tag) => ({
    'app.yaml': app('web', { ...CHART, targetRevision: '1.0.0', helm: { valuesObject: { api: { image: { tag } } } } }),
  });
  expect(compare(side('1.8'), side('1.9')).changes[0].versions).toMatchObject([
    { type: 'image', name: 'api.image', before: '1.8', after: '1.9' },
  ]);
});

test('the version of a dependency in Chart.yaml is a chart version', needs('helm'), () => {
  const side = (version) => ({
    'app.yaml': app('web', { path: 'web' }),
    ...chartIn('web', '', `dependencies: [{ name: redis, version: ${version}, repository: "${CHART.repoURL}" }]`),
  });
  expect(compare(side('1.0.0'), side('2.0.0')).changes[0].versions).toMatchObject([
    { type: 'chart', name: 'redis', before: '1.0.0', after: '2.0.0' },
  ]);
});

test('a bundle that goes before its dependency on some cluster warns, and one with the same steps does not', () => {
  const partition = (env) => ({ name: env, maxUnavailable: 1, clusterSelector: { matchLabels: { env } } });
  const staged = {
    partitions: [partition('dev'), { ...partition('dev'), name: 'done', maxUnavailable: 0 }, partition('prod')],
  };
  const side = (tag, rolloutStrategy) => ({
    ...inventoryFiles({ dev: 1, prod: 1 }),
    'db/fleet.yaml': { name: 'db', rolloutStrategy: staged },
    'db/a.yaml': deployment('db', tag),
    'web/fleet.yaml': { name: 'web', dependsOn: [{ name: 'db' }], rolloutStrategy },
    'web/a.yaml': deployment('web', tag),
  });
  expect(compare(side('1'), side('2')).findings).toMatchObject([
    { rule: 'change/unordered', message: expect.stringContaining('1 cluster (prod-1)') },
  ]);
  expect(rulesIn(compare(side('1', staged), side('2', staged)))).toEqual([]);
});

test('a Service that switches to a colour which the same commit updates warns', () => {
  const side = (live, greenTag) => ({
    'app.yaml': app('web', { path: 'web' }),
    'web/a.yaml': [
      deployment('blue'),
      deployment('green', greenTag),
      object('v1', 'Service', 'web', { spec: { selector: { app: live } } }),
    ],
  });
  const rulesAfter = (live, tag) => rulesIn(compare(side('blue', '1'), side(live, tag)));
  expect([rulesAfter('green', '2'), rulesAfter('green', '1'), rulesAfter('blue', '2')]).toEqual([
    ['change/unordered'],
    [],
    [],
  ]);
});
