import { plan, simulate } from 'cdk8s-waves';
import { expect, test } from 'vitest';
import { folder } from '../support/files';
import { child, joined, rollingSet, root, settings } from '../support/order';

const STEPS = { dev: 1, qa: 1, prod: 1 };
const withChildren = (...children) =>
  folder({ ...settings(), 'top.yaml': root('top'), 'top/all.yaml': joined(...children) });
const named = ({ rollouts }, name) => rollouts.find((unit) => unit.name === name);

function setAt(targetRevision, changes = {}) {
  const set = JSON.parse(rollingSet('web', STEPS, 1));
  set.spec.template.spec.source.targetRevision = targetRevision;
  return JSON.stringify({ ...set, spec: { ...set.spec, ...changes } });
}

test.each([
  ['rolls', setAt('HEAD'), 2],
  ['does not roll', setAt('main', { strategy: undefined }), 2],
  ['is pinned', setAt('v1.2.3'), undefined],
  ['never syncs', setAt('HEAD', { syncPolicy: { applicationsSync: 'create-only' } }), undefined],
])("a root's blast radius knows whether a commit goes round its waves to a set that %s", (_, set, inRace) => {
  const { blastRadius } = named(plan({ cwd: withChildren(child('db', 0), set) }), 'top');
  expect([blastRadius.update, blastRadius.inRace]).toEqual([1, inRace]);
});

test('children with one name each keep their wave', () => {
  const other = JSON.parse(child('db', 3));
  other.metadata.namespace = 'team-a';
  const cwd = withChildren(rollingSet('db', STEPS, 0), child('web', 1), child('db', 2), JSON.stringify(other));
  const rounds = [['db (ApplicationSet)'], ['web'], ['db'], ['db (Application in team-a)']];
  expect(named(simulate({ cwd }), 'top').rounds).toEqual(rounds);
  expect(named(simulate({ cwd, fail: ['db'] }), 'top').rounds).toEqual(rounds.slice(0, 3));
  expect(named(simulate({ cwd, fail: ['db-dev-1'] }), 'top').rounds).toEqual(rounds.slice(0, 1));
});

test.each([
  [true, 'stalled'],
  [false, 'complete'],
])(
  'with the health check %s, a nested root with a gated set in its last wave is %s',
  (applicationHealthCheck, outcome) => {
    const cwd = folder({
      ...settings({ applicationHealthCheck }),
      'top.yaml': root('top'),
      'top/all.yaml': joined(root('inner', 0), child('last', 1)),
      'inner/set.yaml': rollingSet('web', { ...STEPS, qa: 0 }),
    });
    expect(named(simulate({ cwd }), 'inner').outcome).toBe(outcome);
  },
);
