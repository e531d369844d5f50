// waves rewrites kustomizations and builds dependencies itself. The result must be what the tools give by themselves.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { run } from '../support/cli';
import { folder } from '../support/files';
import { app, chartIn, configMap, documents, targetsIn, targetsOf } from '../support/rendering';
import { needs } from '../support/requirements';

const byName = (objects) => objects.toSorted((a, b) => (a.kind + a.metadata.name < b.kind + b.metadata.name ? -1 : 1));

/** Renders the folder `web` with waves, and then with the commands. */
function expectSameAs(files, ...commands) {
  const root = folder({ 'web.yaml': documents(app('web', { path: 'web' })), ...files });
  const { resources, error, unknown } = targetsIn(root).web;
  const { stdout, stderr } = commands.map(([program, ...args]) => run(join(root, 'web'), program, args)).at(-1);
  const objects = parseAllDocuments(stdout)
    .map((document) => document.toJS())
    .filter(Boolean);
  expect(objects, stderr).not.toEqual([]);
  expect(resources ?? error ?? unknown).toEqual(byName(objects));
}

const builtin = (kind, name, fields, annotations = {}) => ({
  apiVersion: 'builtin',
  kind,
  metadata: { name, annotations },
  ...fields,
});
const patching = (name, operation) =>
  builtin('PatchTransformer', name, { target: { name: 'a' }, patch: JSON.stringify([operation]) });

describe('a kustomization', needs('kustomize', 'helm'), () => {
  test.each([
    [
      'generators',
      { configMapGenerator: [{ name: 'g', files: ['in/a.txt', 'other=in/a.txt'], envs: ['a.env'] }] },
      { 'web/in/a.txt': 'text', 'web/a.env': 'A=b' },
    ],
    [
      'keys in another case',
      { NamePrefix: 'p-', Patches: [{ Path: 'p.yaml' }] },
      { 'web/p.yaml': documents(configMap('a', { b: 'c' })) },
    ],
    ['an inline strategic merge', { patchesStrategicMerge: [documents(configMap('a', { b: 'c' }))] }, {}],
    [
      'words of YAML 1.1 in a plugin',
      { transformers: ['t.yaml'] },
      {
        'web/t.yaml':
          'apiVersion: builtin\nkind: LabelTransformer\nmetadata: { name: t }\nlabels: { backup: yes }\nfieldSpecs: [{ path: metadata/labels, create: true }]',
      },
    ],
    [
      'a folder of plugins, in their order and with local ones',
      { transformers: ['t'] },
      {
        'web/t/kustomization.yaml': 'resources: [all.yaml]',
        'web/t/all.yaml': documents(
          patching('z', { op: 'add', path: '/data/x', value: 'first' }),
          patching('a', { op: 'test', path: '/data/x', value: 'first' }),
          builtin(
            'PrefixTransformer',
            'p',
            { prefix: 'p-', fieldSpecs: [{ path: 'metadata/name' }] },
            { 'config.kubernetes.io/local-config': 'true' },
          ),
        ),
      },
    ],
    [
      'a local chart',
      { helmCharts: [{ name: 'db', releaseName: 'db', valuesFile: 'db.yaml', valuesInline: { b: 2 } }] },
      { ...chartIn('web/charts/db'), 'web/db.yaml': 'a: 1' },
    ],
  ])('with %s', (_, fields, others) => {
    const files = {
      'web/kustomization.yaml': documents({ resources: ['a.yaml'], ...fields }),
      'web/a.yaml': documents(configMap('a', { a: 'b' })),
      ...others,
    };
    expectSameAs(files, ['kustomize', 'build', '--enable-helm']);
  });
});

describe('a chart', needs('helm'), () => {
  const needsDb = (rest = '') =>
    chartIn('web', undefined, `dependencies: [{ name: db, version: 1.0.0, repository: "file://../db"${rest} }]`);
  const FILES =
    'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: files }\ndata:\n{{ (.Files.Glob "**.txt").AsConfig | indent 2 }}';

  test.each([
    [
      'a dependency under an alias',
      { ...needsDb(', alias: data'), ...chartIn('db'), 'web/values.yaml': 'data: { a: 1 }' },
    ],
    ['a requirements.yaml that lists nothing', { ...needsDb(), ...chartIn('db'), 'web/requirements.yaml': '# moved' }],
    [
      'a dependency with a .helmignore',
      {
        ...needsDb(),
        ...chartIn('db', FILES),
        'db/.helmignore': 'b.*\nout/\n',
        'db/a.txt': 'a',
        'db/b.txt': 'b',
        'db/out/c.txt': 'c',
      },
    ],
  ])('with %s', (_, files) =>
    expectSameAs(files, ['helm', 'dependency', 'build', '--skip-refresh'], ['helm', 'template', 'web', '.']),
  );

  const valuesWith = (helm, files = {}) =>
    JSON.parse(
      targetsOf({ 'web.yaml': documents(app('web', { path: 'web', helm })), ...chartIn('web'), ...files }).web
        .resources[0].data.values,
    );

  test('values that are all false or zero still count', () => {
    expect(valuesWith({ valuesObject: { replicas: 0, ingress: { enabled: false } } })).toEqual({
      replicas: 0,
      ingress: { enabled: false },
    });
  });

  test('the keys of an override file may have any case', () => {
    const override = 'helm: { parameters: [{ name: tag, value: "2024", forcestring: true }] }';
    expect(valuesWith(undefined, { 'web/.argocd-source-web.yaml': override })).toEqual({ tag: '2024' });
  });
});
