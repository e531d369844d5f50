import { join } from 'node:path';
import { Chart, Duration } from 'cdk8s';
import { CanaryStrategy, Rollout } from 'cdk8s-waves';
import { describe, expect, test } from 'vitest';
import { waves } from '../../support/cli';
import { filesIn, folder } from '../../support/files';
import { documents } from '../../support/manifests';
import { PACKAGE_ROOT } from '../../support/paths';
import { failure, program, synth } from '../../support/synth';

const template = { metadata: { labels: { app: 'web' } }, spec: { containers: [{ name: 'web', image: 'web' }] } };
const canary = (props) => (app) =>
  new Rollout(new Chart(app, 'web'), 'web', {
    template,
    replicas: 100,
    strategy: new CanaryStrategy(app, 's', { steps: [{ setWeight: 80 }], ...props }),
  });

test('one strategy works for a template with traffic routing and for a cdk8s-plus Deployment', () => {
  const objects = documents(filesIn(join(PACKAGE_ROOT, 'examples/canary/dist'))['shop.k8s.yaml']).filter(
    ({ kind }) => kind === 'Rollout',
  );
  const [checkout, storefront, worker] = objects.map(({ spec }) => spec);
  expect(checkout.strategy.blueGreen).toEqual({
    activeService: 'checkout',
    previewService: 'checkout-preview',
    autoPromotionEnabled: false,
  });
  expect(storefront.strategy.canary).toMatchObject({
    replicaProgressThreshold: { type: 'Percent', value: 90 },
    canaryService: 'storefront-canary',
  });
  expect(worker).toMatchObject({ workloadRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'worker' } });
  expect(worker.strategy.canary.steps[1]).toEqual({ pause: { duration: '10m' } });
});

test('a numeric progressThreshold is a count of pods', () =>
  expect(
    synth(canary({ progressThreshold: 8 })).read('web.k8s.yaml').spec.strategy.canary.replicaProgressThreshold,
  ).toEqual({ type: 'Pods', value: 8 }));

test.each([81, '101%', 0, '9.5%'])('the threshold %j is rejected', (progressThreshold) =>
  expect(failure(canary({ progressThreshold }))).toContain('[rollout/threshold]'),
);

test('a threshold is rejected on a version of Argo Rollouts that lacks it', () => {
  const body = `new w.Rollout(new k.Chart(app, 'c'), 'web', { template: ${JSON.stringify(template)}, strategy: new w.CanaryStrategy(app, 's', { progressThreshold: '90%' }) });`;
  expect(waves(folder({ ...program(body), 'waves.yaml': 'versions: { rollouts: "1.8" }' }), 'synth').stdout).toContain(
    'needs Argo Rollouts 1.9.0',
  );
});

test('plan says when a basic canary can continue with far fewer pods than its weight needs', () => {
  const { root } = synth(canary({ progressThreshold: '90%', maxSurge: 1, maxUnavailable: 0 }));
  expect(waves(root, 'plan').stdout).toMatch(/proceeds at 72, or as early as 9[^$]*can proceed with 9 of its 80 pods/);
});

test('a pause can be a Duration, or an object with a duration', () => {
  const { read } = synth((app) => {
    const steps = [{ pause: Duration.minutes(5) }, { pause: { duration: Duration.minutes(5) } }, { pause: {} }];
    new Rollout(new Chart(app, 'c'), 'web', {
      strategy: new CanaryStrategy(app, 'canary', { steps }),
      template: { metadata: { labels: { app: 'web' } }, spec: { containers: [{ name: 'web', image: 'web:1' }] } },
    });
  });
  const pauses = read('c.k8s.yaml').spec.strategy.canary.steps.map(({ pause }) => pause);
  expect(pauses).toEqual([{ duration: '5m' }, { duration: '5m' }, {}]);
});

describe('two Rollouts with the same name', () => {
  const twoRollouts = (props, inOneChart) => (app) => {
    const strategy = new CanaryStrategy(app, 'half', { steps: [{ setWeight: 50 }] });
    const template = { metadata: { labels: { app: 'web' } }, spec: { containers: [{ name: 'web', image: 'web:1' }] } };
    const dev = new Chart(app, 'dev');
    new Rollout(dev, 'a', { name: 'web', strategy, template, replicas: 4, ...props });
    new Rollout(inOneChart ? dev : new Chart(app, 'prod'), 'b', { name: 'web', strategy, template, replicas: 4 });
  };
  const suppress = { 'synth/collision': 'they go to different clusters' };

  test('in two Charts give a warning', () =>
    expect(synth(twoRollouts({})).stderr).toMatch(/warning: .*\[synth\/collision\]/));
  test('in two Charts give no warning if it is suppressed', () =>
    expect(synth(twoRollouts({ suppress })).stderr).toBe(''));
  test('in one Chart are an error, even if it is suppressed', () =>
    expect(failure(twoRollouts({ suppress }, true))).toMatch(/error: .*\[synth\/collision\]/));
});
