// Hand-written repositories with an order, for the tests of the report.

import { application, applicationSet, clusters, helm, repoURL } from './manifests';

/** waves.yaml and an inventory. */
export const settings = (installed = {}, sizes = { dev: 1, qa: 1, prod: 3 }) => ({
  'waves.yaml': JSON.stringify({
    inventory: 'clusters.yaml',
    repos: { [repoURL]: '.' },
    installed: { applicationHealthCheck: true, progressiveSyncs: true, ...installed },
  }),
  'clusters.yaml': JSON.stringify({ clusters: clusters(sizes) }),
});

/** A child of a root that deploys a pinned chart. */
export const child = (name, wave, spec = {}) =>
  application(name, { wave, source: { repoURL: helm.repo, chart: name, targetRevision: '1.0.0' }, ...spec });

/** A root that syncs the folder with its name. */
export const root = (name, wave?, targetRevision = 'HEAD') =>
  application(name, { wave, source: { repoURL, path: name, targetRevision } });

export const joined = (...documents) => documents.join('\n---\n');

/** A set with an Application on each cluster. `limits` has the `maxUpdate` of the step for each env. */
export function rollingSet(name, limits, wave?) {
  const steps = Object.entries(limits).map(([env, maxUpdate]) => ({
    matchExpressions: [{ key: 'env', operator: 'In', values: [env] }],
    maxUpdate,
  }));
  const set = JSON.parse(
    applicationSet(name, {
      generators: [{ clusters: { selector: { matchExpressions: [{ key: 'env', operator: 'Exists' }] } } }],
      metadata: { name: `${name}-{{.name}}`, labels: { env: '{{.metadata.labels.env}}' } },
      application: { destination: { name: '{{.name}}' }, syncPolicy: { automated: {} } },
      strategy: { type: 'RollingSync', rollingSync: { steps } },
    }),
  );
  if (wave !== undefined) set.metadata.annotations = { 'argocd.argoproj.io/sync-wave': String(wave) };
  return JSON.stringify(set);
}

/** The fleet.yaml of a bundle. */
export const bundle = (name, { partitions, dependsOn = [], ...fields } = {}) => ({
  [`${name}/fleet.yaml`]: JSON.stringify({
    name,
    helm,
    rolloutStrategy: partitions && { partitions },
    dependsOn: dependsOn.map((other) => (typeof other === 'string' ? { name: other } : other)),
    ...fields,
  }),
});

export const rollout = (name, strategy) =>
  JSON.stringify({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Rollout',
    metadata: { name },
    spec: { replicas: 10, strategy },
  });
