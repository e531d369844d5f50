// Generates a platform in the middle of a release, with the status that kubectl would print for it.
import { spawnSync } from 'node:child_process';
import { times, write } from './inputs.mjs';

/** The time at which every command runs, so that the status never becomes stale. */
export const NOW = '2027-01-05T09:30:00Z';
const EARLIER = '2027-01-05T09:28:00Z';

const CLUSTERS_PER_REGION = 100;

/** Each region has 5 clusters in dev, 5 in qa and 90 in prod. */
const clusterOf = (n) => ({
  name: `c-${n}`,
  server: `https://c-${n}.example.com`,
  labels: { env: ['dev', 'qa'][n % 20] ?? 'prod', region: `r${Math.floor(n / CLUSTERS_PER_REGION)}` },
});

const sourceOf = (unit, targetRevision) => ({
  repoURL: 'https://charts.example.com',
  chart: `app-${unit}`,
  targetRevision,
  helm: { valuesObject: { replicas: 3, logLevel: 'info' } },
});

const appText = (units, regions, version) => `const { Chart } = require('cdk8s');
const { ApplicationSet, GitOpsApp, Inventory, Releases, RolloutStrategy } = require('cdk8s-waves');
const app = new GitOpsApp({ repoURL: 'https://git.example.com/platform.git', path: 'dist' });
new Inventory(app, 'clusters', { file: 'clusters.json' });
const releases = new Releases(app, 'releases');
const steps = ['dev', 'qa', 'prod'].map((env) => ({ name: env, select: { env }, maxUpdate: env === 'prod' ? '10%' : undefined }));
const strategy = new RolloutStrategy(app, 'staged', { steps });
const sourceOf = ${sourceOf};
for (let n = 0; n < ${units}; n++)
  new ApplicationSet(new Chart(app, 'chart-' + n), 'app-' + n, {
    strategy,
    releases,
    clusters: { region: 'r' + (n % ${regions}) },
    source: sourceOf(n, '${version}'),
    destination: { namespace: 'app-' + n },
  });
app.synth();
`;

/** A healthy Application with three resources. */
function liveApplication(unit, cluster, version) {
  const namespace = `app-${unit}`;
  const source = sourceOf(unit, version);
  const destination = { server: cluster.server, namespace };
  const resources = ['ConfigMap', 'Service', 'Deployment'].map((kind) => ({
    kind,
    name: namespace,
    namespace,
    status: 'Synced',
  }));
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: {
      name: `app-${unit}-${cluster.name}`,
      namespace: 'argocd',
      ownerReferences: [{ apiVersion: 'argoproj.io/v1alpha1', kind: 'ApplicationSet', name: `app-${unit}` }],
    },
    spec: { project: 'default', source, destination, syncPolicy: { automated: { prune: true, selfHeal: true } } },
    status: {
      reconciledAt: EARLIER,
      health: { status: 'Healthy', lastTransitionTime: EARLIER },
      sync: { status: 'Synced', revision: version, comparedTo: { source, destination } },
      operationState: { phase: 'Succeeded', finishedAt: EARLIER, syncResult: { revision: version, source } },
      resources,
    },
  };
}

function run(cwd, bin, ...args) {
  const options = { cwd, env: { ...process.env, WAVES_NOW: EARLIER }, encoding: 'utf8' };
  const { status, stderr } = spawnSync(process.execPath, [bin, ...args], options);
  if (status !== 0) throw new Error(`waves ${args.join(' ')} failed: ${stderr}`);
}

/**
 * Writes a project whose sets each deploy to one region. Dev and qa are healthy on a new version, so the next promotion
 * moves a batch of prod in every set.
 */
export function writeMidRelease(root, bin, units, clusterCount) {
  const regions = clusterCount / CLUSTERS_PER_REGION;
  const clusters = times(clusterCount, clusterOf);
  write(root, [
    ['cdk8s.yaml', 'app: node main.js'],
    ['clusters.json', JSON.stringify({ clusters })],
    ['main.js', appText(units, regions, '1.0.0')],
  ]);
  run(root, bin, 'promote', '--init');
  write(root, [['main.js', appText(units, regions, '1.1.0')]]);
  run(root, bin, 'promote', '*', '--unchecked');

  const items = times(units, (unit) =>
    clusters
      .filter(({ labels }) => labels.region === `r${unit % regions}`)
      .map((cluster) => liveApplication(unit, cluster, cluster.labels.env === 'prod' ? '1.0.0' : '1.1.0')),
  ).flat();
  return write(root, [['status.out', JSON.stringify({ apiVersion: 'v1', kind: 'List', items }, null, 4)]]);
}
