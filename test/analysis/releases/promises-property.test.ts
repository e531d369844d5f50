// Plays random events against promotion and a stand-in controller, and checks the promises of the strategy after each.

import { hold, promote, resume, rollback } from 'cdk8s-waves';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { checkProperty } from '../../support/properties';
import { chartAt, inventoryOf, SetProject } from '../../support/releases';

afterEach(() => vi.useRealTimers());

const ENVS = ['dev', 'qa', 'prod'];
const MINUTE = 60_000;
const RUNS = Number(process.env.WAVES_PROPERTY_RUNS ?? 12);

const step = fc
  .record({
    maxUpdate: fc.constantFrom(undefined, undefined, 1, 2, 3, '50%'),
    manual: fc.constantFrom(undefined, undefined, true),
    tolerate: fc.constantFrom(undefined, undefined, 1),
    soak: fc.constantFrom(undefined, undefined, '5m'),
  })
  .map((options) => (options.maxUpdate === 1 ? { ...options, tolerate: undefined } : options));

const WEIGHTS = {
  promote: 16,
  sync: 8,
  settle: 10,
  release: 4,
  approve: 5,
  stale: 2,
  partial: 2,
  degrade: 1,
  hold: 1,
  freeze: 1,
  resume: 1,
  join: 1,
  relabel: 1,
  rollback: 1,
};
const event = fc.record({
  type: fc.constantFrom(...Object.entries(WEIGHTS).flatMap(([type, weight]) => Array(weight).fill(type))),
  picks: fc.infiniteStream(fc.noBias(fc.nat(999))),
});
const scenario = fc.record({
  steps: fc.tuple(step, step, step),
  sizes: fc.tuple(fc.integer({ min: 1, max: 2 }), fc.integer({ min: 0, max: 2 }), fc.integer({ min: 3, max: 6 })),
  followsRange: fc.boolean(),
  events: fc.array(event, { minLength: 45, maxLength: 45 }),
});

/** What the test itself knows about one cluster. */
const clusterNamed = (name, stepIndex, version, isListed = true) => ({
  name,
  step: stepIndex,
  isListed,
  isHeld: false,
  /** It was promoted, and has not been healthy since. */
  isInFlight: false,
  /** When it first became healthy on each version. */
  healthyAt: new Map(),
  /** It joined, changed step or was held while these versions and the older ones were on their way. */
  excusedUpTo: version,
});

class World {
  version = 0;
  failing = new Map();
  rolledBack = new Set();
  /** For each step, the newest version at each approval that no release has used yet. */
  approvals = ENVS.map(() => []);
  admitted = ENVS.map(() => new Set([0]));
  snapshots = [];
  promotions = 0;

  constructor({ steps, sizes, followsRange }) {
    this.steps = steps.map((options, index) => (index === 2 ? { ...options, soak: undefined } : options));
    this.followsSource = steps[0].maxUpdate === undefined && !steps[0].manual;
    this.followsRange = followsRange && this.followsSource;
    this.clusters = sizes.flatMap((size, index) =>
      Array.from({ length: size }, (_, n) => clusterNamed(`${ENVS[index]}-${n + 1}`, index, -1)),
    );
    const byEnv = Object.fromEntries(ENVS.map((env, index) => [env, this.steps[index]]));
    this.project = new SetProject({ source: chartAt(this.followsRange ? '1.x' : '1.0.0'), steps: byEnv });
    this.argo = this.project.argo;
    this.argo.heads['1.x'] = '1.0.0';
    this.argo.fails = ({ name, running }) => this.failing.get(versionIn(running))?.(name) ?? false;
    this.project.realInventory = 'real.txt';
    this.writeClusters();
    this.project.init({ revision: '1.0.0' });
  }

  writeClusters() {
    const text = (clusters) => inventoryOf(clusters.map(({ name, step: index }) => [name, ENVS[index]]));
    this.project.write({
      'real.txt': text(this.clusters),
      'clusters.yaml': text(this.clusters.filter(({ isListed }) => isListed)),
    });
  }

  given({ name }) {
    const { source } = this.argo.apps.get(`web-${name}`).manifest.spec;
    return versionIn({
      sources: [source],
      revisions: [this.argo.heads[source.targetRevision] ?? source.targetRevision],
    });
  }

  sync(cluster, ticks) {
    const name = `web-${cluster.name}`;
    for (let count = 0; count < ticks; count++) this.argo.tick(name);
    if (!this.argo.isHealthyOnItsSource(name)) return;
    cluster.isInFlight = false;
    if (!cluster.healthyAt.has(this.given(cluster))) cluster.healthyAt.set(this.given(cluster), Date.now());
  }

  checkOrder(cluster, version) {
    for (const [index, { tolerate = 0, soak }] of this.steps.slice(0, cluster.step).entries()) {
      const members = this.clusters.filter(
        (other) => other.step === index && !other.isHeld && other.excusedUpTo < version,
      );
      const isDone = (other) => other.healthyAt.get(version) <= Date.now() - (soak ? 5 * MINUTE : 0);
      const unfinished = members.filter((other) => !isDone(other)).map(({ name }) => name);
      expect(unfinished.slice(tolerate), `${cluster.name} got ${version} too early`).toEqual([]);
    }
  }

  /** One approval lets one release through, and only one that existed when it was given. */
  checkGates(cluster, version) {
    for (const [index, { manual }] of this.steps.slice(0, cluster.step + 1).entries()) {
      if (!manual || this.admitted[index].has(version)) continue;
      const approval = this.approvals[index].findIndex((newest) => newest >= version);
      expect(approval, `${cluster.name} got ${version} past the gate of ${ENVS[index]}`).not.toBe(-1);
      this.approvals[index].splice(approval, 1);
      this.admitted[index].add(version);
    }
  }

  /** A target that was unhealthy before it moved takes no new slot, so it counts only against its own release. */
  checkLimit(cluster, wasHealthy) {
    const members = this.clusters.filter((other) => other.step === cluster.step);
    const { maxUpdate = members.length } = this.steps[cluster.step];
    const limit = maxUpdate === '50%' ? Math.max(1, Math.floor(members.length / 2)) : maxUpdate;
    const inFlight = members.filter(({ isInFlight, isHeld }) => isInFlight && !isHeld);
    const counted = inFlight.filter((other) => wasHealthy || this.given(other) === this.given(cluster));
    expect(counted.length).toBeLessThanOrEqual(limit);
  }

  /** Runs a command, and returns the clusters to which it gave another version. */
  changedBy(command, options) {
    const before = new Map(this.clusters.map((cluster) => [cluster, this.given(cluster)]));
    this.project.run(command, options);
    const changed = this.clusters.filter((cluster) => this.given(cluster) !== before.get(cluster));
    expect(changed.filter(({ isHeld }) => isHeld)).toEqual([]);
    return changed
      .filter((cluster) => cluster.step > 0 || !this.followsSource)
      .map((cluster) => ({ cluster, from: before.get(cluster) }));
  }

  promote(items = this.argo.items(), options = {}) {
    const healthy = this.clusters.filter(({ name }) => this.argo.isHealthyOnItsSource(`web-${name}`));
    const moved = this.changedBy(promote, { ...this.project.saved(items), ...options }).map(({ cluster }) => cluster);
    for (const cluster of moved) {
      const version = this.given(cluster);
      expect(this.rolledBack).not.toContain(version);
      this.checkOrder(cluster, version);
      this.checkGates(cluster, version);
      cluster.isInFlight = true;
      this.promotions++;
    }
    for (const cluster of moved) this.checkLimit(cluster, healthy.includes(cluster));
    return moved.length;
  }

  approve(index) {
    if (!this.steps[index].manual) return 0;
    this.approvals[index].push(this.version);
    return this.promote(undefined, { names: ['web'], approve: [ENVS[index]] });
  }

  /** Every other release changes only the values. */
  release(failsOn?) {
    this.failing.set(++this.version, failsOn);
    if (this.followsRange) this.argo.heads['1.x'] = `1.${this.version}.0`;
    else
      this.project.edit({ source: chartAt(`1.${this.version - (this.version % 2)}.0`, { extra: this.version % 2 }) });
    this.promote();
  }

  /** A command that refuses must leave everything as it was. */
  attempt(command, options) {
    const stored = this.project.stored();
    try {
      return this.changedBy(command, { ...this.project.saved(), ...options });
    } catch (error) {
      if (error.name !== 'InputError') throw error;
      expect(this.project.stored()).toEqual(stored);
      return undefined;
    }
  }

  resume() {
    for (const cluster of this.clusters.filter(({ isHeld }) => isHeld))
      Object.assign(cluster, { isHeld: false, excusedUpTo: this.version });
    this.changedBy(resume, { ...this.project.saved(), names: ['web'] });
  }

  play({ type, picks }) {
    const random = (below) => picks.next().value % below;
    const cluster = this.clusters[random(this.clusters.length)];
    const name = `web-${cluster.name}`;
    vi.advanceTimersByTime(random(4) * MINUTE);
    this.snapshots.push(this.argo.items());
    const actions = {
      promote: () => this.promote(),
      stale: () => this.promote(this.snapshots[random(this.snapshots.length)]),
      partial: () =>
        this.promote(this.argo.items().filter(({ metadata }) => metadata.name !== name || !cluster.isListed)),
      approve: () => this.approve(random(3)),
      sync: () => this.clusters.map((one) => this.sync(one, random(4))),
      settle: () => this.clusters.map((one) => this.sync(one, random(8) === 0 ? 0 : 6)),
      release: () =>
        this.release(
          [undefined, undefined, (one) => one === name, (one) => one.includes(ENVS[cluster.step])][random(4)],
        ),
      degrade: () => Object.assign(this.argo.apps.get(name), { health: 'Degraded', isStarting: true }),
      hold: () => {
        const changed = this.attempt(hold, { names: ['web'], clusters: cluster.name, reason: 'a test' });
        expect(changed ?? []).toEqual([]);
        cluster.isHeld ||= changed !== undefined;
      },
      freeze: () => {
        const clusters = `env=${ENVS[cluster.step]}`;
        if (!this.attempt(hold, { names: ['web'], clusters, reason: 'a test' })) return;
        for (const one of this.clusters.filter((other) => other.step === cluster.step)) one.isHeld = true;
      },
      resume: () => this.resume(),
      join: () => {
        // An older status cannot show a cluster that the inventory lacks, so those are dropped.
        const isListed = random(2) === 0;
        if (!isListed) this.snapshots = [];
        this.clusters.push(clusterNamed(`new-${this.clusters.length}`, random(3), this.version, isListed));
        this.moveClusters(this.clusters.at(-1));
      },
      relabel: () => {
        const isLastOfFirstStep = cluster.step === 0 && this.clusters.filter((one) => one.step === 0).length === 1;
        if (!cluster.isListed || isLastOfFirstStep) return;
        this.moveClusters(Object.assign(cluster, { step: random(3), excusedUpTo: this.version, isInFlight: false }));
      },
      rollback: () => {
        const changed = this.attempt(rollback, { name: 'web', step: [undefined, 'prod'][random(2)] }) ?? [];
        for (const { cluster: one, from } of changed) {
          expect(this.given(one)).toBeLessThan(from);
          one.isInFlight = false;
        }
        if (changed.length > 0) this.rolledBack.add(Math.max(...changed.map(({ from }) => from)));
      },
    };
    actions[type]();
  }

  /** A cluster that comes to a step gets only what the gates of that step have let through. */
  moveClusters(cluster) {
    this.writeClusters();
    this.argo.pull('real.txt');
    if (!cluster.isHeld && (cluster.step > 0 || !this.followsSource)) this.checkGates(cluster, this.given(cluster));
  }

  /** Whatever has happened, a good release then gets everywhere. */
  finish() {
    this.resume();
    this.release();
    for (let round = 0; round < 40 && this.clusters.some((cluster) => this.given(cluster) !== this.version); round++) {
      for (const cluster of this.clusters) this.sync(cluster, 6);
      vi.advanceTimersByTime(6 * MINUTE);
      if (this.promote() === 0) for (const index of ENVS.keys()) this.approve(index);
    }
    expect(this.clusters.filter((cluster) => this.given(cluster) !== this.version)).toEqual([]);
  }
}

function versionIn({ sources, revisions }) {
  return Number(revisions[0].split('.')[1]) + (sources[0].helm?.valuesObject.extra ?? 0);
}

test('order, limit and gate hold through random releases, failures, stale status, holds, new clusters and rollbacks', () => {
  let promotions = 0;
  checkProperty(
    fc.noShrink(scenario),
    ({ events, ...setup }) => {
      vi.useFakeTimers({ toFake: ['Date'], now: Date.parse('2027-01-05T09:00:00Z') });
      const world = new World(setup);
      world.release();
      for (const one of events) world.play(one);
      promotions += world.promotions;
      world.finish();
    },
    RUNS,
  );
  expect(promotions).toBeGreaterThan(3 * RUNS);
}, 3_000_000);
