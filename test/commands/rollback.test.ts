import { hold, promote, resume, rollback } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { APPROVE_QA, CLUSTERS, chartAt, reasonsOf, runningSet, SetProject } from '../support/releases';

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
  [{ step: 'prd' }, 'did you mean "prod"?'],
])('with %j on a set that has had one release, it refuses', (options, message) => {
  expect(() => runningSet().run(rollback, { ...WEB, ...options })).toThrow(message);
});

const UNGATED = { dev: {}, qa: {}, prod: { maxUpdate: 1 } };
const PROD = CLUSTERS.filter((name) => name.startsWith('prod'));

function shipped(project, ...versions) {
  for (const version of versions) project.release(version).finish();
  return project;
}

describe('when 1.1.0 has failed on the first cluster of prod', () => {
  function failedInProd() {
    const project = runningSet(UNGATED);
    project.argo.fails = ({ name, running }) => name.includes('prod') && running.revisions[0] === '1.1.0';
    return shipped(project, '1.1.0');
  }

  test('and its fix is in dev, the step must be named, as the advice does', () => {
    const project = failedInProd().release('1.2.0');
    expect(project.promote().waits.at(-1).next).toBe('release a fix, or run waves rollback web --step prod');
    for (const status of [{}, project.saved()])
      expect(() => project.run(rollback, { ...WEB, ...status })).toThrow(
        'web has 1.2.0 in "dev", and 1.1.0 in "qa", "prod". Name the step, as in `waves rollback web --step prod`',
      );
    project.run(rollback, { ...WEB, step: 'prod' });
    expect(project.on('1.0.0')).toEqual(PROD);
    project.finish();
    expect(project.on('1.2.0')).toHaveLength(CLUSTERS.length);
  });

  test('and a revert has reached qa, the revert is not taken for the bad release', () => {
    const project = failedInProd().release('1.0.0');
    project.argo.settle();
    project.promote();
    project.run(rollback, WEB);
    expect(project.on('1.0.0')).toHaveLength(CLUSTERS.length);
    expect(project.record().rolledBack).toEqual([expect.stringMatching(/^1\.1\.0-/)]);
  });

  test('and its fix is rolled back, 1.1.0 is not tried again', () => {
    const project = shipped(failedInProd(), '1.2.0');
    project.run(rollback, WEB);
    expect(project.finish()).toEqual([]);
    expect(project.on('1.0.0')).toEqual([...PROD, 'qa-1']);
  });

  test('and all of prod is held, the release does not become that of the step', () => {
    const project = failedInProd();
    project.run(hold, { names: ['web'], clusters: 'env=prod', reason: 'an incident' });
    expect(reasonsOf(shipped(project, '1.2.0').promote())).toEqual(['held']);
    project.run(resume, { names: ['web'] });
    project.promote();
    project.run(rollback, WEB);
    expect(project.on('1.0.0')).toEqual([...PROD, 'qa-1']);
  });
});

test('a target that is behind its step stays where it is', () => {
  const project = runningSet(UNGATED);
  project.run(hold, { names: ['web'], clusters: 'prod-4', reason: 'new nodes' });
  shipped(project, '1.1.0', '1.2.0').run(resume, { names: ['web'] });
  project.run(rollback, WEB);
  expect([project.on('1.0.0'), project.on('1.1.0')]).toEqual([['prod-4'], ['prod-1', 'prod-2', 'prod-3', 'qa-1']]);
});

test('no step returns to a release that was rolled back in another', () => {
  const project = shipped(runningSet(UNGATED), '1.1.0');
  project.run(rollback, { ...WEB, step: 'prod' });
  shipped(project, '1.2.0').run(rollback, WEB);
  expect(project.on('1.0.0')).toEqual([...PROD, 'qa-1']);
});

test('--step with the first step stops its release, and moves nothing', () => {
  const project = released(1).release('1.2.0');
  expect(project.run(rollback, { ...WEB, step: 'dev' }).moves).toEqual([]);
  expect(project.record().rolledBack).toEqual([expect.stringMatching(/^1\.2\.0-/)]);
});

test('a version in a range that has failed in the first step is the bad release, and no other step goes back', () => {
  const project = new SetProject({ source: chartAt('1.x'), steps: UNGATED });
  project.argo.heads['1.x'] = '1.0.0';
  project.argo.fails = ({ running }) => running.revisions[0] === '1.2.0';
  project.init({ revision: '1.0.0' });
  for (const version of ['1.1.0', '1.2.0']) {
    project.argo.heads['1.x'] = version;
    project.finish();
  }
  expect(project.run(rollback, { ...WEB, ...project.saved() }).moves).toEqual([]);
  expect(project.record().rolledBack).toEqual([expect.stringMatching(/^1\.2\.0-/)]);
});

test('a second rollback does nothing, also if the first step has a limit', () => {
  const project = shipped(runningSet({ ...UNGATED, dev: { maxUpdate: 2 } }), '1.1.0').release('1.2.0');
  project.promote({}, project.argo.settle().items());
  expect(project.run(rollback, WEB).moves).toMatchObject([{ step: 'dev', to: '1.1.0' }]);
  expect(project.run(rollback, WEB).files).toEqual([]);
  expect(reasonsOf(project.promote({}, project.argo.settle().items()))).toEqual(['rolled-back']);
});

test('a source that was reverted before the bad release left the first step is not taken back', () => {
  const project = shipped(runningSet(UNGATED), '1.1.0').release('1.2.0');
  project.argo.settle();
  project.edit({ source: chartAt('1.1.0') });
  expect(() => project.run(rollback, { ...WEB, ...project.saved() })).toThrow('If you have reverted the source');
});

test('a revert that has reached a part of prod is finished at once', () => {
  const project = shipped(runningSet(UNGATED), '1.1.0').release('1.0.0');
  for (const _ of ['qa', 'prod']) project.promote({}, project.argo.settle().items());
  expect(project.run(rollback, WEB).moves).toMatchObject([{ to: '1.0.0', targets: { length: 3 } }]);
  expect(project.on('1.0.0')).toHaveLength(CLUSTERS.length);
});

test('a target that was held on a bad release catches up with a newer one within the limit', () => {
  const project = shipped(runningSet(UNGATED), '1.1.0');
  project.run(hold, { names: ['web'], clusters: 'prod-3,prod-4', reason: 'the sale' });
  project.run(rollback, WEB);
  expect(shipped(project, '1.2.0').run(resume, { names: ['web'] }).moves).toEqual([]);
  expect(project.finish()).toHaveLength(2);
});
