// Repositories that grow in one direction. Each function takes the size, and returns the files.
import { application, bundle, CLUSTER_GENERATOR, inventory, rollingSet, times } from './inputs.mjs';

const WITH_INVENTORY = ['waves.yaml', 'inventory: clusters.yaml\n'];
const REPO_URL = 'https://git.example.com/platform.git';

/** Ten ApplicationSets and ten bundles, each of which targets every cluster. */
export const manyClusters = (clusters, version = 1) => [
  inventory(clusters),
  WITH_INVENTORY,
  ...times(10, (n) => rollingSet(n, CLUSTER_GENERATOR, `v${version}.0`)),
  ...times(10, (n) => bundle(n, `${version}.0.0`)),
];

/** Each bundle depends on the one before it, on three clusters. */
export const bundleChain = (bundles, version = 1) => [
  inventory(3),
  WITH_INVENTORY,
  ...times(bundles, (n) => [
    `bundles/bundle-${n}/fleet.yaml`,
    `name: bundle-${n}
helm: { repo: "https://charts.example.com", chart: app-${n}, version: ${version}.0.0 }
${n === 0 ? '' : `dependsOn: [{ name: bundle-${n - 1} }]\n`}`,
  ]),
];

/** One bundle, with a target customization for each cluster. */
export const customizations = (clusters, version = 1) => [
  inventory(clusters),
  WITH_INVENTORY,
  [
    'shop/fleet.yaml',
    `name: shop
helm: { repo: "https://charts.example.com", chart: shop, version: ${version}.0.0 }
targetCustomizations:
${times(clusters, (n) => `  - name: c-${n}\n    clusterName: c-${n}\n    helm: { values: { shop: ${n} } }\n`).join('')}`,
  ],
];

const localApplication = (name, path, { metadata = '', spec = '' } = {}) => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ${name}
  namespace: argocd
${metadata}spec:
${spec}  project: default
  source: { repoURL: "${REPO_URL}", path: ${path} }
  destination: { name: in-cluster, namespace: ${name} }
  syncPolicy: { automated: { prune: true } }
`;

/** YAML source with one file of Applications, each of which depends on the one before it. */
export const dependentApplications = (applications) => [
  ['src/root.yaml', localApplication('root', 'dist/apps')],
  [
    'src/apps/all.yaml',
    times(applications, (n) =>
      localApplication(`app-${n}`, `charts/app-${n}`, {
        spec: n === 0 ? '' : `  dependsOn:\n    selectors:\n      - namePattern: [app-${n - 1}]\n`,
      }),
    ).join('---\n'),
  ],
];

/** An Application with a syntax error after many blank lines. */
export function lateSyntaxError(blankLines) {
  const [path, text] = application(0);
  return [[path, `${text}${'\n'.repeat(blankLines)}  broken: [\n`]];
}

const resources = (n, version) => `apiVersion: v1
kind: ConfigMap
metadata: { name: settings }
data: { version: "${version}" }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: app-${n} }
spec:
  selector: { matchLabels: { app: app-${n} } }
  template:
    metadata: { labels: { app: app-${n} } }
    spec:
      containers: [{ name: app, image: "example/app:${version}", envFrom: [{ configMapRef: { name: settings } }] }]
`;

/** A root with ten children in each sync wave. Each child deploys a folder of this repository. */
export const rootWithChildren = (children, version = 1) => [
  ['waves.yaml', `repos: { "${REPO_URL}": . }\n`],
  ['root.yaml', localApplication('root', 'apps')],
  ...times(children, (n) => [
    `apps/app-${n}.yaml`,
    localApplication(`app-${n}`, `deploy/app-${n}`, {
      metadata: `  annotations: { argocd.argoproj.io/sync-wave: "${Math.floor(n / 10)}" }\n`,
    }),
  ]),
  ...times(children, (n) => [`deploy/app-${n}/all.yaml`, resources(n, version)]),
];

/** Applications that each have a misspelt sync option, which `lint --fix` mends. */
export const withTypos = (applications) =>
  times(applications, application).map(([path, text]) => [path, text.replace('CreateNamespace', 'CreateNamspace')]);
