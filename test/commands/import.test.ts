import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { json, waves } from '../support/cli';
import { filesIn, folder, write } from '../support/files';
import { applicationSet, documents, helm, repoURL, source } from '../support/manifests';

const object = (kind, name, spec, metadata = {}) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind,
  metadata: { name, namespace: 'argocd', ...metadata },
  spec,
});
const application = (name, values = {}, metadata = {}) =>
  object(
    'Application',
    name,
    { project: 'default', source: { ...source, helm: { valuesObject: values } }, destination: { name: 'in-cluster' } },
    metadata,
  );
const rollout = (name, metadata = {}) =>
  object(
    'Rollout',
    name,
    {
      selector: { matchLabels: { app: 'web' } },
      template: { metadata: { labels: { app: 'web' } }, spec: { containers: [{ name: 'web', image: 'web:1' }] } },
      strategy: { canary: { steps: [{ setWeight: 50 }] } },
    },
    metadata,
  );
const analysis = (name, body = {}, metadata = {}) =>
  object(
    'AnalysisTemplate',
    name,
    { metrics: [{ name: 'up', provider: { web: { url: 'http://up', jsonBody: body } } }] },
    metadata,
  );
const gitRepo = (name, spec = {}, metadata = {}) =>
  JSON.stringify({
    apiVersion: 'fleet.cattle.io/v1alpha1',
    kind: 'GitRepo',
    metadata: { name, namespace: 'fleet-default', ...metadata },
    spec: { repo: repoURL, paths: ['fleet'], targets: [{ clusterSelector: {} }], ...spec },
  });
const yamlOf = (objects) => objects.map((item) => JSON.stringify(item)).join('\n---\n');

/** Imports, and then synthesizes. `stderr` is what import printed, on one line. */
function roundTrip(files) {
  const root = folder(files);
  const imported = waves(root, 'import', '--output', 'main.ts');
  expect(imported.status, imported.all).toBe(0);
  const synth = waves(write(root, { 'cdk8s.yaml': 'app: node --require tsx/cjs main.ts' }), 'synth');
  expect(synth.status, synth.all).toBe(0);
  return { root, stderr: imported.stderr.replace(/\s+/g, ' '), output: filesIn(join(root, 'dist')) };
}

/** As JSON with sorted keys, since the test runner treats the key `constructor` in its own way. */
function comparable(objects) {
  const sortKeys = (_, value) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b)))
      : value;
  return objects.map((item) => JSON.stringify(item, sortKeys)).sort();
}

function expectSameObjects(objects, file = 'apps/all.yaml') {
  const { stderr, output } = roundTrip({ [file]: yamlOf(objects) });
  expect(stderr).toContain('the same objects');
  const written = Object.entries(output).flatMap(([path, text]) => (path.endsWith('.yaml') ? documents(text) : []));
  expect(comparable(written)).toEqual(comparable(objects));
}

describe('a name that is special in JavaScript', () => {
  test('is kept as the name of an object or its folder', () => {
    const set = JSON.parse(applicationSet('constructor', { metadata: { name: 'generated' } }));
    const names = ['constructor', 'default', 'app', 'class', '1'];
    expectSameObjects(
      [...names.map((name) => application(name)), set, rollout('constructor'), analysis('constructor')],
      'constructor/all.yaml',
    );
  });

  test('is kept as a key, and a null value is kept too', () => {
    const special = JSON.parse('{ "constructor": "a", "__proto__": "b", "value": "c", "toString": "d" }');
    const metadata = { labels: { constructor: 'a' }, annotations: special };
    expectSameObjects([
      application('web', { ...special, unset: null }, metadata),
      JSON.parse(applicationSet('set', { metadata })),
      rollout('web', metadata),
      analysis('keys', special, metadata),
      analysis('null', { unset: null }),
    ]);
  });

  test('is kept as the name of a GitRepo or a bundle', () => {
    const { root, output } = roundTrip({
      'repo.yaml': gitRepo('constructor', {}, { labels: { constructor: 'a' } }),
      'fleet/a/fleet.yaml': JSON.stringify({ name: 'constructor', helm }),
      'fleet/b/fleet.yaml': JSON.stringify({ name: 'b', helm, dependsOn: [{ name: 'constructor' }] }),
    });
    expect(
      json(root, 'plan', 'dist')
        .rollouts.map(({ name }) => name)
        .sort(),
    ).toEqual(['b', 'constructor']);
    expect(output['constructor.k8s.yaml']).toMatch(/name: constructor\n.*constructor: a/s);
    expect(documents(output['constructor/b/fleet.yaml'])[0].dependsOn).toEqual([{ name: 'constructor' }]);
  });
});

describe('a whole number', () => {
  const withNumber = (text) => text.replaceAll('":', '": ').replaceAll('"NUMBER"', '1234567890123456789');

  test.each([
    ['an Application', yamlOf([application('web', { id: 'NUMBER' })]), 'valuesObject.id'],
    ['a key', yamlOf([application('web', { NUMBER: 'a' })]), 'valuesObject.1234567890123456800'],
    ['another kind', yamlOf([analysis('up', { ids: ['NUMBER'] })]), 'jsonBody.ids[0]'],
    ['a bundle', JSON.stringify({ name: 'web', helm: { ...helm, values: { id: 'NUMBER' } } }), 'helm.values.id'],
  ])('of 19 digits in %s loses precision, and import says so', (place, text, path) => {
    const { stderr, output } = roundTrip({ [place === 'a bundle' ? 'web/fleet.yaml' : 'a.yaml']: withNumber(text) });
    expect(Object.values(output).join()).toContain('1234567890123456800');
    expect(stderr).toContain(`${path} is too large for a JavaScript number, and is written as 1234567890123456800`);
    expect(stderr).not.toContain('the same objects');
  });

  test('that JavaScript can represent, or that is text, is kept', () => {
    expectSameObjects([application('web', { id: Number.MAX_SAFE_INTEGER, text: '1234567890123456789' })]);
  });
});

describe('a relative path in a fleet.yaml', () => {
  const bundle = (options, files = {}) =>
    roundTrip({
      'repo.yaml': gitRepo('edge'),
      'fleet/web/fleet.yaml': JSON.stringify({ name: 'web', ...options }),
      ...files,
    });

  test('gives the same values, wherever their files are', () => {
    const { stderr, output } = bundle(
      {
        helm: { ...helm, valuesFiles: ['../values.yaml', './own.yaml', '.hidden.yaml'] },
        targetCustomizations: [
          { name: 'prod', clusterSelector: {}, helm: { valuesFiles: ['../../prod/values.yaml'] } },
        ],
      },
      {
        'fleet/values.yaml': 'a: 1',
        'fleet/web/own.yaml': 'a: 2',
        'fleet/web/.hidden.yaml': 'a: 3',
        'prod/values.yaml': 'a: 4',
      },
    );
    const [written] = documents(output['edge/web/fleet.yaml']);
    const paths = [written, ...written.targetCustomizations].flatMap((options) => options.helm.valuesFiles);
    expect(paths.map((path) => output[join('edge/web', path)])).toEqual(['a: 1', 'a: 2', 'a: 3', 'a: 4']);
    expect(stderr).toContain('the values file "../values.yaml" is copied into the bundle');
    expect(stderr).not.toContain('own.yaml');
  });

  const chart = (dependencies = []) =>
    JSON.stringify({ apiVersion: 'v2', name: 'web', version: '1.0.0', dependencies });

  test.each([
    ['the chart "../shared"', { helm: { chart: '../shared' } }, { 'fleet/shared/Chart.yaml': chart() }],
    ['the values file "../../../absent.yaml"', { helm: { ...helm, valuesFiles: ['../../../absent.yaml'] } }, {}],
    ['the kustomization "../base"', { helm, kustomize: { dir: '../base' } }, {}],
    ['the input "fleet/base"', {}, { 'fleet/web/kustomization.yaml': 'resources: [../base]' }],
    [
      'the dependency "file://../../lib"',
      { helm: { chart: 'chart' } },
      { 'fleet/web/chart/Chart.yaml': chart([{ name: 'lib', repository: 'file://../../lib' }]) },
    ],
  ])('is reported if %s is not copied', (what, options, files) => {
    const { stderr } = bundle(options, files);
    expect(stderr).toContain(`${what} is not`);
    expect(stderr).not.toContain('the same objects');
  });

  test('that stays inside the bundle is kept without a note', () => {
    const files = {
      'fleet/web/chart/Chart.yaml': chart([{ name: 'lib', repository: 'file://../lib' }]),
      'fleet/web/lib/Chart.yaml': chart(),
    };
    const { stderr, output } = bundle({ helm: { chart: './chart' } }, files);
    expect(Object.keys(output)).toEqual(
      expect.arrayContaining(['edge/web/chart/Chart.yaml', 'edge/web/lib/Chart.yaml']),
    );
    expect(stderr).not.toMatch(/chart|dependency/);
  });
});
