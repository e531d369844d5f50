import { Chart, Duration } from 'cdk8s';
import { Application, ApplicationStack, AppOfApps, GitOpsApp, Inventory } from 'cdk8s-waves';

const repoURL = 'https://git.example.com/platform.git';
const shopURL = 'https://git.example.com/shop.git';
const app = new GitOpsApp({ repoURL });
const cluster = (name: string, env: string) => ({ name, server: `https://${name}.example.com`, labels: { env } });
new Inventory(app, 'clusters', {
  clusters: [cluster('dev-1', 'dev'), cluster('prod-1', 'prod'), cluster('prod-2', 'prod')],
});
const stacks = new Chart(app, 'stacks');

// This stack installs cert-manager, then ingress, then the shop. It finishes on dev before it starts on prod.
const shop = new ApplicationStack(stacks, 'shop', {
  strategy: {
    steps: [
      { name: 'dev', select: { env: 'dev' } },
      { name: 'prod', select: { env: 'prod' }, maxUpdate: 1 },
    ],
  },
});
const certManager = shop.addComponent('cert-manager', {
  source: { repoURL: 'https://charts.jetstack.io', chart: 'cert-manager', targetRevision: 'v1.19.2' },
  destination: { namespace: 'cert-manager' },
});
const ingress = shop.addComponent('ingress', {
  source: { repoURL: 'https://traefik.github.io/charts', chart: 'traefik', targetRevision: '37.1.1' },
  destination: { namespace: 'traefik' },
  valuesByStep: { prod: { deployment: { replicas: 3 } } },
  valuesByCluster: { 'prod-2': { deployment: { replicas: 6 } } },
  dependsOn: [certManager],
});
shop.addComponent('web', {
  source: { repoURL: shopURL, path: 'shop' },
  destination: { namespace: 'shop' },
  dependsOn: [ingress],
});

// This stack deploys a preview for each pull request: first the database, then the cache, then the app.
const preview = new ApplicationStack(stacks, 'preview', {
  generators: [{ pullRequest: { github: { owner: 'example', repo: 'shop' } } }],
});
const part = (path: string) => ({
  source: { repoURL: shopURL, path, targetRevision: '{{ .head_sha }}' },
  destination: { namespace: 'pr-{{ .number }}' },
});
const database = preview.addComponent('database', part('database'));
const cache = preview.addComponent('cache', { ...part('cache'), dependsOn: [database] });
preview.addComponent('app', { ...part('shop'), dependsOn: [cache] });

// This Application waits for "warehouse", which is defined in another team's repository.
new Application(new AppOfApps(app, 'hub'), 'reports', {
  source: { repoURL: shopURL, path: 'reports' },
  destination: { namespace: 'reports' },
  dependsOn: [Application.fromName('warehouse', { timeout: Duration.minutes(15) })],
});

app.synth();
