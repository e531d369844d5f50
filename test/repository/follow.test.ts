import { diff, lint, plan } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { waves } from '../support/cli';
import { folder, write } from '../support/files';
import { commit, git } from '../support/git';
import {
  APPS_TEMPLATE,
  app,
  chartIn,
  configMap,
  documents,
  findingsOf,
  OWN,
  repos,
  targetsIn,
  targetsOf,
} from '../support/rendering';
import { needs } from '../support/requirements';

const WEB = { 'web/a.yaml': documents(configMap('a')) };
const appsChart = (...apps) => ({ ...chartIn('apps', APPS_TEMPLATE), 'apps/values.yaml': documents({ apps }) });
const ROOT = { 'root.yaml': documents(app('root', { path: 'apps' })) };

describe('following roots', needs('helm', 'kustomize'), () => {
  test('goes through charts, kustomizations and folders to any depth', () => {
    const cwd = folder({
      ...ROOT,
      ...appsChart({ name: 'team', path: 'prod', wave: 2 }, { name: 'first', path: 'web', wave: 1 }),
      'prod/kustomization.yaml': 'resources: [../base]\nnamePrefix: prod-',
      'base/kustomization.yaml': 'resources: [shop.yaml]',
      'base/shop.yaml': documents(app('shop', { path: 'shop' })),
      'shop/web.yaml': documents(app('web', { path: 'web' })),
      ...WEB,
    });
    expect(Object.keys(targetsIn(cwd))).toEqual(['first', 'prod-shop', 'root', 'team', 'web']);
    const steps = plan({ cwd, repos }).rollouts.map(({ name, steps }) => [name, steps.map(({ targets }) => targets)]);
    expect(Object.fromEntries(steps)).toEqual({
      root: [['first'], ['team']],
      team: [['prod-shop']],
      'prod-shop': [['web']],
    });
  });

  test('a root that manages itself, and has a copy that installs it, gives each child once', () => {
    const { checked } = lint({
      cwd: folder({ ...ROOT, ...appsChart({ name: 'root', path: 'apps' }, { name: 'web', path: 'web' }), ...WEB }),
      repos,
    }).summary;
    expect(checked).toEqual({ Application: 3 });
  });

  test('a chart that makes itself again under new names is followed only so far', () => {
    const template = documents(app('{{ .Release.Name }}-x', { path: 'apps' }));
    const targets = Object.values(targetsOf({ ...ROOT, ...chartIn('apps', template) }));
    expect(targets.map(({ unknown }) => unknown)).toEqual([
      ...Array(5),
      expect.stringContaining('keeps making new objects'),
    ]);
  });

  test('a chart that nothing deploys is a root once the lines that lint prints are in waves.yaml', () => {
    const values = (path) => documents({ apps: [{ name: 'web', path }] });
    const cwd = folder({
      ...appsChart(),
      'apps/values-dev.yaml': values('web'),
      'apps/values-prod.yaml': values('gone'),
      ...WEB,
    });
    const [lines] = /^roots:\n( {2}- .*\n)+/m.exec(waves(cwd, 'lint').stdout);
    write(cwd, { 'waves.yaml': lines });
    expect(lint({ cwd, repos })).toMatchObject({
      findings: expect.arrayContaining([
        expect.objectContaining({ rule: 'render/missing', file: 'apps/values-prod.yaml' }),
      ]),
      summary: { checked: { Application: 2 }, unchecked: [] },
    });
  });

  test('lint suggests the values files of a folder, and says if a root makes nothing', () => {
    const files = { ...appsChart(), 'apps/envs/dev.yaml': '' };
    expect(waves(folder(files), 'lint').stdout).toContain(
      '{ name: dev, path: apps, helm: { valueFiles: [envs/dev.yaml] } }',
    );
    expect(targetsOf({ ...files, 'waves.yaml': 'roots: [{ name: dev, path: apps }]' }).dev.unknown).toContain(
      'makes no resources',
    );
  });

  test('a mistake in a declared root is found in waves.yaml', () => {
    const files = {
      ...appsChart(),
      'waves.yaml': 'roots:\n  - name: prod\n    path: apps\n    helm:\n      valueFiles: [prod.yaml]\n',
    };
    expect(findingsOf(files)).toMatchObject([
      { rule: 'render/missing', severity: 'error', file: 'waves.yaml', line: 5 },
    ]);
  });

  test('--render also reads a chart that nothing deploys, with its default values', () => {
    const files = appsChart({ name: 'web', path: 'gone' });
    expect(findingsOf(files)).toEqual([]);
    expect(findingsOf(files, '', { render: true })).toMatchObject([{ rule: 'render/missing' }]);
  });

  test('a root kustomization that lacks a file is an error', () => {
    const files = {
      'apps/kustomization.yaml': 'resources: [web.yaml, gone.yaml]',
      'apps/web.yaml': documents(app('web', { path: 'web' })),
      ...WEB,
    };
    expect(findingsOf(files)).toMatchObject([
      { rule: 'render/failed', severity: 'error', file: 'apps/kustomization.yaml' },
    ]);
  });

  test('a GitRepo that a bundle makes is a unit too', () => {
    const gitRepo = (name, path) =>
      documents({
        apiVersion: 'fleet.cattle.io/v1alpha1',
        kind: 'GitRepo',
        metadata: { name },
        spec: { repo: OWN, paths: [path] },
      });
    const files = {
      'repo.yaml': gitRepo('top', 'repos'),
      ...chartIn('repos', gitRepo('{{ .Values.name }}', 'web')),
      'repos/values.yaml': 'name: inner',
      ...WEB,
    };
    expect(Object.keys(targetsOf(files))).toEqual(['inner-web', 'top-repos']);
  });
});

describe('diff of rendered children', needs('helm', 'kustomize'), () => {
  const children = [
    { name: 'one', path: 'web' },
    { name: 'two', path: 'web' },
  ];
  const after = (edits, files = ROOT) => {
    const cwd = commit(folder({ ...files, ...appsChart(...children), ...WEB }));
    return diff({ cwd: write(cwd, edits), base: 'HEAD', repos });
  };

  test('sees a child that a values file drops', () => {
    expect(after(appsChart(children[0]))).toMatchObject({
      verdict: 'deletes',
      changes: expect.arrayContaining([expect.objectContaining({ name: 'two', status: 'deleted' })]),
    });
  });

  test('does not call them deleted when their chart fails', () => {
    const result = after({ 'apps/templates/all.yaml': `${APPS_TEMPLATE}{{ fail "no" }}` });
    expect(result.changes.filter(({ status }) => status === 'deleted')).toEqual([]);
    expect(result).toMatchObject({
      findings: [{ rule: 'render/failed' }],
      unknown: [expect.stringContaining('what root creates or deletes')],
    });
  });

  test('says that they may be deleted when their chart cannot be rendered any more', () => {
    const result = after(
      chartIn(
        'apps',
        APPS_TEMPLATE,
        'dependencies: [{ name: a, version: 1.0.0, repository: "https://charts.example.com" }]',
      ),
    );
    expect(result.verdict).toBe('may-delete');
  });

  test('a new entry of `roots` changes nothing', () => {
    expect(after({ 'waves.yaml': 'roots: [{ name: prod, path: apps }]' }, {})).toMatchObject({ verdict: 'none' });
  });
});

describe('the revision of a source', () => {
  /** The folder `old` is in the tag v1.0.0, and no longer on the branch. */
  function history(source) {
    const cwd = commit(folder({ 'old/a.yaml': documents(configMap('at-the-tag')) }));
    git(cwd, 'tag', 'v1.0.0');
    git(cwd, 'branch', 'rendered');
    git(cwd, 'remote', 'add', 'origin', OWN);
    git(cwd, 'rm', '-r', 'old');
    return commit(write(cwd, { ...WEB, 'app.yaml': documents(app('web', source)) }));
  }
  const outcome = (source) => {
    const cwd = history(source);
    return { ...targetsIn(cwd, { repos: {} }).web, severities: lint({ cwd }).findings.map(({ severity }) => severity) };
  };

  test.each([
    [
      'a tag is read from Git',
      { path: 'old', targetRevision: 'v1.0.0' },
      { resources: [{ metadata: { name: 'at-the-tag' } }] },
    ],
    ['a path that a tag lacks is an error', { path: 'web', targetRevision: 'v1.0.0' }, { severities: ['error'] }],
    [
      'a tag that Git lacks is unknown',
      { path: 'web', targetRevision: 'v2.0.0' },
      { unknown: expect.stringContaining('revision') },
    ],
    [
      'a branch is the tree under review',
      { path: 'web', targetRevision: 'rendered' },
      { resources: [{ metadata: { name: 'a' } }] },
    ],
    [
      'a path that the main branch lacks is an error',
      { path: 'old', targetRevision: 'main' },
      { severities: ['error'] },
    ],
    [
      'a path that another branch may have is info',
      { path: 'old', targetRevision: 'rendered' },
      { severities: ['info'] },
    ],
    [
      'another repository with the same path is unknown',
      { path: 'web', repoURL: 'https://git.example.com/other.git' },
      { unknown: expect.any(String) },
    ],
    [
      'a fork is taken to be this repository',
      { path: 'web', repoURL: 'git@git.example.com:fork/platform.git' },
      { resources: [{}], assumptions: [expect.any(String)] },
    ],
    [
      'a placeholder is unknown',
      { path: 'clusters/<CLUSTER>' },
      { unknown: 'the source has placeholders', severities: [] },
    ],
  ])('%s', (_, source, expected) => expect(outcome(source)).toMatchObject(expected));

  test('a folder outside a sparse checkout is unknown, and not missing', () => {
    const cwd = history({ path: 'web' });
    git(cwd, 'sparse-checkout', 'set', 'other');
    expect(targetsIn(cwd).web).toMatchObject({ unknown: 'web is outside this sparse checkout' });
  });
});

describe('what a chart would make', needs('helm'), () => {
  const chart = appsChart({ name: 'web', path: 'web' });
  const own = { 'waves.yaml': `repos: { "${OWN}": . }`, ...WEB };

  test.each([
    ['it fails', { ...ROOT, ...chartIn('apps', `${APPS_TEMPLATE}{{ fail "no" }}`) }, [], 'rendering fails'],
    [
      'its values file is missing',
      { 'root.yaml': documents(app('root', { path: 'apps', helm: { valueFiles: ['gone.yaml'] } })) },
      [],
      'rendering fails',
    ],
    ['rendering is off', ROOT, ['--no-render'], 'rendering is turned off'],
    ['nothing deploys it', {}, [], 'nothing here deploys their chart'],
  ])('is not left out silently when %s', (_, files, flags, reason) => {
    const cwd = folder({ ...own, ...chart, ...files });
    for (const command of [['plan'], ['graph'], ['why', 'web']])
      expect(waves(cwd, ...command, ...flags).stderr).toContain(`are left out, because ${reason}`);
  });

  test('needs no note once it is rendered, and render names what made it', () => {
    const cwd = folder({ ...own, ...chart, ...ROOT });
    expect(waves(cwd, 'plan').stderr).toBe('');
    expect(targetsIn(cwd).web.madeBy).toBe('root');
  });
});

test('lint of a folder that only has resources says which targets it checked', () => {
  const cwd = folder({
    ...WEB,
    'waves.yaml': `repos: { "${OWN}": . }`,
    'app.yaml': documents(app('web', { path: 'web' })),
  });
  expect(waves(cwd, 'lint', 'web').stdout).toBe('Checked 1 target made from these files: no findings.\n');
});
