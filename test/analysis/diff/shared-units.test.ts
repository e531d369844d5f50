import { describe, expect, test } from 'vitest';
import { claim, compare, gitRepo, inventoryFiles } from '../../support/diff';
import { app, configMap, setOf } from '../../support/rendering';
import { needs } from '../../support/requirements';

describe('a set in a base that several roots deploy', needs('kustomize'), () => {
  const patch = (op, path, value) => ({
    target: { kind: 'ApplicationSet' },
    patch: JSON.stringify([{ op, path, value }]),
  });
  const LABEL = patch('add', '/metadata/labels', { team: 'a' });
  const WITHOUT_Y = patch('remove', '/spec/generators/0/list/elements/1');

  /** One root for each entry, whose overlay has that patch. */
  const side = (patches, nameOf = (root) => root) => ({
    'base/kustomization.yaml': { resources: ['set.yaml'] },
    'base/set.yaml': setOf('db', ['x', 'y'], { path: 'db' }),
    'db/a.yaml': claim('data'),
    ...Object.fromEntries(
      Object.entries(patches).flatMap(([root, own]) => [
        [`${root}.yaml`, nameOf(root) && app(nameOf(root), { path: root })],
        [`${root}/kustomization.yaml`, { resources: ['../base'], patches: own ? [own] : [] }],
      ]),
    ),
  });
  const outcomeOf = ({ verdict, changes }) => ({
    verdict,
    created: changes.flatMap(({ created }) => created),
    deleted: changes.flatMap(({ deleted }) => deleted.map(({ name }) => name)),
  });
  const ONLY_EDITED = { verdict: 'changes', created: [], deleted: [] };
  const DELETES_Y = { verdict: 'deletes', created: [], deleted: ['db-y'] };

  test('is not created when one root starts to patch it, nor deleted when that root stops', () => {
    const [shared, patched] = [side({ a: null, b: null }), side({ a: LABEL, b: null })];
    expect([compare(shared, patched), compare(patched, shared)].map(outcomeOf)).toEqual([ONLY_EDITED, ONLY_EDITED]);
  });

  test('changes only the root that patches it', () => {
    const rootsIn = ({ changes }) => changes.filter(({ kind }) => kind === 'Application').map(({ name }) => name);
    expect(rootsIn(compare(side({ a: null, b: LABEL }), side({ a: null, b: null })))).toEqual(['b']);
  });

  test('loses the Application that a new patch of one root takes out', () => {
    expect(outcomeOf(compare(side({ a: null, b: null }), side({ a: WITHOUT_Y, b: null })))).toEqual(DELETES_Y);
  });

  test('loses it too if no Application deploys the overlays', () => {
    const overlays = (own) => side({ a: own, b: null }, () => undefined);
    expect(outcomeOf(compare(overlays(), overlays(WITHOUT_Y)))).toEqual(DELETES_Y);
    expect(outcomeOf(compare(overlays(LABEL), overlays()))).toEqual(ONLY_EDITED);
  });

  test.each([
    ['a root', (root) => root],
    ['an overlay that no Application deploys', () => undefined],
  ])('is deleted when %s drops the base', (_, nameOf) => {
    const before = { ...side({ a: null, b: null }, nameOf), 'a/stays.yaml': configMap('stays') };
    expect(compare(before, { ...before, 'a/kustomization.yaml': { resources: ['stays.yaml'] } }).verdict).toBe(
      'deletes',
    );
  });

  test('loses it too if another root with the same name already has that patch', () => {
    const [before, after] = [LABEL, WITHOUT_Y].map((own) => side({ a: LABEL, b: own, c: WITHOUT_Y }, () => 'root'));
    expect(outcomeOf(compare(before, after))).toEqual(DELETES_Y);
  });
});

describe('a GitRepo in a base that several overlays include', needs('kustomize'), () => {
  const side = (...operations) => ({
    ...inventoryFiles({ dev: 1 }),
    'base/kustomization.yaml': { resources: ['repo.yaml'] },
    'base/repo.yaml': gitRepo('edge', ['db', 'web']),
    'a/kustomization.yaml': {
      resources: ['../base'],
      patches: operations.map((operation) => ({ target: { kind: 'GitRepo' }, patch: JSON.stringify([operation]) })),
    },
    'b/kustomization.yaml': { resources: ['../base'] },
    'db/fleet.yaml': { name: 'db' },
    'db/a.yaml': claim('data'),
    'web/fleet.yaml': { name: 'web' },
    'web/a.yaml': configMap('a'),
  });
  const bundlesIn = ({ changes }) =>
    changes.flatMap(({ kind, name, status }) => (kind === 'FleetBundle' ? `${name} ${status}` : []));

  test('keeps its bundles when one overlay starts or stops to patch it', () => {
    const labelled = side({ op: 'add', path: '/metadata/labels', value: { team: 'a' } });
    expect([compare(side(), labelled), compare(labelled, side())].map(bundlesIn)).toEqual([[], []]);
  });

  test('loses the bundle whose path one overlay takes out', () => {
    const shorter = side({ op: 'remove', path: '/spec/paths/0' });
    expect([compare(side(), shorter), compare(shorter, side())].map(bundlesIn)).toEqual([
      ['db deleted'],
      ['db created'],
    ]);
    expect(compare(side(), shorter).verdict).toBe('deletes');
  });
});
