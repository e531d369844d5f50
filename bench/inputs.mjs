// Generates the repositories that the benchmark runs on.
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
const envOf = (index) => (index % 20 === 0 ? 'dev' : index % 20 === 1 ? 'qa' : 'prod');

export const inventory = (size) => [
  'clusters.yaml',
  `clusters:\n${times(size, (n) => `  - { name: c-${n}, server: "https://c-${n}.example.com", labels: { env: ${envOf(n)}, region: r${n % 7} } }\n`).join('')}`,
];

export const LIST = `list:
        elements:
${['dev-1', 'qa-1', 'prod-1', 'prod-2'].map((name) => `          - name: ${name}\n            metadata: { labels: { env: ${name.slice(0, -2)} } }`).join('\n')}`;
export const CLUSTERS =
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

export const bundle = (n, version = '1.0.0') => [
  `bundles/bundle-${n}/fleet.yaml`,
  `name: bundle-${n}
helm: { repo: "https://charts.example.com", chart: app-${n}, version: ${version} }
${n % 10 === 0 ? '' : `dependsOn: [{ name: bundle-${n - 1} }]\n`}rolloutStrategy:
  partitions:
${partition('dev', 'dev', '50%')}${partition('dev-done', 'dev', 0)}${partition('qa', 'qa', 1 + (n % 9))}${partition('qa-done', 'qa', 0)}${partition('prod', 'prod', '10%')}`,
];
