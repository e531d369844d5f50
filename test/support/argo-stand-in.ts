// A stand-in for Argo CD, which takes each Application through the states that the real controller shows.
// It shares no code with promotion, and asks waves only what the committed sets generate.

import { createHash } from 'node:crypto';
import { expand } from 'cdk8s-waves';

export const commitNamed = (text) => createHash('sha1').update(text).digest('hex');
export const timeText = (time) => new Date(time).toISOString().replace(/\.\d+Z/, 'Z');
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const sourcesOf = (spec) => spec.sources ?? [spec.source];

export class ArgoStandIn {
  apps = new Map();
  /** The commit of each branch, and the version of each range. */
  heads = {};
  /** Whether an Application becomes Degraded on what it has synced. */
  fails = (_app) => false;

  constructor(public root) {}

  /** What the set controller does: it creates, updates and deletes Applications, and syncs nothing. */
  pull(inventory?) {
    const sets = expand({ cwd: this.root, paths: ['dist'], inventory, render: false }).applicationSets;
    const failed = sets.find(({ applications }) => !applications);
    if (failed) throw new Error(failed.error ?? failed.unknown);
    const generated = sets.flatMap(({ name, applications }) =>
      applications.map((manifest) => ({ set: name, manifest })),
    );
    const before = this.apps;
    this.apps = new Map();
    for (const { set, manifest } of generated) {
      const { name } = manifest.metadata;
      this.apps.set(name, Object.assign(before.get(name) ?? { name, health: 'Missing' }, { set, manifest }));
    }
    return this;
  }

  #wanted({ manifest }) {
    const sources = sourcesOf(manifest.spec);
    const resolve = ({ chart, targetRevision = 'HEAD' }) =>
      this.heads[targetRevision] ??
      (chart || /^[0-9a-f]{40}$/.test(targetRevision) ? targetRevision : commitNamed(targetRevision));
    return { sources, revisions: sources.map(resolve) };
  }

  /** Takes one Application one state further. Until it has synced, it keeps the health of its old release. */
  tick(name) {
    const app = this.apps.get(name);
    const wanted = this.#wanted(app);
    const health = (status) => Object.assign(app, { health: status, changedAt: Date.now() });
    if (app.syncing) {
      Object.assign(app, { running: app.syncing, syncing: undefined, finishedAt: Date.now(), isStarting: true });
      health('Progressing');
    } else if (!same(app.compared, wanted)) app.compared = wanted;
    else if (!same(app.running, wanted)) app.syncing = wanted;
    else if (app.isStarting) {
      app.isStarting = false;
      health(this.fails(app) ? 'Degraded' : 'Healthy');
    }
  }

  /** Lets some Applications, or all, finish whatever they have to do. */
  settle(names = [...this.apps.keys()]) {
    for (const name of names) for (let count = 0; count < 6; count++) this.tick(name);
    return this;
  }

  isHealthyOnItsSource(name) {
    const app = this.apps.get(name);
    return app.health === 'Healthy' && !app.syncing && same(app.running, this.#wanted(app));
  }

  /** The revision that the spec of each Application has, by name. */
  revisions() {
    return Object.fromEntries(
      [...this.apps].map(([name, app]) => [name, sourcesOf(app.manifest.spec)[0].targetRevision]),
    );
  }

  /** The Applications as kubectl prints them. */
  items() {
    return [...this.apps.values()].map(
      ({ set, manifest, compared, running, syncing, health, changedAt, finishedAt }) => {
        const as = (state) =>
          manifest.spec.sources
            ? { sources: state?.sources, revisions: state?.revisions }
            : { source: state?.sources[0], revision: state?.revisions[0] };
        const { revision, revisions, ...comparedTo } = as(compared);
        const sync = compared ? (same(compared, running) ? 'Synced' : 'OutOfSync') : 'Unknown';
        const operationState = syncing
          ? { phase: 'Running', message: 'one or more tasks are running', syncResult: as(syncing) }
          : running && { phase: 'Succeeded', finishedAt: timeText(finishedAt), syncResult: as(running) };
        return structuredClone({
          ...manifest,
          metadata: { ...manifest.metadata, ownerReferences: [{ kind: 'ApplicationSet', name: set }] },
          operation: syncing && { sync: {} },
          status: {
            reconciledAt: timeText(Date.now()),
            health: { status: health, lastTransitionTime: changedAt && timeText(changedAt) },
            sync: { status: sync, revision, revisions, comparedTo },
            operationState,
          },
        });
      },
    );
  }
}

export const listOf = (items) => JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
