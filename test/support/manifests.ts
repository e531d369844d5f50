import { parseAllDocuments } from 'yaml';

export const repoURL = 'https://git.example.com/platform.git';
export const source = { repoURL, path: 'web' };
export const helm = { repo: 'https://charts.example.com', chart: 'web', version: '1.0.0' };

/** The values of the documents in a YAML text. */
export const documents = (text) => parseAllDocuments(text, { version: '1.1' }).map((document) => document.toJS());

/** The sync wave of a manifest. */
export const waveOf = (manifest) => Number(manifest.metadata.annotations['argocd.argoproj.io/sync-wave']);

/** `clusters({ dev: 1, prod: 2 })` gives dev-1, prod-1 and prod-2, labelled by env. */
export const clusters = (sizes) =>
  Object.entries(sizes).flatMap(([env, size]) =>
    Array.from({ length: size }, (_, index) => ({
      name: `${env}-${index + 1}`,
      server: `https://${env}-${index + 1}.example.com`,
      labels: { env },
    })),
  );

/** An ApplicationSet as JSON, which is also YAML. `spec` replaces fields of a set over one element. */
export function applicationSet(name, { metadata = {}, application = {}, ...spec } = {}) {
  const template = {
    metadata: { name, ...metadata },
    spec: { project: 'default', source, destination: { name: 'in-cluster' }, ...application },
  };
  const generators = [{ list: { elements: [{ app: 'web' }] } }];
  return JSON.stringify(
    {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'ApplicationSet',
      metadata: { name, namespace: 'argocd' },
      spec: { goTemplate: true, generators, template, ...spec },
    },
    null,
    2,
  );
}

/** An Application as JSON. `spec` replaces fields of one that syncs by itself. */
export function application(name, { wave, metadata, path = 'web', ...spec } = {}) {
  const annotations = wave === undefined ? undefined : { 'argocd.argoproj.io/sync-wave': String(wave) };
  return JSON.stringify(
    {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name, namespace: 'argocd', annotations, ...metadata },
      spec: {
        project: 'default',
        source: { repoURL, path },
        destination: { name: 'in-cluster' },
        syncPolicy: { automated: { prune: true } },
        ...spec,
      },
    },
    null,
    2,
  );
}

export const chartSource = (chart, helm) => ({
  repoURL: 'https://charts.example.com',
  chart,
  targetRevision: '1.0.0',
  helm,
});
