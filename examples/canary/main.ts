import { Chart, Duration } from 'cdk8s';
import { Deployment } from 'cdk8s-plus-33';
import { BlueGreenStrategy, CanaryStrategy, GitOpsApp, Rollout } from 'cdk8s-waves';

const app = new GitOpsApp();
const chart = new Chart(app, 'shop', { namespace: 'shop' });

const careful = new CanaryStrategy(app, 'careful', {
  progressThreshold: '90%',
  steps: [
    { setWeight: 10 },
    { pause: { duration: Duration.minutes(10) } },
    { setWeight: 50 },
    { analysis: { templates: [{ templateName: 'error-rate' }] } },
    { pause: {} },
  ],
});
const pods = (name: string) => ({
  metadata: { labels: { app: name } },
  spec: { containers: [{ name, image: `example/${name}:2.0.0` }] },
});

new Rollout(chart, 'storefront', {
  strategy: careful,
  replicas: 40,
  template: pods('storefront'),
  services: { stable: 'storefront', canary: 'storefront-canary' },
  trafficRouting: { nginx: { stableIngress: 'storefront' } },
});

const worker = new Deployment(chart, 'worker-pods', {
  metadata: { name: 'worker' },
  replicas: 0,
  containers: [{ image: 'example/worker:2.0.0' }],
});
new Rollout(chart, 'worker', { strategy: careful, replicas: 20, workloadRef: worker });

new Rollout(chart, 'checkout', {
  strategy: new BlueGreenStrategy(app, 'by-hand', { autoPromotionEnabled: false }),
  replicas: 4,
  template: pods('checkout'),
  services: { preview: 'checkout-preview' },
});

app.synth();
