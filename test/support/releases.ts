// Projects with releases. Those in the YAML source need no app, so a command runs within the test's own process.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promote } from 'cdk8s-waves';
import { load } from 'js-yaml';
import { ArgoStandIn, listOf } from './argo-stand-in';
import { filesIn, folder, write } from './files';
import { program } from './synth';

export const CLUSTERS = ['dev-1', 'dev-2', 'qa-1', 'prod-1', 'prod-2', 'prod-3', 'prod-4'];

/** A cluster is a name such as `prod-1`, whose first word is its env, or a name and an env. */
export const inventoryOf = (clusters) =>
  JSON.stringify({
    clusters: clusters.map((cluster) => {
      const [name, env = name.split('-')[0]] = [cluster].flat();
      return { name, server: `https://${name}.example.com`, labels: { env, odd: String(name.at(-1) % 2 === 1) } };
    }),
  });

export const chartAt = (targetRevision, valuesObject?) => ({
  repoURL: 'https://charts.example.com',
  chart: 'web',
  targetRevision,
  helm: valuesObject && { valuesObject },
});

export const STEPS = { dev: {}, qa: { manual: true }, prod: { maxUpdate: 2 } };

/** A set of the YAML source. `steps` has the options of each step, by the env that it selects. */
export const setText = ({ name = 'web', source, steps = STEPS, labels = {}, spec = {}, application = {} }) =>
  JSON.stringify({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'ApplicationSet',
    metadata: { name, namespace: 'argocd' },
    spec: {
      goTemplate: true,
      generators: [{ clusters: { selector: { matchExpressions: [{ key: 'env', operator: 'Exists' }] } } }],
      releases: { file: 'releases.yaml' },
      strategy: {
        type: 'RollingSync',
        rollingSync: {
          steps: Object.entries(steps).map(([env, options]) => ({
            name: env,
            matchExpressions: [{ key: 'env', operator: 'In', values: [env] }],
            ...options,
          })),
        },
      },
      template: {
        metadata: { name: `${name}-{{ .name }}`, labels: { env: '{{ index .metadata.labels "env" }}', ...labels } },
        spec: {
          project: 'default',
          destination: { server: '{{ .server }}', namespace: name },
          syncPolicy: { automated: { prune: true } },
          [Array.isArray(source) ? 'sources' : 'source']: source,
          ...application,
        },
      },
      ...spec,
    },
  });

/** A project, and an Argo CD that follows its output. */
export class Project {
  argo: ArgoStandIn;
  /** An inventory with the clusters that really exist, where waves is told of others. */
  realInventory?: string;

  constructor(public root) {
    this.argo = new ArgoStandIn(root);
  }

  write(files) {
    write(this.root, files);
    return this;
  }

  /** Saves a status, and returns the options that give it to a command. */
  saved(items = this.argo.items()) {
    this.write({ 'status.txt': listOf(items) });
    return { cwd: this.root, status: 'status.txt', render: false };
  }

  /** Runs a command of the library, and lets Argo CD read the result. */
  run(command, options) {
    const result = command({ cwd: this.root, render: false, ...options });
    this.argo.pull(this.realInventory);
    return result;
  }

  promote(options = {}, items?) {
    return this.run(promote, { ...this.saved(items), ...options });
  }

  init(options = {}) {
    this.run(promote, { init: true, ...options });
    this.argo.settle();
    return this;
  }

  /** Promotes and syncs until nothing moves. Returns the sentence of each move. */
  finish(options = {}) {
    const messages = [];
    for (let round = 0; round < 40; round++) {
      this.argo.settle();
      const { moves } = this.promote(options);
      if (moves.length === 0) return messages;
      messages.push(...moves.map(({ message }) => message));
    }
    throw new Error('promote never stops');
  }

  /** The Applications that have this revision, without the name of their set. */
  on(revision) {
    return Object.entries(this.argo.revisions()).flatMap(([name, own]) =>
      own === revision ? name.replace(/^\w+-/, '') : [],
    );
  }

  record(key = 'ApplicationSet/argocd/web') {
    return load(readFileSync(join(this.root, 'releases.yaml'), 'utf8')).units[key];
  }

  /** What a command may write. */
  stored() {
    return Object.entries(filesIn(this.root)).filter(([path]) => /^(dist\/|releases\.yaml)/.test(path));
  }
}

export class SetProject extends Project {
  constructor(
    public set,
    clusters = CLUSTERS,
  ) {
    super(folder({ 'waves.yaml': 'source: src\ninventory: clusters.yaml\n', 'clusters.yaml': inventoryOf(clusters) }));
    this.edit({});
  }

  edit(changes) {
    this.set = { ...this.set, ...changes };
    return this.write({ 'src/web.yaml': setText(this.set) });
  }

  /** Edits the source and runs synth, by way of a promotion that has an empty status. */
  release(source) {
    this.edit({ source: typeof source === 'string' ? chartAt(source) : source });
    this.promote({}, []);
    return this;
  }
}

/** A set that runs 1.0.0 everywhere. */
export const runningSet = (steps = STEPS, clusters = CLUSTERS) =>
  new SetProject({ source: chartAt('1.0.0'), steps }, clusters).init();

export const APPROVE_QA = { names: ['web'], approve: ['qa'] };

/** The files of an app whose `body` can use `releases`, `strategy`, `apps` and `chart(version)`. */
export const appFiles = (body, steps = STEPS, clusters = CLUSTERS) => ({
  'clusters.yaml': inventoryOf(clusters),
  ...program(`new w.Inventory(app, 'clusters', { file: 'clusters.yaml' });
const releases = new w.Releases(app, 'releases'), apps = new k.Chart(app, 'apps');
const strategy = { steps: ${JSON.stringify(Object.entries(steps).map(([env, options]) => ({ name: env, select: { env }, ...options })))} };
const chart = (targetRevision, more) => ({ repoURL: 'https://charts.example.com', chart: 'web', targetRevision, ...more });
${body}`),
});

export const reasonsOf = ({ waits }) => waits.map(({ reason }) => reason);
