import { expect, test } from 'vitest';
import {
  claim,
  compare,
  compareEdit,
  deployment,
  FINALIZER,
  gitRepo,
  inventoryFiles,
  KEEP_POLICY,
  rulesIn,
  syncOptions,
} from '../../support/diff';
import { app, configMap, setOf } from '../../support/rendering';

const TWO_APPLICATIONS = {
  'apps.yaml': [app('a', { path: 'a' }), app('b', { path: 'b' })],
  'a/own.yaml': configMap('a'),
  'b/own.yaml': configMap('b'),
};
const move = (files, resource, moved = resource) =>
  compare({ ...files, 'a/x.yaml': resource }, { ...files, 'b/x.yaml': moved });

test('a claim that moves between Applications runs a race, and the report gives the safe way', () => {
  const result = move(TWO_APPLICATIONS, claim('data'));
  expect(result).toMatchObject({
    verdict: 'may-delete',
    resources: [{ name: 'data', change: 'changed', targets: ['b'], move: { from: ['a'], to: ['b'], risk: 'race' } }],
  });
  expect(result.print()).toMatch(/PersistentVolumeClaim shop\/data is moved from a to b\. This is a race.*Prune=false/);
});

test('the safe way is safe', () => {
  expect(move(TWO_APPLICATIONS, claim('data', syncOptions('Prune=false')), claim('data'))).toMatchObject({
    verdict: 'changes',
    findings: [],
    resources: [{ move: { risk: 'none' } }],
  });
});

test('a ConfigMap runs the same race, and fails no gate', () => {
  expect(move(TWO_APPLICATIONS, configMap('x'))).toMatchObject({
    verdict: 'changes',
    resources: [{ move: { risk: 'race' } }],
  });
});

test('the edits to a moved resource are checked too', () => {
  const relabelled = deployment('web');
  relabelled.spec.selector.matchLabels = { owner: 'b' };
  expect(rulesIn(move(TWO_APPLICATIONS, deployment('web'), relabelled))).toContain('change/immutable');
});

test('the same name on another cluster is a deletion, and not a move', () => {
  const elsewhere = app('b', { path: 'b' }, { destination: { name: 'other', namespace: 'shop' } });
  const result = move({ ...TWO_APPLICATIONS, 'apps.yaml': [app('a', { path: 'a' }), elsewhere] }, claim('data'));
  expect(result.verdict).toBe('deletes');
  expect(result.resources.map((resource) => resource.move)).toEqual([undefined, undefined]);
});

test('a bundle deletes a resource even if another has taken it over', () => {
  const files = {
    ...TWO_APPLICATIONS,
    ...inventoryFiles({ dev: 1 }),
    'apps.yaml': undefined,
    'a/fleet.yaml': { name: 'a' },
    'b/fleet.yaml': { name: 'b' },
  };
  expect(move(files, claim('data'))).toMatchObject({
    verdict: 'deletes',
    resources: [{ change: 'created' }, { change: 'pruned', move: { risk: 'deleted' } }],
  });
  expect(move(files, claim('data', KEEP_POLICY)).verdict).toBe('changes');
});

test('an Application that moves between roots is at risk only if it has the finalizer', () => {
  const files = { ...TWO_APPLICATIONS, 'db/a.yaml': claim('data') };
  const risky = move(files, app('db', { path: 'db' }, { metadata: FINALIZER }));
  expect(risky).toMatchObject({
    verdict: 'may-delete',
    resources: [{ kind: 'Application', move: { from: ['a'], to: ['b'], risk: 'race' } }],
  });
  expect(risky.changes.flatMap(({ deleted }) => deleted)).toEqual([]);
  expect(move(files, app('db', { path: 'db' })).verdict).toBe('changes');
});

test('roots that both have an Application of one name are different installations, between which nothing moves', () => {
  const web = app('web', { path: 'web' });
  const files = {
    ...TWO_APPLICATIONS,
    'a/web.yaml': web,
    'b/web.yaml': web,
    'web/a.yaml': configMap('web'),
    'db/a.yaml': claim('data'),
  };
  const result = move(files, app('db', { path: 'db' }, { metadata: FINALIZER }));
  expect(result.verdict).toBe('deletes');
  expect(result.changes.filter(({ name }) => name === 'db').map(({ status }) => status)).toEqual([
    'deleted',
    'created',
  ]);
});

test('an Application that moves between sets is named as a move', () => {
  const set = (name, clusters, syncPolicy) => {
    const result = setOf('db', clusters, { path: 'db' });
    return { ...result, metadata: { name }, spec: { ...result.spec, syncPolicy } };
  };
  const moved = (syncPolicy) =>
    compareEdit(
      { 'sets.yaml': [set('old', ['x', 'y'], syncPolicy), set('new', ['z'])], 'db/a.yaml': claim('data') },
      { 'sets.yaml': [set('old', ['x'], syncPolicy), set('new', ['y', 'z'])] },
    );
  expect(moved()).toMatchObject({
    verdict: 'deletes',
    findings: [
      {
        message: 'this change moves 1 Application (db-y) from ApplicationSet old to ApplicationSet new',
        fix: expect.stringContaining('preserveResourcesOnDeletion'),
      },
    ],
  });
  expect(moved({ preserveResourcesOnDeletion: true })).toMatchObject({ verdict: 'changes', findings: [] });
});

test('a bundle that keeps its name runs a race when its GitRepo is renamed', () => {
  const side = (name, options) => ({
    ...inventoryFiles({ dev: 1 }),
    'repo.yaml': gitRepo(name, ['db']),
    'db/fleet.yaml': { name: 'db', ...options },
    'db/a.yaml': claim('data'),
  });
  const result = compare(side('old'), side('new'));
  expect(result.verdict).toBe('may-delete');
  expect(result.print()).toMatch(/db is moved from GitRepo old to GitRepo new\. This is a race.*keepResources/);
  expect(compare(side('old', { keepResources: true }), side('new', { keepResources: true })).verdict).toBe('changes');
});
