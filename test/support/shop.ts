// A small hand-written repository that needs no tool to render, for the tests of the report.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { stringify } from 'yaml';
import { folder, write } from './files';
import { commit, git } from './git';
import { application, applicationSet, chartSource, clusters } from './manifests';

export const PASSWORD = 'hunter2-hunter2';
export const FORGE = 'https://github.com/acme/shop';
const repoURL = `${FORGE}.git`;

const asYaml = (json: string): string => stringify(JSON.parse(json));

export const workload = (kind, name, image, annotations?) =>
  stringify({
    apiVersion: kind === 'Job' ? 'batch/v1' : 'apps/v1',
    kind,
    metadata: { name, annotations },
    spec: { template: { spec: { containers: [{ name, image, env: [{ name: 'DB_PASSWORD', value: PASSWORD }] }] } } },
  });

export const shopApplication = (name, options = {}) =>
  asYaml(
    application(name, {
      metadata: { finalizers: ['resources-finalizer.argocd.argoproj.io'] },
      source: { repoURL, path: name },
      destination: { name: 'in-cluster', namespace: 'shop' },
      ...options,
    }),
  );

const webSet = asYaml(
  applicationSet('web', {
    generators: [{ clusters: { selector: { matchExpressions: [{ key: 'env', operator: 'Exists' }] } } }],
    metadata: { name: 'web-{{ .name }}', labels: { env: '{{ .metadata.labels.env }}' } },
    application: {
      source: { repoURL, path: 'web/{{ .metadata.labels.env }}' },
      destination: { server: '{{ .server }}', namespace: 'web' },
    },
    strategy: {
      type: 'RollingSync',
      rollingSync: {
        steps: ['dev', 'prod'].map((env) => ({ matchExpressions: [{ key: 'env', operator: 'In', values: [env] }] })),
      },
    },
  }),
);

/** The root `root` deploys `db`, `cache` and the remote chart `mail`. The set `web` has one dev and two prod clusters. */
export const SHOP = {
  'waves.yaml': 'inventory: clusters.yaml\n',
  'clusters.yaml': stringify({ clusters: clusters({ dev: 1, prod: 2 }) }),
  'root.yaml': shopApplication('root', { source: { repoURL, path: 'apps' } }),
  'apps/db.yaml': shopApplication('db'),
  'apps/cache.yaml': shopApplication('cache', {
    wave: 1,
    syncPolicy: { automated: { prune: true }, syncOptions: ['CreateNamespaces=true'] },
  }),
  'apps/mail.yaml': shopApplication('mail', { wave: 2, source: chartSource('mail', undefined) }),
  'db/postgres.yaml': workload('StatefulSet', 'postgres', 'postgres:16'),
  'db/migrate.yaml': workload('Job', 'migrate', 'acme/migrate:3', { 'argocd.argoproj.io/hook': 'PreSync' }),
  'db/login.yaml': stringify({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'db-login', annotations: { 'argocd.argoproj.io/sync-wave': '-1' } },
    stringData: { password: PASSWORD, image: `${PASSWORD}-too` },
  }),
  'cache/valkey.yaml': workload('Deployment', 'sessions', 'valkey/valkey:8'),
  'web.yaml': webSet,
  'web/dev/web.yaml': workload('Deployment', 'storefront', 'nginx:1.26'),
  'web/prod/web.yaml': workload('Deployment', 'storefront', 'nginx:1.25'),
};

/** Commits the files. The URL of the remote has a password, as in many CI jobs. */
export function committedShop(files = {}): string {
  const root = commit(folder({ ...SHOP, ...files }));
  git(root, 'remote', 'add', 'origin', repoURL.replace('//', `//ci:${PASSWORD}@`));
  return root;
}

/** Commits a change that removes `cache`, prunes the database, and updates prod and the remote chart. */
export function changeShop(root: string): string {
  for (const file of ['apps/cache.yaml', 'db/postgres.yaml']) rmSync(join(root, file));
  return commit(
    write(root, {
      'web/prod/web.yaml': workload('Deployment', 'storefront', 'nginx:1.26').replace(PASSWORD, `new-${PASSWORD}`),
      'apps/mail.yaml': SHOP['apps/mail.yaml'].replace('1.0.0', '2.0.0'),
    }),
  );
}

/** A page's text as a reader sees it, with each run of white space as one space. */
export const textOf = async (part: Locator): Promise<string> => (await part.innerText()).replace(/\s+/g, ' ');

/** Opens every closed part and every long list in a part of the page, and returns its text. */
export async function wholeTextOf(part: Locator): Promise<string> {
  await part.evaluate((root) => {
    const next = () => root.querySelector<HTMLElement>('details:not([open]) > summary, .more');
    for (let closed = next(); closed; closed = next()) closed.click();
  });
  return textOf(part);
}
