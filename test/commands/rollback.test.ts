import { promote, rollback } from 'cdk8s-waves';
import { expect, test } from 'vitest';
import { APPROVE_QA, CLUSTERS, chartAt, reasonsOf, runningSet } from '../support/releases';

const WEB = { name: 'web' };

/** 1.1.0 has reached qa, and with `rounds` more promotions that many batches of prod. */
function released(rounds) {
  const project = runningSet().release('1.1.0');
  for (let round = 0; round <= rounds; round++) {
    project.argo.settle();
    project.promote(round === 0 ? APPROVE_QA : {});
  }
  return project;
}

test.each([0, 1, 2])('after %i batches of prod, every promoted target goes back at once, and stays there', (rounds) => {
  const project = released(rounds);
  const { moves, notes } = project.run(rollback, WEB);
  expect(moves[0].message).toBe('web 1.1.0 → 1.0.0 on qa-1; a rollback');
  expect(notes).toEqual([
    'web 1.1.0 will not be promoted again.',
    'Step "dev" runs the source as declared, so correct or revert that too.',
  ]);
  expect(project.finish(APPROVE_QA)).toEqual([]);
  expect(project.on('1.1.0')).toEqual(['dev-1', 'dev-2']);
  expect(reasonsOf(project.promote())).toEqual(['rolled-back']);
  expect(project.run(rollback, WEB)).toMatchObject({ moves: [], files: [] });
  expect(() => project.run(promote, { names: ['web'], unchecked: true, allAtOnce: true })).toThrow('add --retry');
});

test('a fix goes through afterwards, and so does the same release with --retry', () => {
  for (const goOn of [
    (project) => project.release('1.1.1'),
    (project) => project.promote({ names: ['web'], retry: true }),
  ]) {
    const project = released(2);
    project.run(rollback, WEB);
    goOn(project);
    project.finish(APPROVE_QA);
    expect(project.on('1.0.0')).toEqual([]);
  }
});

test('--step takes back one step, and the others do not bring the release to it again', () => {
  const project = released(2);
  expect(project.run(rollback, { ...WEB, step: 'prod' }).notes).toContain('These steps still run it: qa.');
  expect(project.finish()).toEqual([]);
  expect(project.on('1.1.0')).toEqual(['dev-1', 'dev-2', 'qa-1']);
});

test('a release that only the first step has is stopped, and no other step goes back', () => {
  const project = released(2).release('1.2.0');
  expect(project.run(rollback, WEB).moves).toEqual([]);
  expect(project.finish(APPROVE_QA)).toEqual([]);
  expect(project.on('1.1.0')).toHaveLength(5);
});

test('a source that was reverted first is not taken for the bad release', () => {
  const project = released(2).edit({ source: chartAt('1.0.0') });
  project.run(rollback, WEB);
  expect(project.on('1.0.0')).toHaveLength(CLUSTERS.length);
  expect(project.record().rolledBack).toEqual([expect.stringMatching(/^1\.1\.0-/)]);
});

test('with a status it names the syncs that are in the way', () => {
  const project = released(1);
  for (const _ of ['compare', 'sync']) project.argo.tick('web-prod-2');
  expect(project.run(rollback, { ...WEB, ...project.saved() }).waits).toMatchObject([
    { targets: ['web-prod-2'], next: 'once this is merged, argocd app terminate-op web-prod-2' },
  ]);
});

test.each([
  [{}, 'has no earlier release to return to'],
  [{ step: 'dev' }, 'runs the source as declared'],
  [{ step: 'prd' }, 'did you mean "prod"?'],
])('with %j on a set that has had one release, it refuses', (options, message) => {
  expect(() => runningSet().run(rollback, { ...WEB, ...options })).toThrow(message);
});
