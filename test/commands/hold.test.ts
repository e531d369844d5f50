import { hold, plan, resume, rollback, simulate } from 'cdk8s-waves';
import { expect, test } from 'vitest';
import { waves } from '../support/cli';
import { reasonsOf, runningSet } from '../support/releases';

const CLUSTERS = ['dev-1', 'dev-2', 'prod-1', 'prod-2', 'prod-3', 'prod-4'];
const newSet = () => runningSet({ dev: {}, prod: { maxUpdate: 1 } }, CLUSTERS);
const holding = (clusters) => ({ names: ['web'], clusters, reason: 'the sale' });

test('held targets stay while the rest go on, and catch up within the limit afterwards', () => {
  const project = newSet();
  expect(
    waves(project.root, 'hold', 'web', '--clusters', 'env=prod,odd=true', '--reason', 'the sale').stdout,
  ).toContain('web keeps 2 Applications on what they run: web-prod-1, web-prod-3.');
  project.release('1.1.0').finish();
  expect(project.on('1.0.0')).toEqual(['prod-1', 'prod-3']);
  expect(plan({ cwd: project.root }).rollouts[0].held).toEqual([
    { targets: ['web-prod-1', 'web-prod-3'], reason: 'the sale' },
  ]);
  expect(simulate({ cwd: project.root }).rollouts[0].untouched).toEqual(['web-prod-1', 'web-prod-3']);

  expect(waves(project.root, 'resume', 'web').status).toBe(0);
  expect(project.argo.pull() && project.on('1.0.0')).toEqual(['prod-1', 'prod-3']);
  expect(project.finish()).toEqual(['web 1.0.0 → 1.1.0 on prod-1; 1 to go', 'web 1.0.0 → 1.1.0 on prod-3; none to go']);
  expect(project.record().holds).toBeUndefined();
});

const selected = newSet();
test.each([
  ['prod-2', ['prod-2']],
  ['web-prod-2, dev-*', ['dev-1', 'dev-2', 'prod-2']],
  ['name=prod-4', ['prod-4']],
  ['env notin (prod, qa),odd!=true', ['dev-2']],
])('--clusters %s selects %j', (clusters, names) => {
  const [note] = selected.run(hold, { ...holding(clusters), dryRun: true }).notes;
  expect(note).toContain(`: ${names.map((name) => `web-${name}`).join(', ')}.`);
});

test.each([
  [holding('env=lab'), 'selects no target of web'],
  [holding('prod-1,prd-2'), '"prd-2" selects no target of web'],
  [holding('env=a b'), 'is not a label selector'],
  [{ ...holding('prod-1'), reason: ' ' }, 'needs a reason'],
  [{ ...holding('prod-1'), names: [] }, 'needs the name of a unit'],
])('hold refuses %j', (options, message) => {
  expect(() => selected.run(hold, options)).toThrow(message);
});

test('--clusters cannot be repeated, because only its last value would count', () => {
  const { status, stderr } = waves(
    selected.root,
    'hold',
    'web',
    '--clusters=prod-1',
    '--clusters=prod-2',
    '--reason=a',
  );
  expect([status, stderr]).toEqual([2, expect.stringContaining('Give it only once')]);
});

test.each([
  ['env=prod', ['prod-3']],
  ['prod-3', ['prod-1', 'prod-2', 'prod-3', 'prod-4']],
])('of two holds that overlap, resuming %s leaves the other whole', (clusters, held) => {
  const project = newSet();
  for (const selector of ['prod-3', 'env=prod']) project.run(hold, holding(selector));
  expect(project.run(resume, { names: ['web'], clusters }).notes).toContain(
    'web still holds web-prod-3, for another reason.',
  );
  project.release('1.1.0').finish();
  expect(project.on('1.0.0')).toEqual(held);
});

test('a target of the first step stops following the source, and a release waits if all of them are held', () => {
  const project = newSet();
  project.run(hold, holding('env=dev'));
  expect(project.release('1.1.0').on('1.1.0')).toEqual([]);
  expect(reasonsOf(project.promote())).toEqual(['held']);
  project.run(resume, { names: ['web'], clusters: 'dev-2' });
  project.finish();
  expect(project.on('1.0.0')).toEqual(['dev-1']);
});

test('a held target that fails does not stop the release, and goes back when it is resumed after a rollback', () => {
  const project = newSet().release('1.1.0');
  project.argo.fails = ({ name }) => name === 'web-prod-1';
  expect(project.finish()).toHaveLength(1);
  project.run(hold, holding('prod-1'));
  expect(project.finish()).toHaveLength(3);
  expect(project.run(rollback, { name: 'web' }).notes).toContain('A hold keeps it on web-prod-1.');
  expect(project.run(resume, { names: ['web'] }).moves).toMatchObject([{ targets: ['web-prod-1'], to: '1.0.0' }]);
});
