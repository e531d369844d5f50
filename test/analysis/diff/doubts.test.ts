// Changes whose two renderings do not show all that happens.
import { describe, expect, test } from 'vitest';
import { waves } from '../../support/cli';
import { claim, compare, compareEdit, gitRepo, inventoryFiles, oldAndNewFolders } from '../../support/diff';
import { APPS_TEMPLATE, app, chartIn, configMap, documents, object } from '../../support/rendering';
import { needs } from '../../support/requirements';

const about = (text) => expect.arrayContaining([expect.stringContaining(text)]);
const claimIf = (condition) =>
  `${documents(configMap('a'))}\n{{ if ${condition} }}\n---\n${documents(claim('data'))}\n{{ end }}`;

describe('an Application', () => {
  const withPolicy = (syncPolicy) => ({
    'app.yaml': app('db', { path: 'db' }, { syncPolicy }),
    'db/a.yaml': claim('a'),
  });
  const PRUNES = { automated: { prune: true } };

  test.each([
    ['drops Prune=false', { ...PRUNES, syncOptions: ['Prune=false'] }, PRUNES],
    ['gets allowEmpty', PRUNES, { automated: { prune: true, allowEmpty: true } }],
  ])('that %s may prune what earlier commits left', (_, before, after) => {
    expect(compare(withPolicy(before), withPolicy(after)).unknown).toEqual(about('more pruning is turned on'));
    expect(compare(withPolicy(after), withPolicy(before)).unknown).toEqual([]);
  });

  test('that was empty prunes what earlier commits left as soon as it has a resource', () => {
    const files = withPolicy(PRUNES);
    expect(compare({ ...files, 'db/a.yaml': '# nothing' }, files).unknown).toEqual(about('it had no resources'));
  });

  test('keeps its old path until a person syncs its root', () => {
    const files = {
      'root.yaml': app('root', { path: 'apps' }, { syncPolicy: {} }),
      'apps/db.yaml': app('db', { path: 'old' }),
      'old/a.yaml': [configMap('a'), claim('data')],
    };
    const copy = { 'apps/db.yaml': app('db', { path: 'new' }), 'new/a.yaml': files['old/a.yaml'] };
    expect(compareEdit(files, copy).unknown).toEqual([]);
    expect(compareEdit(files, { ...copy, 'old/a.yaml': configMap('a') }).unknown).toEqual(
      about('keeps its old source'),
    );
  });

  test.each([true, false])('whose kustomizations include each other is not known, with render: %s', (render) => {
    const files = {
      'app.yaml': app('db', { path: 'a' }),
      'a/kustomization.yaml': 'resources: [../b, .]',
      'b/kustomization.yaml': 'resources: [../a, data.yaml]',
      'b/data.yaml': claim('data'),
    };
    const result = compareEdit(files, { 'b/kustomization.yaml': 'resources: [../a]' }, { render });
    expect(result.unknown).toEqual(about('what db creates or deletes'));
  });

  test('whose chart is repaired has not created its children, as an earlier commit may have', needs('helm'), () => {
    const files = {
      'root.yaml': app('root', { path: 'apps' }),
      ...chartIn('apps', APPS_TEMPLATE),
      'apps/values.yaml': { apps: [{ name: 'db', path: 'db' }] },
      'db/a.yaml': claim('data'),
    };
    const result = compare({ ...files, ...chartIn('apps', `${APPS_TEMPLATE}{{ end }}`) }, files);
    expect(result).toMatchObject({ resources: [], unknown: about('rendering failed before') });
    expect(result.changes).toMatchObject([{ name: 'root', created: [], order: [] }]);
  });

  test('that changes namespace may delete a custom resource whose scope is not known', () => {
    const side = (namespace) => ({
      'app.yaml': app('db', { path: 'db' }, { destination: { name: 'in-cluster', namespace } }),
      'db/a.yaml': object('example.com/v1', 'Widget', 'a'),
    });
    expect(compare(side('a'), side('b')).verdict).toBe('may-delete');
  });

  test('that cannot be rendered may delete the claim in a template that is gone', () => {
    const files = {
      'app.yaml': app('db', { path: 'db' }),
      ...chartIn('db'),
      'db/templates/claim.yaml':
        'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: {{ .Release.Name }}\n',
    };
    expect(compareEdit(files, { 'db/templates/claim.yaml': undefined }, { render: false }).verdict).toBe('may-delete');
  });

  test('may delete a claim that its chart makes only if the cluster serves an API', needs('helm'), () => {
    const files = {
      'app.yaml': app('db', { path: 'db' }),
      ...chartIn('db', claimIf('and .Values.db (.Capabilities.APIVersions.Has "example.com/v1")')),
      'db/values.yaml': { db: true },
    };
    expect(compareEdit(files, { 'db/values.yaml': { db: false } })).toMatchObject({
      verdict: 'may-delete',
      unknown: about('if the cluster serves example.com/v1'),
    });
    expect(compareEdit(files, { 'db/values.yaml': { db: true, other: 1 } }).verdict).toBe('none');
  });
});

describe('a bundle', () => {
  const chart = { ...inventoryFiles({ dev: 1 }), ...chartIn('db', claimIf('.Values.db')) };

  test('that loses its last value may delete what that value turned on', needs('helm'), () => {
    const files = { ...chart, 'db/fleet.yaml': { name: 'db', helm: { values: { db: true } } } };
    expect(compareEdit(files, { 'db/fleet.yaml': { name: 'db' } }).verdict).toBe('may-delete');
  });

  test('is not known if the ConfigMap in its valuesFrom changes', needs('helm'), () => {
    const files = {
      ...chart,
      'db/fleet.yaml': { helm: { valuesFrom: [{ configMapKeyRef: { name: 'settings', key: 'values.yaml' } }] } },
      'settings/fleet.yaml': { name: 'settings' },
      'settings/a.yaml': configMap('settings', { 'values.yaml': 'db: true' }),
    };
    const result = compareEdit(files, { 'settings/a.yaml': configMap('settings', { 'values.yaml': 'db: false' }) });
    expect(result.unknown).toEqual(about('takes values from ConfigMap settings'));
  });

  test('is not known if its GitRepo follows another repository', () => {
    const files = {
      ...inventoryFiles({ dev: 1 }),
      'repo.yaml': gitRepo('edge', ['db']),
      'db/fleet.yaml': { name: 'db' },
      'db/a.yaml': claim('data'),
    };
    const result = compareEdit(files, { 'repo.yaml': gitRepo('edge', ['db'], 'https://git.example.com/other.git') });
    expect(result.unknown).toEqual(about('another repository'));
  });

  test('without an inventory, passes when a customization gets a new value', needs('helm'), () => {
    const side = (tag) => ({
      ...chartIn('db'),
      'db/fleet.yaml': { targetCustomizations: [{ name: 'prod', clusterSelector: {}, helm: { values: { tag } } }] },
    });
    expect(compare(side('1'), side('2')).verdict).toBe('changes');
  });
});

test('--fail-on-unknown exits 1 only if something is not known', () => {
  const statusFor = (before, after, flag) => waves(oldAndNewFolders(before, after), 'diff', 'old', 'new', flag).status;
  const remote = (targetRevision) => ({
    'app.yaml': documents(app('web', { repoURL: 'https://charts.example.com', chart: 'web', targetRevision })),
  });
  expect(statusFor(remote('1.0.0'), remote('2.0.0'), '--fail-on-deletion')).toBe(0);
  expect(statusFor(remote('1.0.0'), remote('2.0.0'), '--fail-on-unknown')).toBe(1);
  expect(statusFor(remote('1.0.0'), remote('1.0.0'), '--fail-on-unknown')).toBe(0);
});
