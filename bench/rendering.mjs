// The inputs for the cases that run helm.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { write } from './inputs.mjs';

const ENVIRONMENTS = ['integration', 'staging', 'production'];
const ROOT_CHART = 'charts/app-config';

/** Copies govuk-helm-charts from the corpus into `cwd`, and declares its three roots. */
export function govuk(corpus, cwd) {
  cpSync(join(corpus, 'alphagov-govuk-helm-charts'), cwd, { recursive: true });
  spawnSync('chmod', ['-R', 'u+w', cwd]);
  const roots = ENVIRONMENTS.map((name) => ({ name, path: ROOT_CHART, helm: { valueFiles: [`values-${name}.yaml`] } }));
  return write(cwd, [
    ['waves.yaml', JSON.stringify({ roots, repos: { 'git@github.com/alphagov/govuk-helm-charts': '.' } })],
  ]);
}

/** Commits govuk, and then gives one Application of one environment another value. */
export function withOneEdit(cwd) {
  const identity = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com'];
  for (const args of [['init'], ['add', '-A'], ['commit', '-m', 'base']])
    execFileSync('git', [...identity, ...args], { cwd, stdio: 'ignore' });
  const file = join(cwd, ROOT_CHART, 'values-production.yaml');
  const text = readFileSync(file, 'utf8');
  const edited = text.replace(/(- name: frontend\n.*?podTerminationGracePeriodSecs: )\d+/s, (_, start) => `${start}45`);
  if (edited === text) throw new Error(`${file} does not have the value that the benchmark edits`);
  writeFileSync(file, edited);
  return cwd;
}

/** Writes loop.sh, which runs `helm template` for each root and for each Application whose chart is there. */
export function writeHelmLoop(cwd, bin) {
  const printed = spawnSync(process.execPath, [bin, 'render', '--show-secrets', '--format', 'json'], {
    cwd,
    env: { ...process.env, WAVES_CACHE_DIR: join(cwd, '..', 'setup-cache') },
    maxBuffer: 1 << 30,
  });
  const { targets } = JSON.parse(printed.stdout);
  const rendered = new Set(targets.filter(({ resources }) => resources).map(({ name }) => name));
  const applications = targets
    .filter(({ name }) => ENVIRONMENTS.includes(name))
    .flatMap(({ resources }) => resources)
    .filter(({ kind, metadata }) => kind === 'Application' && rendered.has(metadata.name));
  const valuesOf = ({ helm = {} }) => helm.values ?? JSON.stringify(helm.valuesObject ?? {});
  const lines = [
    ...ENVIRONMENTS.map((name) => `${name} ${ROOT_CHART} -f ${ROOT_CHART}/values-${name}.yaml`),
    ...applications.map(
      ({ metadata, spec }, index) =>
        `${metadata.name} ${spec.source.path} -n ${spec.destination.namespace} -f values/${index}.yaml`,
    ),
  ];
  return write(cwd, [
    ...applications.map(({ spec }, index) => [`values/${index}.yaml`, valuesOf(spec.source)]),
    ['targets.txt', `${lines.join('\n')}\n`],
    [
      'loop.sh',
      'set -e\nwhile read -r target; do helm template $target --include-crds >/dev/null; done <targets.txt\n',
    ],
  ]);
}

/** A set that deploys one chart, with the same values and release name, to some clusters. */
export function sameChartOn(clusterCount) {
  const repoURL = 'https://git.example.com/platform.git';
  const set = {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'ApplicationSet',
    metadata: { name: 'web' },
    spec: {
      generators: [{ list: { elements: Array.from({ length: clusterCount }, (_, n) => ({ cluster: `c-${n}` })) } }],
      template: {
        metadata: { name: 'web-{{cluster}}' },
        spec: {
          project: 'default',
          source: { repoURL, path: 'web', helm: { releaseName: 'web' } },
          destination: { name: '{{cluster}}', namespace: 'web' },
        },
      },
    },
  };
  return [
    ['waves.yaml', JSON.stringify({ repos: { [repoURL]: '.' } })],
    ['set.yaml', JSON.stringify(set)],
    ['web/Chart.yaml', 'apiVersion: v2\nname: web\nversion: 1.0.0\n'],
    ['web/templates/settings.yaml', 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n'],
  ];
}
