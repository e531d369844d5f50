import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { diff, lint, status, why } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { waves } from '../support/cli';
import { folder, write } from '../support/files';
import { commit } from '../support/git';
import { child, rollingSet, root, settings } from '../support/order';

const TEAM = 'db (Application in team)';
const SET = 'db (ApplicationSet)';

function db(namespace, wave, cluster) {
  const application = JSON.parse(child('db', wave, { destination: { name: cluster, namespace: 'db' } }));
  Object.assign(application.metadata, { namespace, finalizers: ['resources-finalizer.argocd.argoproj.io'] });
  return JSON.stringify(application);
}

const FILES = {
  ...settings(),
  'top.yaml': root('top'),
  'top/db.yaml': db('argocd', 0, 'dev-1'),
  'top/team.yaml': db('team', 1, 'prod-1'),
  'top/set.yaml': rollingSet('db', { dev: 1, qa: 1, prod: 1 }, 2),
};

test.each([
  [0, 1, 0],
  [1, 0, 1],
])('a policy sees dev in wave %i and prod in wave %i', (dev, prod, violations) => {
  const policies = [{ name: 'staged', clusters: { env: 'prod' }, after: { env: 'dev' } }];
  const cwd = folder({
    ...FILES,
    'waves.yaml': JSON.stringify({ ...JSON.parse(FILES['waves.yaml']), policies }),
    'top/db.yaml': db('argocd', dev, 'dev-1'),
    'top/team.yaml': db('team', prod, 'prod-1'),
    'top/set.yaml': '',
  });
  expect(lint({ cwd }).findings.filter(({ rule }) => rule === 'policy/violated')).toHaveLength(violations);
});

describe('diff', () => {
  function changeOfRoot(edits) {
    const cwd = commit(folder(FILES));
    write(cwd, edits);
    return diff({ cwd, base: 'HEAD' }).changes.find(({ name }) => name === 'top');
  }

  test.each([
    ['top/db.yaml', '1.0.0', 'wave 0', 'db'],
    ['top/team.yaml', '1.0.0', 'wave 1', TEAM],
    ['top/set.yaml', 'default', 'wave 2', SET],
  ])('puts an edit to %s in its own wave', (file, value, step, target) => {
    const { order } = changeOfRoot({ [file]: FILES[file].replace(value, `${value}-2`) });
    expect(order).toMatchObject([{ step, targets: [target] }]);
  });

  test('follows each child when the plain name passes to another', () => {
    expect(changeOfRoot({ 'top/db.yaml': '' }).moves).toEqual([]);
    expect(changeOfRoot({ 'top/db.yaml': db('argocd', 3, 'dev-1') }).moves).toMatchObject([
      { targets: ['db (Application in argocd)'], from: 'wave 0', to: 'wave 3' },
    ]);
  });

  test.each([
    ['top/db.yaml', 'argocd/db'],
    ['top/team.yaml', 'team/db'],
  ])('says which one goes with %s', (file, name) => {
    const cwd = commit(folder(FILES));
    rmSync(join(cwd, file));
    const { stdout } = waves(cwd, 'diff', '--base', 'HEAD');
    expect(stdout.split('\n')[0]).toBe(`This change deletes running resources: Application ${name}.`);
    expect(stdout).toContain(`- Application ${name} (under top) is deleted`);
  });
});

describe('a live status', () => {
  const live = (text, health, more = {}) => ({
    ...JSON.parse(text),
    status: { sync: { status: 'Synced' }, health: { status: health }, ...more },
  });
  const optionsFor = (items, files = {}) => {
    const cwd = folder({ ...FILES, ...files, 'live.txt': JSON.stringify({ kind: 'List', items }) });
    return { cwd, status: join(cwd, 'live.txt') };
  };
  const rootIn = (options) => status(options).units.find(({ name }) => name === 'top');
  const healthy = live(FILES['top/db.yaml'], 'Healthy');
  const degraded = live(FILES['top/team.yaml'], 'Degraded');

  test('names the child that is Degraded, also where the root waits for it', () => {
    const resources = [{ kind: 'Application', name: 'db', namespace: 'team', hookPhase: 'Running' }];
    const top = live(FILES['top.yaml'], 'Degraded', {
      operationState: { phase: 'Running', syncResult: { resources } },
    });
    const options = optionsFor([top, healthy, degraded]);
    expect(rootIn(options).causes.map(({ subjects }) => subjects)).toEqual([['top'], [TEAM]]);
    const answers = JSON.stringify(why({ ...options, name: 'db' }));
    expect(answers).toContain(`${TEAM} is Degraded`);
    expect(answers).not.toContain('db is Degraded');
  });

  test('does not take one child for another that the status lacks', () => {
    const { steps } = rootIn(optionsFor([degraded]));
    expect(steps.map(({ unknown }) => unknown)).toEqual([['db'], [], [SET]]);
  });

  test('finds the child with the plain name outside the namespace of the root', () => {
    const { steps } = rootIn(optionsFor([healthy, degraded], { 'top/team.yaml': db('team', -1, 'prod-1') }));
    expect(steps.map(({ unhealthy }) => unhealthy)).toEqual([['db'], [], []]);
  });

  test('knows which manifest the root has not applied', () => {
    const resources = [{ kind: 'Application', name: 'db', namespace: 'team', status: 'OutOfSync' }];
    const items = [live(FILES['top.yaml'], 'Healthy', { resources }), healthy, live(FILES['top/team.yaml'], 'Healthy')];
    expect(rootIn(optionsFor(items)).steps.map(({ waiting }) => waiting)).toEqual([[], [TEAM], []]);
  });
});
