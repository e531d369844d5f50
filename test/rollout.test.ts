import { join } from 'node:path';
import { Chart } from 'cdk8s';
import { CanaryStrategy, FleetBlueGreen, FleetRepo, Rollout } from 'cdk8s-waves';
import { expect, test } from 'vitest';
import { documents, failure, filesIn, folder, HOME, helm, program, synth, waves } from './helpers';

const template = { metadata: { labels: { app: 'web' } }, spec: { containers: [{ name: 'web', image: 'web' }] } };
const canary = (props) => (app) =>
  new Rollout(new Chart(app, 'web'), 'web', {
    template,
    replicas: 100,
    strategy: new CanaryStrategy(app, 's', { steps: [{ setWeight: 80 }], ...props }),
  });

test('one strategy serves a routed template and a cdk8s-plus Deployment', () => {
  const objects = documents(filesIn(join(HOME, 'examples/canary/dist'))['shop.k8s.yaml']).filter(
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

test('a number is a count of pods', () =>
  expect(
    synth(canary({ progressThreshold: 8 })).read('web.k8s.yaml').spec.strategy.canary.replicaProgressThreshold,
  ).toEqual({ type: 'Pods', value: 8 }));

test.each([81, '101%', 0, '9.5%'])('the threshold %j is refused', (progressThreshold) =>
  expect(failure(canary({ progressThreshold }))).toContain('[rollout/threshold]'),
);

test('a threshold is refused on a version that lacks it', () => {
  const body = `new w.Rollout(new k.Chart(app, 'c'), 'web', { template: ${JSON.stringify(template)}, strategy: new w.CanaryStrategy(app, 's', { progressThreshold: '90%' }) });`;
  expect(waves(folder({ ...program(body), 'waves.yaml': 'versions: { rollouts: "1.8" }' }), 'synth').stdout).toContain(
    'needs Argo Rollouts 1.9.0',
  );
});

test('plan says where a basic canary moves on far short of its size', () => {
  const { root } = synth(canary({ progressThreshold: '90%', maxSurge: 1, maxUnavailable: 0 }));
  expect(waves(root, 'plan').stdout).toMatch(/proceeds at 72, or as early as 9[^$]*can move on with 9 of its 80 pods/);
});

test('switching colour on Fleet changes only the bundle of the Service', () => {
  const [blue, green] = ['blue', 'green'].map((live) =>
    synth(
      (app) =>
        new FleetBlueGreen(new FleetRepo(app, 'edge'), 'web', {
          live,
          blue: { helm },
          green: { helm },
          defaultNamespace: 'web',
          ports: [{ port: 80 }],
        }),
    ),
  );
  expect(Object.keys(blue.files).filter((file) => blue.files[file] !== green.files[file])).toEqual([
    'edge/web/fleet.yaml',
    'edge/web/service.web.yaml',
  ]);
  expect(green.read('edge/web/fleet.yaml').dependsOn).toEqual([{ name: 'web-green' }]);
  expect(green.read('edge/web/service.web.yaml').spec.selector).toEqual({ 'app.kubernetes.io/instance': 'web-green' });
});
