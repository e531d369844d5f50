// The tables of what Argo CD and Fleet delete.
import { describe, expect, test } from 'vitest';
import {
  claim,
  compare,
  compareEdit,
  deployment,
  FINALIZER,
  fatesIn,
  inventoryFiles,
  KEEP_POLICY,
  podTemplate,
  rulesIn,
  syncOptions,
} from '../../support/diff';
import { app, chartIn, configMap, crd, documents, OWN, object, setOf } from '../../support/rendering';
import { needs } from '../../support/requirements';

const hook = (key, value) => ({ annotations: { [key]: value } });
const automated = (options, syncOptions) => ({ syncPolicy: { automated: options, syncOptions } });
const certificate = object('cert-manager.io/v1', 'Certificate', 'data');
const job = (name, metadata = {}) =>
  object('batch/v1', 'Job', name, { metadata, spec: { template: podTemplate('migrate') } });

/** The fate of one resource, and whether that makes the verdict `deletes`. */
function outcomeOf(result, { kind, metadata }) {
  return [fatesIn(result)[`${kind} ${metadata.name}`], result.verdict];
}

describe('an Application that drops a resource', () => {
  const drop = (resource, spec = {}, newSpec = spec, others = {}) =>
    compareEdit(
      {
        'app.yaml': app('db', { path: 'db' }, spec),
        'db/a.yaml': configMap('stays'),
        'db/b.yaml': resource,
        ...others,
      },
      { 'app.yaml': app('db', { path: 'db' }, newSpec), 'db/b.yaml': undefined },
    );

  test.each([
    ['a claim', claim('data'), 'pruned', 'deletes'],
    ['a workload', deployment('web'), 'pruned', 'deletes'],
    ['a Namespace', object('v1', 'Namespace', 'other'), 'pruned', 'deletes'],
    ['a custom resource', certificate, 'pruned', 'deletes'],
    ['a ConfigMap', configMap('settings'), 'pruned', 'changes'],
    ['Prune=false', claim('data', syncOptions('ServerSideApply=true, Prune=false')), 'left', 'changes'],
    ['Prune=confirm', claim('data', syncOptions('Prune=confirm')), 'pruned', 'deletes'],
    ['Delete=false', claim('data', syncOptions('Delete=false')), 'pruned', 'deletes'],
    ["Helm's keep policy", claim('data', KEEP_POLICY), 'pruned', 'deletes'],
    ['a hook', job('migrate', hook('argocd.argoproj.io/hook', 'PreSync')), 'left', 'changes'],
    ['a Helm hook', job('migrate', hook('helm.sh/hook', 'pre-upgrade')), 'left', 'changes'],
    ['a Helm test', job('check', hook('helm.sh/hook', 'test')), undefined, 'none'],
    ['an excluded kind', object('v1', 'Endpoints', 'db'), undefined, 'none'],
    ['an owned resource', claim('data', { ownerReferences: [{ name: 'db' }] }), 'left', 'changes'],
    ['a CRD', crd('Widget'), 'left', 'changes'],
    [
      'a CRD with a namespace',
      { ...crd('Widget'), metadata: { name: 'widgets.example.com', namespace: 'a' } },
      'pruned',
      'deletes',
    ],
  ])('%s', (_, resource, change, verdict) => expect(outcomeOf(drop(resource), resource)).toEqual([change, verdict]));

  test.each([
    ['no automated sync', { syncPolicy: {} }, 'left'],
    ['a disabled automated sync', automated({ prune: true, enabled: false }), 'left'],
    ['Prune=false as a default', automated({ prune: true }, ['Prune=false']), 'left'],
  ])('with %s', (_, spec, change) =>
    expect(fatesIn(drop(claim('data'), spec))).toEqual({ 'PersistentVolumeClaim data': change }),
  );

  test("the resource's own option wins over the default", () => {
    expect(drop(claim('data', syncOptions('Prune=true')), automated({ prune: true }, ['Prune=false'])).verdict).toBe(
      'deletes',
    );
  });

  test('turning pruning off in the same commit is a race, and turning it on also prunes what waves cannot see', () => {
    const [on, off] = [automated({ prune: true }), automated({})];
    expect(drop(claim('data'), on, off).resources).toMatchObject([
      { change: 'pruned', reason: expect.stringContaining('new sync policy') },
    ]);
    expect(drop(claim('data'), off, on)).toMatchObject({
      verdict: 'deletes',
      unknown: [expect.stringContaining('pruning is turned on')],
    });
  });

  test('`disposable` applies to custom kinds only', () => {
    const verdictWith = (resource, kinds) => drop(resource, {}, {}, { 'waves.yaml': `disposable: [${kinds}]` }).verdict;
    expect(verdictWith(certificate, 'Certificate')).toBe('changes');
    expect(verdictWith(certificate, 'Certificate.cert-manager.io')).toBe('changes');
    expect(verdictWith(certificate, 'Certificate.example.com')).toBe('deletes');
    expect(verdictWith(claim('data'), 'PersistentVolumeClaim')).toBe('deletes');
  });

  test('does not prune its last resource without allowEmpty, unless RollingSync starts the sync', () => {
    const emptied = (owner) =>
      compareEdit({ 'app.yaml': owner, 'db/a.yaml': claim('data') }, { 'db/a.yaml': '# nothing' }).verdict;
    const rolling = setOf('db', ['a'], { path: 'db' });
    rolling.spec.strategy = { type: 'RollingSync', rollingSync: { steps: [{}] } };
    expect(emptied(app('db', { path: 'db' }))).toBe('changes');
    expect(emptied(app('db', { path: 'db' }, automated({ prune: true, allowEmpty: true })))).toBe('deletes');
    expect(emptied(rolling)).toBe('deletes');
  });

  test('a pruned Namespace takes a protected claim with it', () => {
    const result = drop([object('v1', 'Namespace', 'shop'), claim('data', syncOptions('Prune=false'))]);
    expect(fatesIn(result)).toEqual({ 'Namespace shop': 'pruned', 'PersistentVolumeClaim data': 'pruned' });
  });

  test('a Job that the next release replaces is pruned, and is no loss', () => {
    const files = { 'app.yaml': app('db', { path: 'db' }), 'db/job.yaml': job('migrate-1-8-0') };
    const result = compareEdit(files, { 'db/job.yaml': job('migrate-1-9-0') });
    expect(fatesIn(result)).toEqual({ 'Job migrate-1-8-0': 'pruned', 'Job migrate-1-9-0': 'created' });
    expect(result.verdict).toBe('changes');
    expect(compareEdit(files, { 'db/job.yaml': job('backup-1') }).verdict).toBe('deletes');
    const series = { ...files, 'db/job.yaml': job('db-s3-backup') };
    expect(compareEdit(series, { 'db/job.yaml': job('db-v2-migrate') }).verdict).toBe('deletes');
  });

  test('a new destination namespace prunes only the resources that take theirs from it', () => {
    const side = (namespace, metadata) => ({
      'app.yaml': app('db', { path: 'db' }, { destination: { name: 'in-cluster', namespace } }),
      'db/a.yaml': [claim('data', metadata), object('cert-manager.io/v1', 'ClusterIssuer', 'acme')],
    });
    expect(compare(side('a'), side('b')).resources.map(({ namespace, change }) => [namespace, change])).toEqual([
      ['a', 'pruned'],
      ['b', 'created'],
    ]);
    expect(compare(side('a', { namespace: 'c' }), side('b', { namespace: 'c' }))).toMatchObject({
      verdict: 'changes',
      resources: [],
    });
  });

  test('a new cluster leaves the resources on the old one', () => {
    const side = (name) => ({
      'app.yaml': app('db', { path: 'db' }, { destination: { name, namespace: 'db' } }),
      'db/a.yaml': claim('data'),
    });
    expect(compare(side('a'), side('b'))).toMatchObject({
      verdict: 'changes',
      resources: [{ change: 'created' }, { change: 'left' }],
    });
  });

  test('a cluster that is named in another way may be the same one, so the claim is pruned', () => {
    const at = (cluster) => ({ destination: { ...cluster, namespace: 'db' } });
    expect(drop(claim('data'), at({ server: 'https://prod.example.com' }), at({ name: 'prod' })).verdict).toBe(
      'deletes',
    );
  });

  test('a custom resource has a namespace if its manifest gives one, whatever its kind is called', () => {
    const side = (namespace) => ({
      'app.yaml': app('db', { path: 'db' }),
      'db/a.yaml': object('example.com/v1', 'ClusterDeployment', 'a', { metadata: { namespace } }),
    });
    expect(compare(side('a'), side('b')).verdict).toBe('deletes');
  });

  test('a StatefulSet that is scaled down loses claims only with `whenScaled: Delete`', () => {
    const side = (replicas, whenScaled) => ({
      'app.yaml': app('db', { path: 'db' }),
      'db/a.yaml': object('apps/v1', 'StatefulSet', 'db', {
        spec: { replicas, persistentVolumeClaimRetentionPolicy: { whenScaled }, volumeClaimTemplates: [claim('data')] },
      }),
    });
    const result = compare(side(3, 'Delete'), side(2, 'Delete'));
    expect(outcomeOf(result, claim('data-db-2'))).toEqual(['pruned', 'deletes']);
    expect(compare(side(3, 'Retain'), side(2, 'Retain')).verdict).toBe('changes');
    expect(compare(side(2, 'Delete'), side(3, 'Delete')).verdict).toBe('changes');
  });

  test.each([
    ['becomes a hook', hook('argocd.argoproj.io/hook', 'Sync'), {}],
    ['becomes a hook, without pruning', hook('argocd.argoproj.io/hook', 'Sync'), automated({})],
    ['is replaced by force', syncOptions('Replace=true,Force=true'), {}],
    ['is replaced by force, with Prune=false', syncOptions('Replace=true,Force=true,Prune=false'), {}],
    ['has Force=true, where Replace=true is the default', syncOptions('Force=true'), automated({}, ['Replace=true'])],
  ])('a claim that %s is deleted', (_, metadata, spec) => {
    const result = compareEdit(
      { 'app.yaml': app('db', { path: 'db' }, spec), 'db/a.yaml': claim('data') },
      { 'db/a.yaml': claim('data', metadata) },
    );
    expect(result).toMatchObject({ verdict: 'deletes', resources: [{ change: 'changed', loss: true }] });
  });

  test('nothing is pruned while rendering fails', () => {
    const result = drop(claim('data'), {}, { source: { repoURL: OWN, path: 'absent' } });
    expect(result).toMatchObject({
      verdict: 'changes',
      resources: [],
      unknown: [expect.stringContaining('rendering fails')],
    });
    expect(result.print()).not.toContain('no deletion');
  });
});

describe('a deleted Application', () => {
  const remove = (resource, spec = { metadata: FINALIZER }) =>
    compareEdit({ 'app.yaml': app('db', { path: 'db' }, spec), 'db/a.yaml': resource }, { 'app.yaml': undefined });

  test.each([
    ['a claim', claim('data'), 'pruned', 'deletes'],
    ['Prune=false', claim('data', syncOptions('Prune=false')), 'pruned', 'deletes'],
    ['a hook', job('migrate', hook('argocd.argoproj.io/hook', 'PreSync')), 'pruned', 'deletes'],
    ['Delete=false', claim('data', syncOptions('Delete=false')), 'left', 'changes'],
    ["Helm's keep policy", claim('data', KEEP_POLICY), 'left', 'changes'],
    ['a CRD', crd('Widget'), 'left', 'changes'],
  ])('with %s', (_, resource, change, verdict) =>
    expect(outcomeOf(remove(resource), resource)).toEqual([change, verdict]),
  );

  test('without the finalizer leaves everything', () => {
    expect(outcomeOf(remove(claim('data'), {}), claim('data'))).toEqual(['left', 'changes']);
  });
});

describe('a child', () => {
  const tree = (root = {}, team = { metadata: FINALIZER }) => ({
    'root.yaml': app('root', { path: 'teams' }, root),
    'teams/stays.yaml': configMap('stays'),
    'teams/team.yaml': app('team', { path: 'apps' }, team),
    'apps/db.yaml': app('db', { path: 'db' }, { metadata: FINALIZER }),
    'db/a.yaml': claim('data'),
  });
  const claimAfter = (files, edits) => outcomeOf(compareEdit(files, edits), claim('data'));

  test('is deleted with its parent to any depth, although its file is still there', () => {
    expect(claimAfter(tree(), { 'teams/team.yaml': undefined })).toEqual(['pruned', 'deletes']);
  });

  test('stays if its parent has no finalizer, or if the root does not prune', () => {
    const edits = { 'teams/team.yaml': undefined, 'apps/db.yaml': undefined };
    expect(claimAfter(tree({}, {}), edits)).toEqual(['left', 'changes']);
    expect(claimAfter(tree(automated({})), edits)).toEqual(['left', 'changes']);
    expect(compareEdit(tree(automated({})), edits).changes.find(({ name }) => name === 'team')).toMatchObject({
      deleted: [],
      abandoned: ['team'],
    });
  });

  test('that is left running still prunes what the same commit removes from its folder', () => {
    const files = { ...tree(automated({})), 'apps/stays.yaml': configMap('stays') };
    expect(compareEdit(files, { 'teams/team.yaml': undefined, 'apps/db.yaml': undefined })).toMatchObject({
      verdict: 'may-delete',
      unknown: [
        expect.stringContaining('whether team will prune Application db'),
        expect.stringContaining('keeps running'),
      ],
    });
  });

  test.each([true, false])('that is commented out runs nothing that could be deleted, with render: %s', (render) => {
    const db = (namespace) => app('db', { path: 'db' }, { metadata: FINALIZER, destination: { name: 'a', namespace } });
    const listing = (entry) => ({ 'base/kustomization.yaml': `resources:\n- stays.yaml\n${entry}` });
    const files = {
      'root.yaml': app('root', { path: 'base' }),
      ...listing('# - db.yaml'),
      'base/stays.yaml': configMap('stays'),
      'base/db.yaml': db('old'),
      'db/a.yaml': claim('data'),
    };
    const edits = [
      { 'base/db.yaml': undefined },
      { 'base/db.yaml': db('new') },
      { ...listing('- db.yaml'), 'base/db.yaml': db('new') },
    ];
    for (const edit of edits) expect(compareEdit(files, edit, { render }).verdict).not.toMatch(/delete/);
    expect(compare({ ...files, ...listing('- db.yaml') }, files, { render }).verdict).toMatch(/delete/);
  });

  test('is not deleted when only its copy for the first install goes', () => {
    const files = { ...tree(), 'bootstrap/team.yaml': tree()['teams/team.yaml'] };
    expect(compareEdit(files, { 'bootstrap/team.yaml': undefined }).verdict).toBe('none');
  });

  test('that two roots share is deleted from the one that drops it', () => {
    const source = (include) => ({ path: 'apps', directory: { include } });
    const files = { ...tree(), 'apps/cm.yaml': configMap('stays'), 'other.yaml': app('other', source('*')) };
    expect(compareEdit(files, { 'other.yaml': app('other', source('cm.yaml')) })).toMatchObject({
      verdict: 'deletes',
      resources: [{ kind: 'Application', name: 'db', change: 'pruned', targets: ['other'] }],
    });
  });
});

describe('a bundle', () => {
  const bundle = (resource, options = {}) => ({
    ...inventoryFiles({ dev: 1 }),
    'db/fleet.yaml': { name: 'db', ...options },
    'db/a.yaml': configMap('stays'),
    'db/b.yaml': resource,
  });
  const dropped = (files) => compareEdit(files, { 'db/b.yaml': undefined });
  const removed = (files) => compare(files, inventoryFiles({ dev: 1 }));

  test.each([
    ['a claim', claim('data'), {}, 'pruned', 'pruned'],
    ['keepResources', claim('data'), { keepResources: true }, 'pruned', 'left'],
    ["Helm's keep policy", claim('data', KEEP_POLICY), {}, 'left', 'left'],
    ['the keep policy and deleteNamespace', claim('data', KEEP_POLICY), { deleteNamespace: true }, 'left', 'pruned'],
    ["Argo CD's Prune=false", claim('data', syncOptions('Prune=false')), {}, 'pruned', 'pruned'],
    ['a CRD', crd('Widget'), {}, 'left', 'left'],
    ['a CRD and deleteCRDResources', crd('Widget'), { deleteCRDResources: true }, 'pruned', 'pruned'],
    ['keepResources on a paused bundle', claim('data'), { keepResources: true, paused: true }, 'pruned', 'pruned'],
  ])('with %s', (_, resource, options, whenDropped, whenRemoved) => {
    const files = bundle(resource, options);
    expect([dropped(files), removed(files)].map((result) => outcomeOf(result, resource)[0])).toEqual([
      whenDropped,
      whenRemoved,
    ]);
  });

  test('keepResources does not count in the commit that takes a cluster away', () => {
    const files = { ...bundle(claim('data')), ...inventoryFiles({ dev: 2 }) };
    const result = compare(files, bundle(claim('data'), { keepResources: true }));
    expect(result).toMatchObject({
      verdict: 'deletes',
      resources: expect.arrayContaining([
        expect.objectContaining({ name: 'data', change: 'pruned', targets: ['db/dev-2'] }),
      ]),
    });
  });

  test('a new release name deletes even the resources that keep their names', () => {
    const result = compare(bundle(claim('data')), bundle(claim('data'), { helm: { releaseName: 'other' } }));
    expect(result.resources.filter(({ name }) => name === 'data').map(({ change }) => change)).toEqual([
      'created',
      'pruned',
    ]);
    expect(rulesIn(result)).toEqual(['change/renames-release']);
  });

  test('keepResources does not protect from a new bundle that takes over the Helm release', () => {
    const options = { keepResources: true, helm: { releaseName: 'db' } };
    const edits = { 'db/fleet.yaml': { name: 'other', ...options }, 'db/b.yaml': undefined };
    expect(outcomeOf(compareEdit(bundle(claim('data'), options), edits), claim('data'))).toEqual(['pruned', 'deletes']);
  });

  test("a chart's crds folder is never deleted, and Helm reuses values when none are left", needs('helm'), () => {
    const chart = { ...inventoryFiles({ dev: 1 }), ...chartIn('db'), 'db/crds/a.yaml': documents(crd('Widget')) };
    const files = { ...chart, 'db/fleet.yaml': { deleteCRDResources: true, helm: { values: { a: 1 } } } };
    expect(fatesIn(compareEdit(files, { 'db/crds/a.yaml': undefined }))).toEqual({
      'CustomResourceDefinition widgets.example.com': 'left',
    });
    expect(compareEdit(files, { 'db/fleet.yaml': { deleteCRDResources: true } })).toMatchObject({
      resources: [],
      unknown: [expect.stringContaining('reuses')],
    });
  });
});
