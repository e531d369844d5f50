// Generates the repositories that the benchmark runs on. A file is a pair of its path and its text.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export function write(root, files) {
  for (const [path, text] of files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

export const times = (amount, make) => Array.from({ length: amount }, (_, index) => make(index));

/** Of every 20 clusters, one is in dev, one in qa and the rest in prod. */
function envOf(index) {
  if (index % 20 === 0) return 'dev';
  if (index % 20 === 1) return 'qa';
  return 'prod';
}

const clusterLine = (n) =>
  `  - { name: c-${n}, server: "https://c-${n}.example.com", labels: { env: ${envOf(n)}, region: r${n % 7} } }\n`;

export const inventory = (size) => ['clusters.yaml', `clusters:\n${times(size, clusterLine).join('')}`];

export const LIST_GENERATOR = `list:
        elements:
          - name: dev-1
            metadata: { labels: { env: dev } }
          - name: qa-1
            metadata: { labels: { env: qa } }
          - name: prod-1
            metadata: { labels: { env: prod } }
          - name: prod-2
            metadata: { labels: { env: prod } }`;
export const CLUSTER_GENERATOR =
  'clusters:\n        selector:\n          matchLabels: { argocd.argoproj.io/secret-type: cluster }';

const step = (env, limit) =>
  `        - matchExpressions:\n            - key: env\n              operator: In\n              values: [${env}]\n          maxUpdate: ${limit}\n`;

export const rollingSet = (n, generator, revision = 'v1') => [
  `sets/${n % 50}/set-${n}.yaml`,
  `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: set-${n}
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - ${generator}
  strategy:
    type: RollingSync
    rollingSync:
      steps:
${step('dev', '100%')}${step('qa', '50%')}${step('prod', '25%')}  template:
    metadata:
      name: "set-${n}-{{ .name | normalize }}"
      labels:
        env: "{{ .metadata.labels.env }}"
    spec:
      project: default
      source:
        repoURL: https://git.example.com/services.git
        path: "set-${n}/{{ .metadata.labels.env }}"
        targetRevision: ${revision}
      destination:
        name: "{{ .name }}"
        namespace: set-${n}
      syncPolicy:
        automated:
          prune: true
`,
];

const partition = (name, env, limit) =>
  `    - { name: ${name}, maxUnavailable: ${limit}, clusterSelector: { matchLabels: { env: ${env} } } }\n`;

/** Bundles depend on each other in chains of ten. */
const dependencyLine = (n) => (n % 10 === 0 ? '' : `dependsOn: [{ name: bundle-${n - 1} }]\n`);

export const bundle = (n, version = '1.0.0') => [
  `bundles/bundle-${n}/fleet.yaml`,
  `name: bundle-${n}
helm: { repo: "https://charts.example.com", chart: app-${n}, version: ${version} }
${dependencyLine(n)}rolloutStrategy:
  partitions:
${partition('dev', 'dev', '50%')}${partition('dev-done', 'dev', 0)}${partition('qa', 'qa', 1 + (n % 9))}${partition('qa-done', 'qa', 0)}${partition('prod', 'prod', '10%')}`,
];

export const application = (n, revision = 'v1') => [
  `apps/${n % 50}/app-${n}.yaml`,
  `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: app-${n}
  namespace: argocd
  finalizers:
    - resources-finalizer.argocd.argoproj.io
spec:
  project: default
  source:
    repoURL: https://git.example.com/services.git
    path: app-${n}
    targetRevision: ${revision}
  destination:
    server: https://kubernetes.default.svc
    namespace: app-${n}
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - CreateNamespace=true
`,
];

/** Half rolling ApplicationSets, half Applications. */
export const mixed = (files, revision) => [
  ...times(files / 2, (n) => rollingSet(n, LIST_GENERATOR, revision)),
  ...times(files / 2, (n) => application(n, revision)),
];

export const PARSE_ONLY = `const { readdirSync, readFileSync } = require('node:fs');
const { parseAllDocuments } = require('yaml');
for (const file of readdirSync('.', { recursive: true }))
  if (file.endsWith('.yaml')) for (const document of parseAllDocuments(readFileSync(file, 'utf8'))) document.toJS();
`;

/** Applications in layers of 100, each depending on `edges` of the layer before. */
export const wavesApp = (objects, edges) => `const { Application, AppOfApps, GitOpsApp } = require('cdk8s-waves');
const repoURL = 'https://git.example.com/platform.git';
const app = new GitOpsApp({ repoURL, path: 'dist' });
const root = new AppOfApps(app, 'root');
const all = [];
for (let n = 0; n < ${objects}; n++) {
  const layer = n - (n % 100) - 100;
  const dependsOn = Array.from({ length: layer < 0 ? 0 : ${edges} }, (_, edge) => all[layer + ((n + edge) % 100)]);
  const source = { repoURL, path: 'apps/app-' + n, targetRevision: 'v1.0.0' };
  all.push(new Application(root, 'app-' + n, { source, destination: { namespace: 'app-' + n }, dependsOn }));
}
app.synth();
`;

/** The same objects, with their sync waves numbered by hand and nothing checked. */
export const plainApp = (objects) => `const { ApiObject, App, Chart, YamlOutputType } = require('cdk8s');
const app = new App({ yamlOutputType: YamlOutputType.FILE_PER_RESOURCE });
const chart = new Chart(app, 'root');
for (let n = 0; n < ${objects}; n++)
  new ApiObject(chart, 'app-' + n, {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: 'app-' + n, namespace: 'argocd', annotations: { 'argocd.argoproj.io/sync-wave': String(Math.floor(n / 100)) } },
    spec: {
      project: 'default',
      source: { repoURL: 'https://git.example.com/platform.git', path: 'apps/app-' + n, targetRevision: 'v1.0.0' },
      destination: { server: 'https://kubernetes.default.svc', namespace: 'app-' + n },
      syncPolicy: { automated: { prune: true, selfHeal: true }, syncOptions: ['CreateNamespace=true'] },
    },
  });
app.synth();
`;
