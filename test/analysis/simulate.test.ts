import { Chart } from 'cdk8s';
import { Application, ApplicationStack, AppOfApps, FleetBundle } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { waves } from '../support/cli';
import { helm, source } from '../support/manifests';
import { bundle, first, set, steps, synthWithInventory, text } from '../support/staged-rollouts';

describe.each([
  ['a set', set({}), 'web-'],
  ['a bundle', bundle({}), ''],
  [
    'a stack',
    (app) => {
      const stack = new ApplicationStack(new Chart(app, 'apps'), 'web', { strategy: { steps } });
      stack.addComponent('b', { source, dependsOn: [stack.addComponent('a', { source })] });
    },
    'web-a-',
  ],
])('the gate of %s', (_, define, prefix) => {
  test('awaits approval, and JSON keeps its outcome', () => {
    const root = synthWithInventory(define);
    expect(text(root, 'simulate')).toMatch(/awaits approval: \d+ not started yet/);
    expect(text(root, 'simulate')).not.toContain('stalled');
    expect(first(root, 'simulate')).toMatchObject({ outcome: 'stalled', awaitsApproval: expect.stringMatching(/^qa/) });
  });

  test('is passed with --approve, and the later steps keep their order and limit', () => {
    const root = synthWithInventory(define);
    expect(first(root, 'simulate', '--approve', 'qa').outcome).toBe('complete');
    expect(first(root, 'simulate', '--approve', 'web/qa', '--fail', '*qa-1').untouched).toContain(`${prefix}prod-1`);
    expect(first(root, 'simulate', '--approve', 'qa', '--fail', '*prod-*').failed).toEqual([
      `${prefix}prod-1`,
      `${prefix}prod-2`,
    ]);
  });

  test('is named when --fail lies behind it, and a wrong --approve is named too', () => {
    const root = synthWithInventory(define);
    expect(waves(root, 'simulate', '--fail', '*prod-1').stderr).toMatch(/is behind a gate of web.*add --approve '?qa/);
    expect(waves(root, 'simulate', '--approve', 'staging').stderr).toContain('"staging" matches no gate');
  });

  test('is not what holds a rollout that has failed before it', () =>
    expect(text(synthWithInventory(define), 'simulate', '--fail', '*dev-1')).toContain('stalled: 1 not healthy'));
});

test("a bundle's gates are passed one by one, also one on its first step", () => {
  const root = synthWithInventory(bundle({ strategy: { steps: steps.map((step) => ({ ...step, manual: true })) } }));
  const after = (...names) => first(root, 'simulate', ...names.flatMap((name) => ['--approve', name]));
  expect(after()).toMatchObject({ awaitsApproval: 'dev', rounds: [] });
  expect(after('dev')).toMatchObject({ awaitsApproval: 'qa', rounds: [['dev-1']] });
  expect(after('dev', 'prod')).toMatchObject({ awaitsApproval: 'qa' });
  expect(after('*').outcome).toBe('complete');
});

describe('what simulate says agrees with itself', () => {
  const ungated = { steps: [{ name: 'all', maxUpdate: 1 }] };

  test('on the number of rounds', () => {
    const root = synthWithInventory((app) => {
      const db = bundle({ strategy: ungated })(app);
      new FleetBundle(db.node.scope, 'api', { helm, strategy: ungated, dependsOn: [db] });
    });
    for (const name of ['api', 'web']) {
      const said = text(root, 'simulate', '--only', name);
      expect(said).toContain(`complete in ${[...said.matchAll(/round (\d+)/g)].at(-1)[1]} rounds`);
    }
  });

  test('on a failure in a nested root, or of an Application that is waited for', () => {
    const root = synthWithInventory((app) => {
      const outer = new AppOfApps(app, 'outer');
      const inner = new AppOfApps(outer, 'inner');
      new Application(inner, 'db', { source });
      new Application(outer, 'api', { source, dependsOn: [inner, Application.fromName('warehouse')] });
    });
    const nested = waves(root, 'simulate', '--first-install', '--only', 'outer', '--fail', 'db');
    expect(nested).toMatchObject({ stderr: '', stdout: expect.stringContaining('stalled') });
    expect(text(root, 'simulate')).toContain('warehouse, which it waits for, becomes');
    expect(text(root, 'simulate', '--fail', 'warehouse')).not.toContain('warehouse, which it waits for, becomes');
  });

  test('when a failure holds nothing back', () => {
    const said = text(synthWithInventory(bundle({ strategy: undefined })), 'simulate', '--fail', 'prod-1');
    expect(said).toContain('ends unhealthy: the release reaches every target, 1 not healthy');
    expect(said).not.toMatch(/stalled|held by/);
  });
});
