// A finding in rendered output points at what the user must edit.
import { lint } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { folder } from '../support/files';
import { validSet } from '../support/lint';
import {
  APPS_TEMPLATE,
  app,
  chartIn,
  configMap,
  documents,
  findingsOf,
  OWN,
  setOf,
  targetsOf,
} from '../support/rendering';
import { needs } from '../support/requirements';

const places = (findings) =>
  findings.filter(({ severity }) => severity !== 'info').map(({ rule, file, line }) => `${rule} ${file}:${line}`);
const root = (source) => ({ 'root.yaml': documents(app('root', source)) });

describe('in a chart', needs('helm'), () => {
  test('a field that the template has is found in the template, once for all that it makes', () => {
    const findings = findingsOf({
      ...root({ path: 'apps' }),
      ...chartIn('apps', APPS_TEMPLATE.replace('prune', 'prunee')),
      'apps/values.yaml': 'apps: [{ name: one, path: web }, { name: two, path: web }]',
      'web/README.md': '',
    });
    expect(places(findings)).toEqual(['schema/unknown-field apps/templates/all.yaml:17']);
    expect(findings[0].message).toMatch(/Application one .* also applies to two/);
  });

  test('a value is found in the values file that sets it, in the entry of its own object', () => {
    const files = {
      ...root({ path: 'apps', helm: { valueFiles: ['prod.yaml'] } }),
      ...chartIn('apps', APPS_TEMPLATE),
      'apps/values.yaml': 'apps: [{ name: two, path: gone }]',
      'apps/prod.yaml': 'apps:\n  - name: one\n    path: gone\n  - name: two\n    path: gone\n',
    };
    expect(places(findingsOf(files))).toEqual(['render/missing apps/prod.yaml:3', 'render/missing apps/prod.yaml:5']);
  });

  test('a value is found under the key that its template reads', () => {
    const files = { ...root({ path: 'apps' }), ...chartIn('apps', APPS_TEMPLATE), 'web/README.md': '' };
    const values = 'apps:\n  - name: one\n    path: web\n    wave: x\n';
    expect(places(findingsOf({ ...files, 'apps/values.yaml': values }))).toEqual(['wave/invalid apps/values.yaml:4']);
  });

  test.each([
    ['a sync wave', ' | default 0 | quote', '', 'wave/invalid apps/templates/all.yaml:9'],
    [
      'another annotation',
      /argocd.argoproj.io\/sync-wave.*/,
      'tier: {{ .wave }}',
      'schema/invalid apps/templates/all.yaml:9',
    ],
    [
      'a revision',
      '    path:',
      '    targetRevision: {{ .wave }}\n    path:',
      'schema/invalid apps/templates/all.yaml:14',
    ],
  ])('%s that needs quotes is found once, in the template', (_, from, to, place) => {
    const findings = findingsOf({
      ...root({ path: 'apps' }),
      ...chartIn('apps', APPS_TEMPLATE.replace(from, to)),
      'apps/values.yaml': 'apps: [{ name: one, path: web, wave: "1" }, { name: two, path: web, wave: "1" }]',
      'web/README.md': '',
    });
    expect(places(findings)).toEqual([place]);
    expect(findings.find(({ severity }) => severity === 'error').fix).toContain('| quote');
  });

  const BY_KEY = APPS_TEMPLATE.replace('range .Values', 'range $name, $_ := .Values').replaceAll('.name', '$name');

  test.each([
    ['a list', APPS_TEMPLATE, 'apps:\n  - { name: one, path: web }\n  - { name: two, pth: web }', 'values.yaml:3'],
    ['a map', BY_KEY, 'apps:\n  one: { path: web }\n  two: { pth: web }', 'values.yaml:3'],
    ['every entry', BY_KEY, 'apps:\n  one: { pth: web }\n  two: { pth: web }', 'templates/all.yaml:14'],
  ])('a key that is missing from %s of the values', (_, template, values, place) => {
    const files = { ...root({ path: 'apps' }), ...chartIn('apps', template), 'web/README.md': '' };
    expect(places(findingsOf({ ...files, 'apps/values.yaml': values }))).toEqual([`render/invalid apps/${place}`]);
  });

  test('an Application that is named by a key of the values is found at that key', () => {
    const [{ related }] = findingsOf({
      ...root({ path: 'apps' }),
      ...chartIn('apps', BY_KEY),
      ...chartIn('web', '{{ fail "no" }}'),
      'apps/values.yaml': 'apps:\n  one: { path: web }',
    });
    expect(related).toMatchObject([{ file: 'apps/values.yaml', line: 2 }]);
  });

  test('a failure is one finding even if the name of a release is part of its text', () => {
    const apps = ['pe', 'web', 'svc', 'other'].map((name) => app(name, { path: 'web' }));
    const files = { 'apps.yaml': documents(...apps), ...chartIn('web', 'a: {{ .Values.svc.type }}') };
    expect(places(findingsOf(files))).toEqual(['render/failed web/templates/all.yaml:1']);
  });

  test('a misspelt ref is one finding for all the files that a set names through it', () => {
    const set = setOf('web', ['a', 'b']);
    set.spec.template.spec.sources = [
      { repoURL: OWN, path: 'web', helm: { valueFiles: ['$values/{{cluster}}.yaml'] } },
      { repoURL: OWN, ref: 'vals' },
    ];
    expect(places(findingsOf({ 'set.yaml': documents(set), ...chartIn('web') }))).toEqual([
      'render/missing set.yaml:1',
    ]);
  });

  test('a value is found on its line of `helm.values`', () => {
    const written = documents(app('root', { path: 'apps', helm: { values: 'BLOCK' } }));
    const asYaml = stringify(JSON.parse(written.replace('BLOCK', 'apps:\\n  - name: one\\n    path: gone\\n')));
    const line = asYaml.split('\n').findIndex((text) => text.includes('path: gone')) + 1;
    expect(places(findingsOf({ 'root.yaml': asYaml, ...chartIn('apps', APPS_TEMPLATE) }))).toEqual([
      `render/missing root.yaml:${line}`,
    ]);
  });

  test('a failure is one finding at its line, with the whole cause and the targets', () => {
    const cause = `${'a very long explanation, '.repeat(30)}and its end`;
    const files = {
      'apps.yaml': documents(setOf('web', ['a', 'b'], { path: 'web' }), app('lone', { path: 'web' })),
      ...chartIn('web', `\n\n{{ fail "${cause}" }}`),
    };
    const findings = findingsOf(files);
    expect(places(findings)).toEqual(['render/failed web/templates/all.yaml:3']);
    for (const text of [cause, 'lone', 'web']) expect(findings[0].message).toContain(text);
    expect(findingsOf(files, '', { only: ['web'] })[0].message).toContain('for web-a, web-b');
  });

  test('a failure is reported when only its values file is named', () => {
    const files = {
      'web.yaml': documents(app('web', { path: 'web', helm: { valueFiles: ['/values/prod.yaml'] } })),
      ...chartIn('web', '{{ required "no host" .Values.host }}'),
      'values/prod.yaml': 'hots: a',
      'values/other.yaml': 'a: b',
    };
    expect(findingsOf(files, 'render/', { paths: ['values/prod.yaml'] })).toHaveLength(1);
    expect(findingsOf(files, 'render/', { paths: ['values/other.yaml'] })).toEqual([]);
  });

  test.each([
    ['a value that is missing', chartIn('web', '\n\na: {{ .Values.a.b }}'), 'render/failed web/templates/all.yaml:3'],
    [
      'output that is not YAML',
      chartIn('web', 'kind: A\nname: {{ .Release.Name }}\nlabels:\n  {{- "a: b" | indent 2 }}'),
      'render/failed web/templates/all.yaml:3',
    ],
    ['a values file that does not parse', { 'web/prod.yaml': 'a: b\n c: d\n' }, 'render/failed web/prod.yaml:2'],
    [
      'a value that the schema refuses',
      {
        'web/prod.yaml': '\nreplicas: many',
        'web/values.schema.json': '{"properties":{"replicas":{"type":"integer"}}}',
      },
      'render/failed web/prod.yaml:2',
    ],
    [
      'a local dependency that is missing',
      chartIn('web', '', 'dependencies:\n  - { name: a, version: 1.0.0, repository: "file://../a" }'),
      'render/missing web/Chart.yaml:5',
    ],
    [
      'a local dependency of another version',
      {
        ...chartIn('web', '', 'dependencies:\n  - { name: a, version: ^2.0.0, repository: "file://../a" }'),
        ...chartIn('a'),
      },
      'render/failed web/Chart.yaml:5',
    ],
    [
      'the template of a local dependency',
      {
        ...chartIn('web', '', 'dependencies: [{ name: a, alias: b, version: 1.0.0, repository: "file://../a" }]'),
        ...chartIn('a', '\n{{ fail "no" }}'),
      },
      'render/failed a/templates/all.yaml:2',
    ],
  ])('%s', (_, files, expected) => {
    const base = {
      ...root({ path: 'web', helm: { valueFiles: ['prod.yaml'] } }),
      ...chartIn('web'),
      'web/prod.yaml': '',
    };
    expect(places(findingsOf({ ...base, ...files }))).toEqual([expected]);
  });

  test.each([
    ['its DNS', chartIn('web', '{{ "db" | getHostByName | required "no address" }}')],
    ['its version', chartIn('web', '', 'kubeVersion: "<1.20.0"')],
    [
      'its APIs',
      chartIn(
        'web',
        '{{ if not (.Capabilities.APIVersions.Has "example.com/v1") }}\n{{ fail "install it" }}\n{{ end }}',
      ),
    ],
    ['its objects', chartIn('web', '{{ $secret := lookup "v1" "Secret" "a" "b" }}\n{{ $secret.data.password }}')],
  ])('a failure that depends on the cluster, by %s, is unknown', (_, chart) => {
    expect(targetsOf({ ...root({ path: 'web' }), ...chart }).root.unknown).toContain('depends on what the cluster');
  });
});

describe('in a kustomization', needs('kustomize'), () => {
  const base = { 'base/kustomization.yaml': 'resources: [web.yaml]', 'base/web.yaml': validSet };

  test('a value is found in the patch that sets it', () => {
    const patch =
      'apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: { name: web, namespace: argocd }\nspec:\n  strategy: { type: Rolling }\n';
    const cwd = folder({
      ...base,
      'prod/kustomization.yaml': 'resources: [../base]\npatches: [{ path: patch.yaml }]',
      'prod/patch.yaml': patch,
    });
    for (const paths of [['.'], ['prod/kustomization.yaml'], ['prod/patch.yaml']])
      expect(places(lint({ cwd, paths }).findings)).toEqual(['appset/strategy-type prod/patch.yaml:5']);
    expect(places(lint({ cwd, render: false }).findings)).toEqual([]);
  });

  test('a failure of `kustomize edit` has the cause, and not the help that follows it', () => {
    const files = { ...root({ path: 'web', kustomize: { images: ['a:1'] } }), 'web/kustomization.yaml': 'patchs: []' };
    expect(findingsOf(files).map(({ message }) => message)).toEqual([expect.stringMatching(/unknown field "patchs"$/)]);
  });

  test('a value is found on its line of an inline patch', () => {
    const files = {
      'base/kustomization.yaml': 'resources: [web.yaml]',
      'base/web.yaml': documents(app('web', { path: 'set-by-overlay' })),
      'prod/kustomization.yaml':
        'resources: [../base]\npatches:\n  - target: { kind: Application }\n    patch: |\n      - op: replace\n        path: /spec/source/path\n        value: apps/gone\n',
    };
    expect(places(findingsOf(files))).toEqual(['render/missing prod/kustomization.yaml:7']);
  });

  test.each([
    [
      'a missing file',
      { 'base/kustomization.yaml': 'resources:\n  - a.yaml\n  - b.yaml' },
      'base/kustomization.yaml:3',
    ],
    ['a file that does not parse', { 'base/a.yaml': 'kind: A\nmetadata:\n  a: b\n c: d' }, 'base/a.yaml:4'],
    [
      'an inline patch without an object',
      {
        'base/kustomization.yaml':
          'resources: [a.yaml]\npatches:\n  - patch: |\n      apiVersion: v1\n      kind: Service\n      metadata: { name: gone }\n',
      },
      'base/kustomization.yaml:6',
    ],
    [
      'a JSON patch of a path that is not there',
      {
        'base/kustomization.yaml':
          'resources: [a.yaml]\npatches:\n  - target: { name: a }\n    patch: |\n      - op: add\n        path: /spec/a/b\n        value: 1\n',
      },
      'base/kustomization.yaml:6',
    ],
    [
      'an unknown field',
      { 'base/kustomization.yaml': 'resources: [a.yaml]\nnamePrefx: a' },
      'base/kustomization.yaml:2',
    ],
    [
      'a patch without an object',
      {
        'base/kustomization.yaml': 'resources: [a.yaml]\npatches: [{ path: p.yaml }]',
        'base/p.yaml': 'apiVersion: v1\nkind: Service\nmetadata:\n  name: gone',
      },
      'base/p.yaml:4',
    ],
  ])('%s in a base is one finding for all its overlays', (_, files, place) => {
    const findings = findingsOf({
      'apps.yaml': documents(app('dev', { path: 'dev' }), app('prod', { path: 'prod' })),
      'dev/kustomization.yaml': 'resources: [../base]',
      'prod/kustomization.yaml': 'resources: [../base]',
      'base/kustomization.yaml': 'resources: [a.yaml]',
      'base/a.yaml': documents(configMap('a')),
      ...files,
    });
    expect(places(findings)).toEqual([`render/failed ${place}`]);
    expect(findings[0].message).toMatch(/Application dev .* also applies to prod$/);
  });
});

describe('in another repository', needs('kustomize'), () => {
  const OTHER = 'https://git.example.com/other.git';
  const overlays = {
    'dev/kustomization.yaml': 'resources: [../base]',
    'prod/kustomization.yaml': 'resources: [../base]',
    'base/kustomization.yaml': 'resources: [a.yaml]',
    'base/a.yaml': documents(configMap('a')),
  };
  const apps = {
    'dev.yaml': documents(app('dev', { repoURL: OTHER, path: 'dev' })),
    'prod.yaml': documents(app('prod', { repoURL: OTHER, path: 'prod' })),
  };
  const withOther = (files) => ({ repos: { [OTHER]: folder({ ...overlays, ...files }) } });

  test.each([
    ['a missing file', { 'base/kustomization.yaml': 'resources:\n  - b.yaml' }, 'base/kustomization.yaml:2'],
    ['a broken kustomization', { 'base/kustomization.yaml': 'a:\n  b: c\n d: e' }, 'base/kustomization.yaml:3'],
    ['a broken resource', { 'base/a.yaml': 'kind: A\nmetadata:\n  a: b\n c: d' }, 'base/a.yaml:4'],
  ])('%s in a base is one finding, which names its real place', (_, files, place) => {
    const findings = findingsOf(apps, '', withOther(files));
    expect(places(findings)).toEqual(['render/failed dev.yaml:1']);
    expect(findings[0].message).toContain(`(at ${place} in another repository or revision); this also applies to prod`);
    expect(targetsOf(apps, withOther(files)).prod.error).toContain(`(at ${place} in another`);
  });

  test('the same mistake in two files is two findings', () => {
    const files = { 'dev/kustomization.yaml': 'resources: [a.yaml]', 'prod/kustomization.yaml': 'resources: [a.yaml]' };
    expect(places(findingsOf(apps, '', withOther(files)))).toEqual([
      'render/failed dev.yaml:1',
      'render/failed prod.yaml:1',
    ]);
  });
});

test.each([
  ['web-prdo', 'web-prod'],
  ['web_prod', 'web-prod'],
  ['web-pro', 'web-prod'],
  ['web-test', undefined],
  ['edge-2', undefined],
  ['web-us', undefined],
])('for the missing folder %s, the suggestion is %s', (name, meant) => {
  const folders = ['web-prod', 'edge-1', 'web-eu'].map((other) => [`${other}/a.yaml`, documents(configMap('a'))]);
  const [{ fix }] = findingsOf({ ...root({ path: name }), ...Object.fromEntries(folders) });
  expect(/did you mean "(.*)" in place of/.exec(fix)?.[1]).toBe(meant);
});

test.each([
  ['a whole path', '{{cluster}}', ['gone', 'lost']],
  ['a part of a path', 'apps/{{cluster}}', ['apps/{{cluster}}']],
])('a missing folder is found in the generator only if that gives %s', (_, path, written) => {
  const text = stringify(setOf('web', ['gone', 'lost'], { path }));
  const lines = findingsOf({ 'set.yaml': text }, 'render/').map(({ line }) => text.split('\n')[line - 1]);
  expect(lines.map((line) => line.split(': ')[1])).toEqual(written);
});
