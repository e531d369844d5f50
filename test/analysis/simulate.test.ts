import { Chart } from 'cdk8s';
import { Application, ApplicationStack, AppOfApps, FleetBundle } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { waves } from '../support/cli';
import { helm, source } from '../support/manifests';
import {
  firstRollout,
  stagedBundle,
  stagedSet,
  steps,
  synthWithInventory,
  textOutput,
} from '../support/staged-rollouts';

describe.each([
  ['a set', stagedSet({}), 'web-'],
  ['a bundle', stagedBundle({}), ''],
  [
    'a stack',
    (app) => {
      const stack = new ApplicationStack(new Chart(app, 'apps'), 'web', { strategy: { steps } });
      stack.addComponent('b', { source, dependsOn: [stack.addComponent('a', { source })] });
    },
    'web-a-',
  ],
])('the gate of %s', (_, define, prefix) => {
  test('waits for approval, and the outcome in JSON is "stalled"', () => {
    const root = synthWithInventory(define);
    expect(textOutput(root, 'simulate')).toMatch(/awaits approval: \d+ not started yet/);
    expect(textOutput(root, 'simulate')).not.toContain('stalled');
    expect(firstRollout(root, 'simulate')).toMatchObject({
      outcome: 'stalled',
      awaitsApproval: expect.stringMatching(/^qa/),
    });
  });

  test('is passed with --approve, and the later steps keep their order and limit', () => {
    const root = synthWithInventory(define);
    expect(firstRollout(root, 'simulate', '--approve', 'qa').outcome).toBe('complete');
    expect(firstRollout(root, 'simulate', '--approve', 'web/qa', '--fail', '*qa-1').untouched).toContain(
      `${prefix}prod-1`,
    );
    expect(firstRollout(root, 'simulate', '--approve', 'qa', '--fail', '*prod-*').failed).toEqual([
      `${prefix}prod-1`,
      `${prefix}prod-2`,
    ]);
  });

  test('is named when a --fail target is behind it, and an unknown --approve is reported', () => {
    const root = synthWithInventory(define);
    expect(waves(root, 'simulate', '--fail', '*prod-1').stderr).toMatch(/is behind a gate of web.*add --approve '?qa/);
    expect(waves(root, 'simulate', '--approve', 'staging').stderr).toContain('"staging" matches no gate');
  });

  test('is not given as the cause when a target fails before it', () =>
    expect(textOutput(synthWithInventory(define), 'simulate', '--fail', '*dev-1')).toContain('stalled: 1 not healthy'));
});

test("a bundle's gates are approved one by one, including a gate on its first step", () => {
  const root = synthWithInventory(
    stagedBundle({ strategy: { steps: steps.map((step) => ({ ...step, manual: true })) } }),
  );
  const after = (...names) => firstRollout(root, 'simulate', ...names.flatMap((name) => ['--approve', name]));
  expect(after()).toMatchObject({ awaitsApproval: 'dev', rounds: [] });
  expect(after('dev')).toMatchObject({ awaitsApproval: 'qa', rounds: [['dev-1']] });
  expect(after('dev', 'prod')).toMatchObject({ awaitsApproval: 'qa' });
  expect(after('*').outcome).toBe('complete');
});

describe('the output of simulate is consistent', () => {
  const ungated = { steps: [{ name: 'all', maxUpdate: 1 }] };

  test('about the number of rounds', () => {
    const root = synthWithInventory((app) => {
      const db = stagedBundle({ strategy: ungated })(app);
      new FleetBundle(db.node.scope, 'api', { helm, strategy: ungated, dependsOn: [db] });
    });
    for (const name of ['api', 'web']) {
      const output = textOutput(root, 'simulate', '--only', name);
      expect(output).toContain(`complete in ${[...output.matchAll(/round (\d+)/g)].at(-1)[1]} rounds`);
    }
  });

  test('about a failure in a nested root, or in an external Application', () => {
    const root = synthWithInventory((app) => {
      const outer = new AppOfApps(app, 'outer');
      const inner = new AppOfApps(outer, 'inner');
      new Application(inner, 'db', { source });
      new Application(outer, 'api', { source, dependsOn: [inner, Application.fromName('warehouse')] });
    });
    const nested = waves(root, 'simulate', '--first-install', '--only', 'outer', '--fail', 'db');
    expect(nested).toMatchObject({ stderr: '', stdout: expect.stringContaining('stalled') });
    expect(textOutput(root, 'simulate')).toContain('warehouse, which it waits for, becomes');
    expect(textOutput(root, 'simulate', '--fail', 'warehouse')).not.toContain('warehouse, which it waits for, becomes');
  });

  test('when a failure blocks no other target', () => {
    const output = textOutput(
      synthWithInventory(stagedBundle({ strategy: undefined })),
      'simulate',
      '--fail',
      'prod-1',
    );
    expect(output).toContain('ends unhealthy: the release is sent to every target, 1 not healthy');
    expect(output).not.toMatch(/stalled|held by/);
  });
});
