import { execFile } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { lint, render } from 'cdk8s-waves';
import { onTestFinished } from 'vitest';
import { run } from './cli';
import { folder } from './files';
import { BIN } from './paths';

export const OWN = 'https://git.example.com/platform.git';
export const repos = { [OWN]: '.' };

/** Objects as the documents of one file. */
export const documents = (...objects) => objects.map((object) => JSON.stringify(object)).join('\n---\n');

export const object = (apiVersion, kind, name, rest = {}) => ({
  apiVersion,
  kind,
  ...rest,
  metadata: { name, ...rest.metadata },
});
export const configMap = (name, data = {}) => object('v1', 'ConfigMap', name, { data });
export const inWave = (wave) => ({ annotations: { 'argocd.argoproj.io/sync-wave': String(wave) } });

/** An Application whose source is in this repository, unless `source` says otherwise. */
export const app = (name, source, { metadata, ...spec } = {}) =>
  object('argoproj.io/v1alpha1', 'Application', name, {
    metadata,
    spec: {
      project: 'default',
      ...(source && { source: { repoURL: OWN, ...source } }),
      destination: { name: 'in-cluster', namespace: 'shop' },
      syncPolicy: { automated: { prune: true } },
      ...spec,
    },
  });

/** A set with an Application for each of the clusters. */
export const setOf = (name, clusters, source) =>
  object('argoproj.io/v1alpha1', 'ApplicationSet', name, {
    spec: {
      generators: [{ list: { elements: clusters.map((cluster) => ({ cluster })) } }],
      template: {
        metadata: { name: `${name}-{{cluster}}` },
        spec: app('', source, { destination: { name: '{{cluster}}', namespace: 'shop' } }).spec,
      },
    },
  });

export const crd = (kind, scope = 'Namespaced') =>
  object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `${kind.toLowerCase()}s.example.com`, {
    spec: { group: 'example.com', scope, names: { kind } },
  });

/** The files of a chart with one template. By default that makes a ConfigMap with all the values. */
export const chartIn = (path, template = ECHO, metadata = '') => ({
  [`${path}/Chart.yaml`]: `apiVersion: v2\nname: ${path.split('/').at(-1)}\nversion: 1.0.0\n${metadata}`,
  [`${path}/templates/all.yaml`]: template,
});

const ECHO =
  'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Chart.Name }}\ndata:\n  values: {{ toJson .Values | quote }}\n';

/** A template that makes an Application for each entry of `apps` in its values. */
export const APPS_TEMPLATE = `{{- range .Values.apps }}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: {{ .name }}
  finalizers: [resources-finalizer.argocd.argoproj.io]
  annotations:
    argocd.argoproj.io/sync-wave: {{ .wave | default 0 | quote }}
spec:
  project: default
  source:
    repoURL: ${OWN}
    path: {{ .path }}
  destination: { name: in-cluster, namespace: {{ .name }} }
  syncPolicy:
    automated: { prune: true }
{{- end }}
`;

/** Each rendered target of a folder, by name. */
export const targetsIn = (cwd, options = {}) =>
  Object.fromEntries(render({ cwd, repos, ...options }).targets.map((target) => [target.name, target]));

export const targetsOf = (files, options = {}) => targetsIn(folder(files), options);

/** The findings of one rule, or of all whose ids start with a prefix. */
export const findingsOf = (files, prefix = '', options = {}) =>
  lint({ cwd: folder(files), repos, ...options }).findings.filter(({ rule }) => rule.startsWith(prefix));

/** Runs the CLI without blocking, so that a server in this process can answer it. */
export function runAside(cwd, command, args, env = {}) {
  return new Promise((resolve) =>
    execFile(command, args, { cwd, env: { ...process.env, ...env }, maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
      resolve({ status: error ? error.code : 0, stdout, stderr, all: stdout + stderr }),
    ),
  );
}

export const wavesAside = (cwd, args, env = {}) => runAside(cwd, process.execPath, [BIN, ...args], env);

/** A web server on loopback for one test. `answer` gives the body for a request, or undefined for "not found". */
export async function webServer(answer) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    const body = answer(new URL(request.url, 'http://localhost').pathname, request, response);
    if (!response.headersSent) response.writeHead(body === undefined ? 404 : 200).end(body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}`, port: server.address().port, requests, stop };
}

/** Puts a helm first on PATH that counts its renders, and gives the runs a cache of their own. */
export function countedHelm() {
  const real = run('/', '/bin/sh', ['-c', 'command -v helm']).stdout.trim();
  const bin = folder({
    helm: `#!/bin/sh\n[ "$1" = template ] && echo >> "$(dirname "$0")/runs"\nexec "${real}" "$@"\n`,
  });
  chmodSync(join(bin, 'helm'), 0o755);
  return {
    env: { PATH: `${bin}:${process.env.PATH}`, WAVES_CACHE_DIR: folder() },
    runs: () => (existsSync(join(bin, 'runs')) ? readFileSync(join(bin, 'runs'), 'utf8').length : 0),
  };
}
