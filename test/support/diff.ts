import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { diff } from 'cdk8s-waves';
import { expect } from 'vitest';
import { json, unwrapped, waves } from './cli';
import { folder, write } from './files';
import { applicationSet, clusters } from './manifests';
import { documents, OWN, object } from './rendering';

/** Replaces the first `from` in a file, and fails if the file does not contain it. */
export const edit = (root, file, from, to) => {
  const text = readFileSync(join(root, file), 'utf8');
  expect(text).toContain(from);
  return write(root, { [file]: text.replace(from, () => to) });
};

/** A folder with the subfolders `old` and `new`. */
export const oldAndNewFolders = (before, after) => {
  const under = (name, files) => Object.entries(files).map(([path, text]) => [`${name}/${path}`, text]);
  return folder(Object.fromEntries([...under('old', before), ...under('new', after)]));
};
export const diffOf = (before, after) => json(oldAndNewFolders(before, after), 'diff', 'old', 'new');
export const rollingStep = (env, maxUpdate) => ({
  matchExpressions: [{ key: 'env', operator: 'In', values: [env] }],
  maxUpdate,
});
export const inventoryFiles = (sizes) => ({
  'waves.yaml': 'inventory: clusters.yaml',
  'clusters.yaml': JSON.stringify({ clusters: clusters(sizes) }),
});

/** An ApplicationSet over every cluster with an `env` label, which updates dev and then prod. */
export const rollingSet = (
  name,
  { application = {}, steps = [rollingStep('dev', '50%'), rollingStep('prod')], ...spec } = {},
) =>
  applicationSet(name, {
    generators: [{ clusters: { selector: { matchExpressions: [{ key: 'env', operator: 'Exists' }] } } }],
    strategy: { type: 'RollingSync', rollingSync: { steps } },
    metadata: { name: `${name}-{{.name}}`, labels: { env: '{{.metadata.labels.env}}' } },
    application: { destination: { name: '{{.name}}' }, ...application },
    ...spec,
  });

/** Compares two sets of files in this process. A file may be given as an object, or as a list of objects. */
export function compare(before, after, options = {}) {
  const textOf = (content) => (typeof content === 'string' ? content : documents(...[content].flat()));
  const filesOf = (side) =>
    Object.fromEntries(Object.entries(side).flatMap(([path, content]) => (content ? [[path, textOf(content)]] : [])));
  const cwd = oldAndNewFolders({ '.keep': '', ...filesOf(before) }, { '.keep': '', ...filesOf(after) });
  const result = diff({ cwd, before: 'old', after: 'new', repos: { [OWN]: 'new' }, ...options });
  return Object.defineProperty(result, 'print', {
    value: (format = 'text') =>
      unwrapped(waves(cwd, 'diff', 'old', 'new', '--repo', `${OWN}=new`, '--format', format).stdout),
  });
}

/** Compares some files with the same files after some edits. An edit to `undefined` removes a file. */
export const compareEdit = (files, edits, options = {}) => compare(files, { ...files, ...edits }, options);

/** What happens to each resource, by its kind and name. */
export const fatesIn = ({ resources }) =>
  Object.fromEntries(resources.map(({ kind, name, change }) => [`${kind} ${name}`, change]));

export const rulesIn = ({ findings }) => findings.filter(({ severity }) => severity !== 'info').map(({ rule }) => rule);

export const claim = (name, metadata = {}) =>
  object('v1', 'PersistentVolumeClaim', name, {
    metadata,
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  });

export const podTemplate = (name, tag = '1.0.0', container = {}) => ({
  metadata: { labels: { app: name } },
  spec: { containers: [{ name, image: `registry.example.com/${name}:${tag}`, ...container }] },
});

export const deployment = (name, tag = '1.0.0', container = {}) =>
  object('apps/v1', 'Deployment', name, {
    spec: { selector: { matchLabels: { app: name } }, template: podTemplate(name, tag, container) },
  });

export const syncOptions = (options) => ({ annotations: { 'argocd.argoproj.io/sync-options': options } });
export const KEEP_POLICY = { annotations: { 'helm.sh/resource-policy': 'keep' } };
export const FINALIZER = { finalizers: ['resources-finalizer.argocd.argoproj.io'] };

export const gitRepo = (name, paths, repo = OWN) =>
  object('fleet.cattle.io/v1alpha1', 'GitRepo', name, {
    metadata: { namespace: 'fleet-default' },
    spec: { repo, paths, targets: [{ clusterSelector: {} }] },
  });
