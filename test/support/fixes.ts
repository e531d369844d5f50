import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lint } from 'cdk8s-waves';
import { folder } from './files';

/** What the folder now has for each of `files`. */
export const textsIn = (cwd, files) =>
  Object.fromEntries(Object.keys(files).map((name) => [name, readFileSync(join(cwd, name), 'utf8')]));

/** Makes the edits of an `autofix`, as an editor would. A byte order mark has no column. */
export function applyEdits(text, edits) {
  const starts = [text.startsWith('\ufeff') ? 1 : 0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const offsetAt = (line, column) => starts[line - 1] + column - 1;
  return edits.reduceRight(
    (result, { line, column, endLine, endColumn, text: added }) =>
      result.slice(0, offsetAt(line, column)) + added + result.slice(offsetAt(endLine, endColumn)),
    text,
  );
}

/** Runs `lint --fix` on a new folder. Returns its result, and the texts of the files afterwards. */
export function fixFiles(files, options = {}) {
  const cwd = folder(files);
  const result = lint({ cwd, fix: true, ...options });
  return { ...result, cwd, texts: textsIn(cwd, files) };
}

export const INVENTORY = {
  'clusters.yaml': `clusters:
  - { name: canary-1, labels: { env: canary } }
  - { name: prod-1, labels: { env: prod } }
  - { name: prod-2, labels: { env: prod } }
`,
  'waves.yaml': 'inventory: clusters.yaml\n',
};

export const bundle = (lines = '') =>
  `helm: { repo: "https://charts.example.com", chart: web, version: 1.0.0 }\n${lines}`;

/** An Application. Each part is more text for the map with that name. */
export function application({
  name = 'shop',
  metadata = '',
  source = '',
  destination = '',
  syncPolicy = '',
  automated = '',
}) {
  const more = (text) => text && `, ${text}`;
  return `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: ${name}${more(metadata)} }
spec:
  project: default
  source: { repoURL: "https://git.example.com/shop.git", path: ${name}${more(source)} }
  destination: { name: in-cluster${more(destination)} }
  syncPolicy:
    automated: { ${automated} }
${syncPolicy && `    ${syncPolicy}\n`}`;
}

export const rollingSet = () => `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: web
spec:
  goTemplate: true
  generators:
    - list:
        elements: [{ cluster: dev-1, env: dev }, { cluster: prod-1, env: prod }, { cluster: prod-2, env: prod }]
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
      source: { repoURL: "https://git.example.com/web.git", path: web }
      destination: { name: "{{.cluster}}", namespace: web }
      syncPolicy:
        automated: { selfHeal: false }
        syncOptions: [CreateNamespace=true, ServerSideApply=true]
        retry: { limit: 3, backoff: { factor: 2 } }
`;
