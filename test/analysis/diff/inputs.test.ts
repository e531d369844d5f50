import { diff } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import {
  claim,
  compare,
  compareEdit,
  deployment,
  FINALIZER,
  fatesIn,
  inventoryFiles,
  podTemplate,
  rollingSet,
  rulesIn,
} from '../../support/diff';
import { folder, write } from '../../support/files';
import { commit, git } from '../../support/git';
import {
  APPS_TEMPLATE,
  app,
  chartIn,
  configMap,
  countedHelm,
  documents,
  OWN,
  object,
  repos,
  wavesAside,
} from '../../support/rendering';
import { needs } from '../../support/requirements';

const SETTINGS = { 'waves.yaml': `repos: { "${OWN}": . }` };
const REMOTE_CHART = { repoURL: 'https://charts.example.com', chart: 'web', targetRevision: '1.0.0' };
const rolloutWith = (spec) =>
  object('argoproj.io/v1alpha1', 'Rollout', 'web', {
    spec: {
      replicas: 10,
      selector: { matchLabels: { app: 'web' } },
      strategy: { canary: { steps: [{ setWeight: 10 }, { pause: {} }] } },
      ...spec,
    },
  });

describe('--base', needs('helm'), () => {
  const ENVIRONMENTS = ['dev', 'qa', 'prod'];
  const environments = (template) => ({
    ...SETTINGS,
    ...chartIn('web', template),
    ...Object.fromEntries(ENVIRONMENTS.map((name) => [`web/${name}.yaml`, 'tag: "1"'])),
    'apps.yaml': documents(
      ...ENVIRONMENTS.map((name) =>
        app(name, { path: 'web', helm: { valueFiles: [`${name}.yaml`] } }, { destination: { name, namespace: 'web' } }),
      ),
    ),
  });
  async function editProd(files) {
    const { env, runs } = countedHelm();
    const cwd = write(commit(folder(files)), { 'web/prod.yaml': 'tag: "2"' });
    const { stdout } = await wavesAside(cwd, ['diff', '--base', 'HEAD', '--format', 'json'], env);
    return { ...JSON.parse(stdout), runs: runs() };
  }

  test('renders only the target whose values differ, once for each side', async () => {
    expect(await editProd(environments())).toMatchObject({ runs: 2, unknown: [], changes: [{ name: 'prod' }] });
  });

  test('does so too if the chart has a Rollout, whose steps are then shown', async () => {
    const template = JSON.stringify(rolloutWith({ template: podTemplate('web', '{{ .Values.tag }}') }));
    expect(await editProd(environments(template))).toMatchObject({
      runs: 2,
      changes: [
        { name: 'prod' },
        { kind: 'Rollout', blastRadius: { change: { update: 1, total: 10 } }, versions: [{ before: '1', after: '2' }] },
      ],
    });
  });

  test.each([
    '.Files.Get "prod.yaml"',
    '.Files.Get (printf "%s.yaml" "prod")',
    '(.Files.Glob "*.yaml").AsConfig',
    '(index . "Files").Get "prod.yaml"',
  ])('sees the file in every target if a template reads it with %s', async (call) => {
    const template = `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndata: { a: {{ ${call} | sha1sum | quote }} }`;
    expect((await editProd(environments(template))).resources).toMatchObject([{ targets: ['dev', 'prod', 'qa'] }]);
  });

  test('starts a Rollout when only one target changes the Deployment behind its workloadRef', async () => {
    const rollout = rolloutWith({ workloadRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } });
    const result = await editProd(environments(documents(rollout, deployment('web', '{{ .Values.tag }}'))));
    expect(result.changes.filter(({ kind }) => kind === 'Rollout')).toMatchObject([
      { order: [{ step: 'setWeight 10' }] },
    ]);
  });
});

test('a source at a tag is read from Git, so only a new tag changes it', () => {
  const application = (targetRevision) => ({ 'app.yaml': documents(app('db', { path: 'db', targetRevision })) });
  const cwd = commit(folder({ ...application('v1.0.0'), 'db/a.yaml': documents(configMap('a'), claim('data')) }));
  git(cwd, 'tag', 'v1.0.0');
  commit(write(cwd, { 'db/a.yaml': documents(configMap('a')) }));
  git(cwd, 'tag', 'v2.0.0');
  expect(diff({ cwd, repos, base: 'HEAD~1' })).toMatchObject({ changes: [], resources: [] });
  expect(diff({ cwd: write(cwd, application('v2.0.0')), repos, base: 'HEAD' })).toMatchObject({
    verdict: 'deletes',
    changes: [{ versions: [{ type: 'revision', before: 'v1.0.0', after: 'v2.0.0' }] }],
  });
});

test('a path on the command line selects the targets that deploy it', () => {
  const cwd = commit(
    folder({
      'app.yaml': documents(app('db', { path: 'db' })),
      'db/a.yaml': documents(configMap('a'), claim('data')),
      'web/a.yaml': '',
    }),
  );
  write(cwd, { 'db/a.yaml': documents(configMap('a')) });
  expect(['db', 'web'].map((path) => diff({ cwd, repos, base: 'HEAD', paths: [path] }).verdict)).toEqual([
    'deletes',
    'none',
  ]);
});

test('another branch is unknown, because every branch is read from the same files', () => {
  const side = (targetRevision) => ({
    'app.yaml': app('db', { path: 'db', targetRevision }),
    'db/a.yaml': claim('data'),
  });
  expect(compare(side('main'), side('next')).unknown).toEqual([expect.stringContaining('another branch')]);
  expect(compare(side('main'), side('HEAD')).unknown).toEqual([]);
});

describe('waves.yaml', needs('helm'), () => {
  const roots = (file) => `roots: [{ name: prod, path: apps, helm: { valueFiles: [${file}] } }]`;
  const values = (...names) => ({ apps: names.map((name) => ({ name, path: name })) });
  const files = {
    ...chartIn('apps', APPS_TEMPLATE),
    'waves.yaml': roots('a.yaml'),
    'apps/a.yaml': values('db', 'web'),
    'db/a.yaml': claim('data'),
    'web/a.yaml': configMap('a'),
  };

  test('is read on each side, so a root may rename its values file', () => {
    const result = compareEdit(files, {
      'waves.yaml': roots('b.yaml'),
      'apps/a.yaml': undefined,
      'apps/b.yaml': values('db', 'web'),
    });
    expect(result).toMatchObject({ resources: [], unknown: [], findings: [] });
  });

  test.each(['{}', `${roots('a.yaml')}\nrender: false`])('cannot hide a deletion by becoming %j', (settings) => {
    expect(fatesIn(compareEdit(files, { 'waves.yaml': settings, 'apps/a.yaml': values('web') }))).toMatchObject({
      'PersistentVolumeClaim data': 'pruned',
    });
  });
});

test.each([undefined, '{}'])('a new `ignore` hides no deletion, if the old waves.yaml is %s', (settings) => {
  const files = {
    'waves.yaml': settings,
    'app.yaml': app('db', { path: 'db' }, { metadata: FINALIZER }),
    'db/a.yaml': claim('data'),
  };
  const ignoring = { 'waves.yaml': 'ignore: [app.yaml]' };
  const cwd = commit(folder({ 'app.yaml': documents(files['app.yaml']), ...(settings && { 'waves.yaml': settings }) }));
  git(write(cwd, ignoring), 'rm', 'app.yaml');
  expect(diff({ cwd, base: 'HEAD' })).toMatchObject({ verdict: 'deletes', settings: [{ path: 'ignore[0]' }] });
  expect(compareEdit(files, ignoring)).toMatchObject({ changes: [], resources: [] });
});

test('`versions` and AppProjects are compared', () => {
  const project = (sourceRepos) =>
    object('argoproj.io/v1alpha1', 'AppProject', 'default', {
      spec: { sourceRepos, destinations: [{ name: '*', namespace: '*' }] },
    });
  expect(
    compare({ 'waves.yaml': 'versions: { argocd: "3.2" }' }, { 'waves.yaml': 'versions: { argocd: "3.3" }' }),
  ).toMatchObject({
    verdict: 'changes',
    settings: [{ path: 'versions.argocd', before: '"3.2"', after: '"3.3"' }],
  });
  expect(compareEdit({ 'p.yaml': project(['*']) }, { 'p.yaml': project([OWN]) })).toMatchObject({
    unknown: [],
    changes: [{ kind: 'AppProject', fields: [{ path: 'spec.sourceRepos[0]' }] }],
  });
});

test('a narrower AppProject is checked against the unchanged charts of its Applications', needs('helm'), () => {
  const project = (spec) =>
    object('argoproj.io/v1alpha1', 'AppProject', 'default', {
      spec: { sourceRepos: ['*'], destinations: [{ name: '*', namespace: '*' }], ...spec },
    });
  const files = { ...chartIn('web'), 'app.yaml': [app('web', { path: 'web' })], 'p.yaml': project() };
  expect(
    rulesIn(
      compareEdit(files, { 'p.yaml': project({ namespaceResourceBlacklist: [{ group: '', kind: 'ConfigMap' }] }) }),
    ),
  ).toEqual(['argocd/project']);
});

describe('a target that cannot be rendered', () => {
  test('is unknown only if its source changes', () => {
    const labelled = app('web', REMOTE_CHART, { metadata: { labels: { team: 'a' } } });
    expect(compareEdit({ 'app.yaml': app('web', REMOTE_CHART) }, { 'app.yaml': labelled })).toMatchObject({
      verdict: 'changes',
      unknown: [],
    });
  });

  test('is unknown if it takes a value from a cluster whose label changes', () => {
    const helm = {
      repo: REMOTE_CHART.repoURL,
      chart: 'web',
      version: '1.0.0',
      values: { env: '${ .ClusterLabels.env }' },
    };
    const clusters = (env) => ({ clusters: [{ name: 'a', labels: { env } }] });
    const files = { ...inventoryFiles({}), 'clusters.yaml': clusters('dev'), 'web/fleet.yaml': { helm } };
    expect(compareEdit(files, { 'clusters.yaml': clusters('prod') }).unknown).toEqual([
      expect.stringContaining('has not been fetched'),
    ]);
  });

  test('still has its other sources compared', () => {
    const files = {
      'app.yaml': app('web', undefined, { sources: [REMOTE_CHART, { repoURL: OWN, path: 'extra' }] }),
      'extra/a.yaml': claim('data'),
    };
    expect(compareEdit(files, { 'extra/a.yaml': '# nothing' })).toMatchObject({ verdict: 'deletes', unknown: [] });
  });

  test('may delete a claim that is gone from its kustomization, even if the file stays', () => {
    const files = {
      'app.yaml': app('db', { path: 'db' }),
      'db/a.yaml': configMap('a'),
      'db/b.yaml': claim('data'),
      'db/kustomization.yaml': 'resources: [a.yaml, b.yaml]',
    };
    const without = (kept) =>
      compareEdit(files, { 'db/kustomization.yaml': `resources: [${kept}]` }, { render: false });
    expect(without('a.yaml')).toMatchObject({
      verdict: 'may-delete',
      unknown: [expect.stringContaining('PersistentVolumeClaim data'), expect.stringContaining('turned off')],
    });
    expect(without('b.yaml').verdict).toBe('changes');
  });

  test('leaves a removed child running if it does not prune', () => {
    const withRoot = (prune) => ({
      'root.yaml': app('root', { path: 'apps', plugin: { name: 'sops' } }, { syncPolicy: { automated: { prune } } }),
      'apps/a.yaml': configMap('a'),
      'apps/web.yaml': app('web', REMOTE_CHART, { metadata: FINALIZER }),
    });
    expect([true, false].map((prune) => compareEdit(withRoot(prune), { 'apps/web.yaml': undefined }).verdict)).toEqual([
      'deletes',
      'changes',
    ]);
  });

  test('may delete a claim that is gone from the folder of a set whose clusters are not known', () => {
    const set = rollingSet('db', {
      application: { source: { repoURL: OWN, path: 'db' }, syncPolicy: { automated: { prune: true } } },
    });
    expect(
      compareEdit(
        { 'set.yaml': set, 'db/a.yaml': configMap('a'), 'db/b.yaml': claim('data') },
        { 'db/b.yaml': undefined },
      ).verdict,
    ).toBe('may-delete');
  });
});
