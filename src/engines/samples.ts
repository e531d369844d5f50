// Valid files from which the rules build their examples and near misses.

export const URL = 'https://git.example.com/platform.git';

export const CLUSTERS = `clusters:
  - { name: canary-1, labels: { env: canary } }
  - { name: canary-2, labels: { env: canary } }
  - { name: prod-1, labels: { env: prod } }
  - { name: prod-2, labels: { env: prod } }
  - { name: prod-3, labels: { env: prod } }
  - { name: prod-4, labels: { env: prod } }
`;

export const INVENTORY = { 'clusters.yaml': CLUSTERS, 'waves.yaml': 'inventory: clusters.yaml\n' };

/** An Application. `metadata` has more lines for its metadata, already indented. */
export function application(name: string, metadata = '', path = `charts/${name}`): string {
  return `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: ${name}
${metadata}spec:
  project: default
  source: { repoURL: "${URL}", path: ${path}, targetRevision: main }
  destination: { name: in-cluster, namespace: ${name} }
  syncPolicy:
    automated: { prune: true }
`;
}

/** Says that the sample URL is this repository, so that its paths are certain. */
export const OWN_URL = { 'waves.yaml': `repos: { "${URL}": . }\n` };

export const CONFIG_MAP = 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: settings }\n';

export const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web, team: shop } }
    spec: { containers: [{ name: web, image: "example/web:1" }] }
`;

/** The files of a chart that needs the value `host`. */
export function localChart(folder: string): Record<string, string> {
  return {
    [`${folder}/Chart.yaml`]: 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
    [`${folder}/templates/settings.yaml`]: `${CONFIG_MAP}data:\n  host: {{ required "set a host" .Values.host }}\n`,
  };
}

export const APPLICATION_SET = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: web
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - list:
        elements:
          - { cluster: dev-1, env: dev }
          - { cluster: prod-1, env: prod }
          - { cluster: prod-2, env: prod }
  strategy:
    type: RollingSync
    rollingSync:
      steps:
        - matchExpressions: [{ key: env, operator: In, values: [dev] }]
        - matchExpressions: [{ key: env, operator: In, values: [prod] }]
          maxUpdate: 50%
  template:
    metadata:
      name: "web-{{.cluster}}"
      labels: { env: "{{.env}}" }
    spec:
      project: default
      source: { repoURL: "${URL}", path: web, targetRevision: main }
      destination: { name: "{{.cluster}}", namespace: web }
      syncPolicy:
        automated: { prune: true }
`;

/** A fleet.yaml that deploys a Helm chart. `rest` has more top-level lines. */
export function chart(name: string, rest = ''): string {
  return `name: ${name}\nhelm: { repo: "https://charts.example.com", chart: ${name}, version: 1.0.0 }\n${rest}`;
}

export const STAGED_BUNDLE = chart(
  'web',
  `rolloutStrategy:
  partitions:
    - { name: canary, maxUnavailable: 1, clusterSelector: { matchLabels: { env: canary } } }
    - { name: canary-done, maxUnavailable: 0, clusterSelector: { matchLabels: { env: canary } } }
    - { name: prod, maxUnavailable: 25%, clusterSelector: { matchLabels: { env: prod } } }
`,
);

/** A fleet.yaml that deploys a Helm chart and sets no `name`, so Fleet derives one. */
export function unnamedChart(chartName: string): string {
  return chart(chartName).replace(`name: ${chartName}\n`, '');
}

/** An example in which `wrong` replaces `right` in the text of one valid file. */
export function broken(
  file: string,
  valid: string,
  right: string,
  wrong: string,
  others: Record<string, string> = {},
): { files: Record<string, string>; repair: [string, string] } {
  return { files: { [file]: valid.replace(right, () => wrong), ...others }, repair: [wrong, right] };
}

export function brokenSet(right: string, wrong: string, others?: Record<string, string>): ReturnType<typeof broken> {
  return broken('web.yaml', APPLICATION_SET, right, wrong, others);
}

export function brokenBundle(right: string, wrong: string): ReturnType<typeof broken> {
  return broken('web/fleet.yaml', STAGED_BUNDLE, right, wrong, INVENTORY);
}

/** A cdk8s app that runs `body`, in which `app`, `repoURL` and `source` are defined. */
export function program(body: string): Record<string, string> {
  return {
    'main.js': `const waves = require('cdk8s-waves');
const { ApiObject, Chart, JsonPatch } = require('cdk8s');
const repoURL = '${URL}';
const app = new waves.GitOpsApp({ repoURL, path: 'dist' });
const source = { repoURL: 'https://git.example.com/web.git', path: 'deploy' };
${body}
app.synth();
`,
  };
}

export const GIT_REPO = `apiVersion: fleet.cattle.io/v1alpha1
kind: GitRepo
metadata: { name: edge, namespace: fleet-default }
spec: { repo: "${URL}", paths: [apps], targets: [{ clusterSelector: {} }] }
`;

/** The line of metadata that puts an object in a sync wave. */
export const wave = (number: string): string => `  annotations: { argocd.argoproj.io/sync-wave: ${number} }\n`;

export const CANARY = `apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: { name: web }
spec:
  replicas: 10
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: web, image: "example/web:2" }] }
  strategy:
    canary:
      steps:
        - setWeight: 20
        - pause: { duration: 24h }
`;

export function brokenCanary(right: string, wrong: string, others?: Record<string, string>): ReturnType<typeof broken> {
  return broken('rollout.yaml', CANARY, right, wrong, others);
}

/** The folders `old` and `new` for `diff`. In the set in `new`, `wrong` replaces `right`. */
export function changedSet(right: string, wrong: string): ReturnType<typeof broken> {
  return broken('new/web.yaml', APPLICATION_SET, right, wrong, { 'old/web.yaml': APPLICATION_SET });
}

/** The same files in the folders `old` and `new`. */
export function onBothSides(files: Record<string, string>): Record<string, string> {
  const entries = Object.entries(files);
  return Object.fromEntries(['new', 'old'].flatMap((side) => entries.map(([path, text]) => [`${side}/${path}`, text])));
}

/** The folders `old` and `new`, with an Application that deploys one file. In `new`, `wrong` replaces `right` there. */
export function changedResource(valid: string, right: string, wrong: string): ReturnType<typeof broken> {
  const others = { 'old/web/web.yaml': valid, ...onBothSides({ 'app.yaml': application('web', '', 'web') }) };
  return broken('new/web/web.yaml', valid, right, wrong, others);
}
