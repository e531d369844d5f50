import { join } from 'node:path';
import { ApiObject, Chart } from 'cdk8s';
import {
  Application,
  ApplicationSet,
  AppOfApps,
  FleetBundle,
  FleetRepo,
  GitOpsApp,
  Inventory,
  Releases,
  RolloutStrategy,
} from 'cdk8s-waves';

const repoURL = 'https://git.example.com/platform.git';
const app = new GitOpsApp({ repoURL, path: 'examples/platform/dist' });
new Inventory(app, 'clusters', { file: join(__dirname, 'clusters.yaml') });

// The add-ons of the cluster that runs Argo CD. Their dependencies decide the order in which they are installed.
const addons = new AppOfApps(app, 'addons');
const chart = (repoURL: string, chart: string, targetRevision: string, valuesObject?: Record<string, unknown>) => ({
  source: { repoURL, chart, targetRevision, helm: valuesObject && { valuesObject } },
  destination: { namespace: chart },
  // Some of these charts have CRDs that are too large for client-side apply.
  syncPolicy: { syncOptions: ['ServerSideApply=true'] },
});
const prometheus = 'https://prometheus-community.github.io/helm-charts';
const monitored = { serviceMonitor: { enabled: true } };

const crds = new Application(
  addons,
  'prometheus-operator-crds',
  chart(prometheus, 'prometheus-operator-crds', '23.0.0'),
);
const certManager = new Application(addons, 'cert-manager', {
  ...chart('https://charts.jetstack.io', 'cert-manager', 'v1.19.2', {
    crds: { enabled: true },
    prometheus: { servicemonitor: { enabled: true } },
  }),
  dependsOn: [crds],
});
const secrets = new Application(addons, 'external-secrets', {
  ...chart('https://charts.external-secrets.io', 'external-secrets', '0.19.2', monitored),
  dependsOn: [crds],
});
new Application(addons, 'traefik', {
  ...chart('https://traefik.github.io/charts', 'traefik', '37.1.1'),
  labels: { layer: 'network' },
  dependsOn: [certManager],
});
new Application(addons, 'external-dns', {
  ...chart('https://kubernetes-sigs.github.io/external-dns', 'external-dns', '1.19.0', monitored),
  labels: { layer: 'network' },
  dependsOn: [secrets],
});
new Application(addons, 'kube-prometheus-stack', {
  ...chart(prometheus, 'kube-prometheus-stack', '77.11.0', { crds: { enabled: false } }),
  dependsOn: [crds, { labels: { layer: 'network' }, blockOnEmpty: true }],
});

// All services share this strategy.
const progressive = new RolloutStrategy(app, 'progressive', {
  description: 'dev, then qa after an approval, then a tenth of prod at a time',
  steps: [
    { name: 'dev', select: { env: 'dev' } },
    { name: 'qa', select: { env: 'qa' }, manual: true },
    { name: 'prod', select: { env: 'prod' }, maxUpdate: '10%' },
  ],
});

// The order is held in Git: this file says which release each step runs, and `waves promote` moves it on.
const releases = new Releases(app, 'releases', { file: join(__dirname, 'releases.yaml') });

const services = new Chart(app, 'services');
for (const name of ['catalog', 'checkout', 'storefront']) {
  new ApplicationSet(services, name, {
    strategy: progressive,
    releases,
    clusters: { site: 'cloud' },
    source: { repoURL, path: `services/${name}`, targetRevision: 'v1.8.0' },
    destination: { namespace: name },
  });
}

// Each shop has a small cluster, which Fleet manages.
const edge = new FleetRepo(app, 'edge', {
  clusters: { site: 'shop' },
  groups: [{ name: 'pilot', selector: { pilot: 'true' } }],
});
const shops = new RolloutStrategy(app, 'shops', {
  description: 'the pilot shops one by one, then a quarter of the rest at a time',
  steps: [
    { name: 'pilot', group: 'pilot', maxUpdate: 1 },
    { name: 'rest', maxUpdate: '25%' },
  ],
});

const metallb = new FleetBundle(edge, 'metallb', {
  defaultNamespace: 'metallb-system',
  helm: { repo: 'https://metallb.github.io/metallb', chart: 'metallb', version: '0.15.2' },
  strategy: shops,
});
const pool = new FleetBundle(edge, 'address-pool', {
  defaultNamespace: 'metallb-system',
  strategy: shops,
  dependsOn: [metallb],
});
new ApiObject(pool, 'tills', {
  apiVersion: 'metallb.io/v1beta1',
  kind: 'IPAddressPool',
  metadata: { name: 'tills' },
  spec: { addresses: ['192.0.2.240/28'] },
});
new FleetBundle(edge, 'till', {
  defaultNamespace: 'till',
  helm: { repo: 'https://stefanprodan.github.io/podinfo', chart: 'podinfo', version: '6.9.2' },
  targetCustomizations: [{ name: 'pilot', clusterGroup: 'pilot', helm: { values: { logLevel: 'debug' } } }],
  strategy: shops,
  dependsOn: [{ bundle: pool, acceptedStates: ['Ready', 'Modified'] }],
});

app.synth();
