import { ApiObject, Chart, JsonPatch } from 'cdk8s';
import { Application, ApplicationSet, AppOfApps, FleetBundle, FleetRepo, Inventory } from 'cdk8s-waves';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { json } from '../../support/cli';
import { clusters, helm, source } from '../../support/manifests';
import { failure, synth } from '../../support/synth';

const step = (name, rest = {}) => ({ name, select: { env: name }, ...rest });

describe('synth fails when a patch breaks a promise', () => {
  const steps = [step('dev'), step('qa', { manual: true }), step('prod', { maxUpdate: 1 })];
  const patched = (make, patch, sizes = { dev: 2, qa: 1, prod: 3 }) =>
    failure((app) => {
      new Inventory(app, 'i', { clusters: clusters(sizes) });
      ApiObject.of(make(app)).addJsonPatch(...patch);
    });
  const set = (app) => new ApplicationSet(new Chart(app, 'apps'), 'web', { source, strategy: { steps } });
  const bundle = (app) =>
    new FleetBundle(new FleetRepo(app, 'edge'), 'web', {
      helm,
      strategy: { steps: steps.map(({ manual, ...rest }) => rest) },
    });
  const [argo, fleet] = ['/spec/strategy/rollingSync/steps', '/rolloutStrategy/partitions'];

  // Each patch keeps every other promise, and no other rule refuses it, so each case fails without its own proof.
  const ungated = steps.map(({ manual, ...rest }) => rest);
  const plainSet = (app) => new ApplicationSet(new Chart(app, 'apps'), 'web', { source, strategy: { steps: ungated } });
  const gatedBundle = (app) => new FleetBundle(new FleetRepo(app, 'edge'), 'web', { helm, strategy: { steps } });
  const withStray = { dev: 2, qa: 1, prod: 3, lab: 1 };
  const takeTheRest = { name: 'rest', maxUnavailable: 1, clusterSelector: { matchLabels: { env: 'lab' } } };

  test.each([
    ['of a gate', set, [JsonPatch.remove(`${argo}/1/maxUpdate`)]],
    ['of limit', set, [JsonPatch.replace(`${argo}/2/maxUpdate`, 2)]],
    ['of order', plainSet, [JsonPatch.move(`${argo}/2`, `${argo}/0`)]],
    ['of coverage', set, [JsonPatch.remove(`${argo}/2/matchExpressions`)], withStray],
    ['to finish', set, [JsonPatch.replace(`${argo}/2/maxUpdate`, 0)]],
    ['of a gate', gatedBundle, [JsonPatch.remove('/rolloutStrategy')]],
    ['of limit', bundle, [JsonPatch.remove(`${fleet}/4/maxUnavailable`)]],
    ['of order', bundle, [JsonPatch.remove(`${fleet}/1`), JsonPatch.add(`${fleet}/0/maxUnavailable`, 1)]],
    // A limit of one over the whole bundle keeps an update in order. It does not hold on a first install.
    ['of order', bundle, [JsonPatch.remove(`${fleet}/1`), JsonPatch.add('/rolloutStrategy/maxUnavailable', 1)]],
    ['of coverage', bundle, [JsonPatch.add(`${fleet}/-`, takeTheRest)], withStray],
    ['to finish', bundle, [JsonPatch.remove(`${fleet}/4`)]],
  ])('%s, %#', (promise, make, patches, sizes) =>
    expect(patched(make, patches, sizes)).toMatch(new RegExp(`error: \\w+ web breaks its promise ${promise}`)),
  );

  test('an empty gate on Argo CD would be skipped', () =>
    expect(patched(set, [], { dev: 1, prod: 1 })).toContain('which is empty and so is skipped'));

  test('a wave set by hand must keep the edges', () => {
    const report = failure((app) => {
      const root = new AppOfApps(app, 'root');
      new Application(root, 'api', {
        source,
        annotations: { 'argocd.argoproj.io/sync-wave': '0' },
        dependsOn: [new Application(root, 'db', { source })],
      });
    });
    expect(report).toContain('api is in wave 0, but depends on db');
  });
});

// The checks here are written apart from synth's own proof, which also runs, and finishes targets one at a time.
test('both engines keep order, limit, coverage and gates, for random strategies and inventories', () => {
  const envs = ['a', 'b', 'c', 'd'];
  const pace = fc.record({
    maxUpdate: fc.constantFrom(undefined, 1, 2, 3, '10%', '34%', '50%', '100%'),
    manual: fc.constantFrom(false, false, false, false, true),
  });
  const select = fc.oneof(
    fc.subarray(envs, { minLength: 1, maxLength: 2 }).map((env) => ({ select: { env } })),
    fc.constantFrom(...envs).map((env) => ({ select: { env, canary: 'yes' } })),
    fc.constantFrom(
      { select: { canary: 'yes' } },
      { select: { env: { not: ['a', 'b'] } } },
      { clusters: ['c1', 'c2', 'c3'] },
    ),
  );
  const strategies = fc
    .tuple(fc.array(fc.tuple(select, pace), { minLength: 1, maxLength: 3 }), pace)
    .map(([first, last]) =>
      [...first, [{}, last]].map(([where, how], index) => ({ name: `s${index}`, ...where, ...how })),
    );
  const inventories = fc.array(
    fc.record({ env: fc.constantFrom(...envs), canary: fc.constantFrom('yes', 'no', 'no') }),
    { minLength: 8, maxLength: 24 },
  );
  const holds = (wanted, value) => (wanted.not ? !wanted.not.includes(value) : [wanted].flat().includes(value));
  let checked = 0;
  for (const [sample, labels] of fc
    .sample(fc.tuple(inventories), { seed: 4, numRuns: 3 })
    .map(([item], index) => [index, item])) {
    const inventory = labels.map((own, index) => ({ name: `c${index}`, labels: own }));
    const define = (all) => (app) => {
      new Inventory(app, 'i', { clusters: inventory });
      const [chart, repo] = [new Chart(app, 'apps'), new FleetRepo(app, 'edge')];
      for (const [index, steps] of all.entries()) {
        new ApplicationSet(chart, `r${index}`, {
          source,
          strategy: { steps },
          template: { metadata: { name: `r${index}.{{.name}}` } },
        });
        new FleetBundle(repo, `r${index}`, { helm, strategy: { steps } });
      }
    };
    const sound = fc.sample(strategies, { seed: sample, numRuns: 60 }).filter((steps) => {
      try {
        return synth(define([steps]));
      } catch (error) {
        // Lowering may refuse a strategy, but what it emits never breaks a promise, short of a gate with nobody in it.
        expect(error.message.replace(/.*which is empty and so is skipped.*/g, '')).not.toMatch(
          /error: .*\[(?!strategy\/(invalid|unsupported))/,
        );
        return false;
      }
    });
    const { root } = synth(define(sound));
    for (const flags of [[], ['--first-install'], ['--fail', '*c[25]'], ['--offline', '*c1', '--fail', '*c7']]) {
      for (const { kind, name, rounds, failed, offline } of json(root, 'simulate', ...flags).rollouts) {
        const steps = sound[Number(name.slice(1))];
        const home = ({ name: cluster, labels: own }) =>
          steps.findIndex(
            ({ select = {}, clusters: names }) =>
              (names?.includes(cluster) ?? true) &&
              Object.entries(select).every(([key, wanted]) => holds(wanted, own[key])),
          );
        const homes = new Map(
          inventory.map((cluster) => [
            kind === 'FleetBundle' ? cluster.name : `${name}.${cluster.name}`,
            home(cluster),
          ]),
        );
        const members = (index) => [...homes.keys()].filter((target) => homes.get(target) === index);
        const gate = steps.findIndex(({ manual }) => manual) >>> 0;
        const [healthy, stuck] = [new Set(), []];
        for (const round of rounds) {
          for (const target of round) {
            const index = homes.get(target);
            expect(index).toBeLessThan(gate);
            for (const [other, place] of homes) if (place < index) expect(healthy.has(other)).toBe(true);
            const { maxUpdate = '100%' } = steps[index];
            const limit =
              typeof maxUpdate === 'number'
                ? maxUpdate
                : Math.max(1, Math.floor((members(index).length * Number.parseInt(maxUpdate, 10)) / 100));
            if (kind !== 'FleetBundle' || flags[0] !== '--first-install')
              expect(round.length + stuck.length).toBeLessThanOrEqual(limit);
          }
          for (const target of round)
            [...failed, ...offline].includes(target) ? stuck.push(target) : healthy.add(target);
        }
        if (stuck.length === 0) expect(healthy.size).toBe([...homes.values()].filter((index) => index < gate).length);
        checked++;
      }
    }
  }
  expect(checked).toBeGreaterThan(300);
});
