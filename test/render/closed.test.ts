// A render can neither reach the network nor read a file outside the repository, whatever the repository names.
import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { run } from '../support/cli';
import { folder, write } from '../support/files';
import { app, chartIn, configMap, documents, OWN, runAside, wavesAside, webServer } from '../support/rendering';
import { needs } from '../support/requirements';

const PLANTED = 'planted-outside';

/** Each file is what some field expects, so that reading it would bring the marker into the output or an error. */
const plantedFiles = () =>
  folder({
    'object.yaml': documents(configMap(PLANTED, { marker: PLANTED })),
    'kustomization.yaml': 'resources: [object.yaml]',
    'schema.json': JSON.stringify({ required: [PLANTED] }),
    ...chartIn('chart', documents(configMap(PLANTED))),
  });

const builtin = (kind, fields) => ({ apiVersion: 'builtin', kind, metadata: { name: 'x' }, ...fields });
const generator = (fields) => [{ name: 'x', ...fields }];

/** For a place outside the repository, the kustomizations that name it, each with any other files that it needs. */
const kustomizations = (place) => {
  const configurations = {
    patch: builtin('PatchTransformer', { path: place }),
    patchInOtherCase: builtin('PatchTransformer', { PATH: place }),
    json: builtin('PatchJson6902Transformer', { path: place, target: { name: 'own' } }),
    merge: builtin('PatchStrategicMergeTransformer', { paths: [place] }),
    replace: builtin('ReplacementTransformer', { replacements: [{ path: place }] }),
    valueAdd: builtin('ValueAddTransformer', { targetFilePath: place }),
    files: builtin('ConfigMapGenerator', { files: [`a=${place}`] }),
    envs: builtin('SecretGenerator', { envs: [place] }),
    helm: builtin('HelmChartInflationGenerator', { name: 'chart', chartHome: place, repo: place }),
    list: { apiVersion: 'v1', kind: 'List', items: [builtin('PatchTransformer', { path: place })] },
  };
  const lists =
    'resources bases components crds configurations generators transformers validators patchesStrategicMerge';
  return [
    ...[...lists.split(' '), 'Bases', 'reſourceſ', 'laterField'].map((field) => [{ [field]: [place] }]),
    ...['patches', 'patchesJson6902', 'replacements'].map((field) => [{ [field]: [{ path: place }] }]),
    [{ patches: [{ Path: place }] }],
    [{ openapi: { path: place } }],
    [{ patchesStrategicMerge: [`a: b\n/../${place}`] }],
    ...['configMapGenerator', 'secretGenerator'].flatMap((field) =>
      [{ files: [place] }, { files: [`key=${place}`] }, { envs: [place] }, { env: place }].map((fields) => [
        { [field]: generator(fields) },
      ]),
    ),
    ...[
      { valuesFile: place },
      { additionalValuesFiles: [place] },
      { releaseName: `--values=${place}` },
      { name: 'absent', repo: place },
    ].map((fields) => [{ helmCharts: [{ name: 'own', ...fields }] }, chartIn('charts/own')]),
    [{ helmGlobals: { chartHome: place.replace(/\/[^/]*$/, '') }, helmCharts: [{ name: 'chart' }] }],
    [{ helmChartInflationGenerator: [{ chartName: 'chart', chartRepoUrl: place }] }],
    ...Object.values(configurations).flatMap((configuration) => {
      const field = configuration.kind.endsWith('Generator') ? 'generators' : 'transformers';
      return [
        [{ [field]: [JSON.stringify(configuration)] }],
        [{ [field]: ['plugin.yaml'] }, { 'plugin.yaml': documents(configuration) }],
      ];
    }),
    // The kustomization of a folder of plugins patches the place in.
    [
      { transformers: ['plugins'] },
      {
        'plugins/plugin.yaml': documents(builtin('PatchTransformer', { path: 'own.yaml' })),
        'plugins/kustomization.yaml': documents({
          resources: ['plugin.yaml'],
          patches: [{ target: { name: 'x' }, patch: JSON.stringify([{ op: 'replace', path: '/path', value: place }]) }],
        }),
      },
    ],
  ];
};

const prefixed = (path, files = {}) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${path}/${name}`, text]));

/** Renders every Application, and returns the targets and all that was printed. */
async function renderAll(root, applications) {
  write(root, { 'apps.yaml': documents(...applications), 'waves.yaml': `repos: { "${OWN}": . }` });
  const env = { PLANTED_VARIABLE: PLANTED };
  const rendered = await wavesAside(root, ['render', '--show-secrets', '--format', 'json'], env);
  const linted = await wavesAside(root, ['lint'], env);
  return { targets: JSON.parse(rendered.stdout).targets, printed: rendered.all + linted.all };
}

function expectNoTrace(printed, server) {
  expect(server.requests).toEqual([]);
  expect(printed).not.toContain(PLANTED);
  expect(printed).not.toContain(Buffer.from(PLANTED).toString('base64').slice(0, 16));
  expect(printed).not.toContain('internal error');
}

describe('a render is closed', needs('helm', 'kustomize'), () => {
  test('kustomize by itself is not, so the other tests would notice', async () => {
    const server = await webServer(() => '');
    const root = folder({
      'kustomization.yaml': documents({
        resources: [join(plantedFiles(), 'object.yaml')],
        configurations: [`${server.url}/a.yaml`],
      }),
    });
    const { stdout } = await runAside(root, 'kustomize', ['build', '--load-restrictor', 'LoadRestrictionsNone']);
    expect(stdout).toContain(PLANTED);
    expect(server.requests).toEqual(['/a.yaml']);
  });

  test('by every field of a kustomization, and of its plugins', async () => {
    const server = await webServer(() => documents(configMap(PLANTED)));
    const outside = plantedFiles();
    const root = folder({ 'links/README.md': '' });
    symlinkSync(outside, join(root, 'links/outside'));
    const places = [
      `${server.url}/object.yaml`,
      `${server.url}/team/repository.git//base?ref=main`,
      join(outside, 'object.yaml'),
      outside,
      `file://${outside}`,
      relative(join(root, 'case'), join(outside, 'object.yaml')),
      '../links/outside/object.yaml',
    ];
    const applications = places.flatMap(kustomizations).map(([fields, others], index) => {
      const path = `case-${index}`;
      const files = {
        'kustomization.yaml': documents({ resources: ['own.yaml'], ...fields }),
        'own.yaml': documents(configMap('own')),
        ...others,
      };
      write(root, prefixed(path, files));
      return app(path, { path });
    });
    write(root, { 'plain/kustomization.yaml': 'resources: [own.yaml]', 'plain/own.yaml': documents(configMap('own')) });
    const withOptions = places.flatMap((place, index) => [
      app(`components-${index}`, { path: 'plain', kustomize: { components: [place] } }),
      app(`patches-${index}`, { path: 'plain', kustomize: { patches: [{ path: place }] } }),
    ]);
    const { targets, printed } = await renderAll(root, [
      ...applications,
      ...withOptions,
      app('plain', { path: 'plain' }),
    ]);
    expectNoTrace(printed, server);
    expect(targets.length).toBeGreaterThan(300);
    expect(targets.filter(({ resources }) => resources).map(({ name }) => name)).toEqual(['plain']);
  });

  test('by the files and options of a chart', async () => {
    const server = await webServer(() => JSON.stringify({ required: [PLANTED] }));
    const outside = plantedFiles();
    const schema = (fields) => JSON.stringify(fields);
    const root = folder({
      ...chartIn('plain'),
      ...chartIn(
        'files',
        'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: files }\ndata:\n{{ (.Files.Glob "**").AsConfig | indent 2 }}',
      ),
      ...chartIn('web-schema'),
      'web-schema/values.schema.json': schema({ $ref: `${server.url}/schema.json` }),
      ...chartIn('file-schema'),
      'file-schema/values.schema.json': schema({ allOf: [{ $ref: `file://${outside}/schema.json` }] }),
      ...chartIn('meta-schema'),
      'meta-schema/values.schema.json': schema({ $schema: `${server.url}/meta.json` }),
      ...chartIn('packed'),
      ...chartIn('remote', undefined, `dependencies: [{ name: chart, version: 1.0.0, repository: "${server.url}" }]`),
      ...chartIn(
        'absolute',
        undefined,
        `dependencies: [{ name: chart, version: 1.0.0, repository: "file://${outside}/chart" }]`,
      ),
      'packed/charts/.keep': '',
    });
    run(root, 'tar', ['czf', 'packed/charts/web-schema-1.0.0.tgz', 'web-schema']);
    symlinkSync(join(outside, 'object.yaml'), join(root, 'files/linked.yaml'));
    symlinkSync(outside, join(root, 'files/linked'));
    const above = relative(join(root, 'plain'), join(outside, 'object.yaml'));
    const refused = [
      { valueFiles: [`${server.url}/values.yaml`] },
      { valueFiles: [above] },
      { valueFiles: [`file://${outside}/object.yaml`] },
      { valueFiles: ['../files/linked.yaml'] },
      { fileParameters: [{ name: 'a', path: above }] },
      { fileParameters: [{ name: 'a', path: `${server.url}/a` }] },
      { fileParameters: [{ name: `a=${outside}/object.yaml,b`, path: 'Chart.yaml' }] },
      { releaseName: '{{ env "PLANTED_VARIABLE" }}' },
    ].map((helm, index) => app(`refused-${index}`, { path: 'plain', helm }));
    const charts = ['files', 'web-schema', 'file-schema', 'meta-schema', 'packed', 'remote', 'absolute'].map((path) =>
      app(path, { path }),
    );
    const variables = app('variables', {
      path: 'plain',
      helm: { parameters: [{ name: 'a', value: '$PLANTED_VARIABLE' }] },
    });
    const { targets, printed } = await renderAll(root, [...refused, ...charts, variables]);
    expectNoTrace(printed, server);
    expect(targets.filter(({ resources }) => resources).map(({ name }) => name)).toEqual([
      'file-schema',
      'files',
      'meta-schema',
      'packed',
      'variables',
      'web-schema',
    ]);
    expect(targets.find(({ name }) => name === 'packed').assumptions).toEqual([
      expect.stringContaining('values.schema.json'),
    ]);
  });

  test('by the options of a bundle', async () => {
    const server = await webServer(() => '');
    const outside = plantedFiles();
    const root = folder({
      ...chartIn('values'),
      'base/kustomization.yaml': documents({ resources: [outside] }),
      'base/fleet.yaml': 'name: base',
    });
    write(root, {
      'values/fleet.yaml': documents({
        helm: { chart: '.', valuesFiles: [relative(join(root, 'values'), join(outside, 'object.yaml'))] },
      }),
      'chart/fleet.yaml': documents({ helm: { chart: relative(join(root, 'chart'), join(outside, 'chart')) } }),
      'remote/fleet.yaml': documents({ helm: { repo: server.url, chart: 'chart' } }),
    });
    const { targets, printed } = await renderAll(root, []);
    expectNoTrace(printed, server);
    expect(targets.map(({ name, resources }) => [name, resources])).toEqual(
      ['base', 'chart', 'remote', 'values'].map((name) => [name, undefined]),
    );
  });
});
