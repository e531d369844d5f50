import { Inventory, RolloutStrategy } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { clusters } from '../support/manifests';
import { defineBundle, defineSet, step } from '../support/strategies';
import { failure, synth } from '../support/synth';

test.each([-1, 1.5, '5', '0%', '12.5%', '150%', 'ten percent'])('maxUpdate %j is rejected', (maxUpdate) => {
  expect(failure((app) => new RolloutStrategy(app, 's', { steps: [step('dev', { maxUpdate })] }))).toContain(
    '[strategy/invalid]',
  );
});

test.each([
  [[step('dev'), step('dev')], 'two steps are named'],
  [[{ name: 'all' }, step('dev')], 'can never select anything'],
  [[step('dev', { maxUpdates: 1 })], 'did you mean "maxUpdate"?'],
  [[{ name: 'a', select: { canary: true } }], 'must be text'],
  [[{ name: 'a', group: 'nope' }], 'whose selector is not known'],
  [[], 'has no steps'],
])('the steps %j are rejected', (steps, message) =>
  expect(failure(defineSet({ strategy: { steps } }))).toContain(message),
);

describe.each([
  ['Argo CD', defineSet],
  ['Fleet', defineBundle],
])('with an inventory, on %s', (_, define) => {
  const over = (sizes, steps) => (app) => {
    new Inventory(app, 'clusters', { clusters: clusters(sizes) });
    define({ strategy: { steps } })(app);
  };

  test('a cluster in no step is one error', () => {
    const report = failure(over({ dev: 1, lab: 1, prod: 2 }, [step('dev'), step('prod', { manual: true })]));
    expect(report).toMatch(/error: .*no step.*lab-1/);
    expect(report).toMatch(/\b1 error\b/);
  });

  test('an empty step is a warning', () =>
    expect(synth(over({ dev: 1, prod: 2 }, [step('dev'), step('qa'), step('prod')])).stderr).toMatch(
      /warning: .*"qa"/,
    ));
});
