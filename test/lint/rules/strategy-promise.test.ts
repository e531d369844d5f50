import { ApiObject, Chart, JsonPatch } from 'cdk8s';
import { Application, ApplicationSet, AppOfApps, FleetBundle, FleetRepo, Inventory } from 'cdk8s-waves';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { json } from '../../support/cli';
import { clusters, helm, source } from '../../support/manifests';
import { failure, synth } from '../../support/synth';

const step = (name, rest = {}) => ({ name, select: { env: name }, ...rest });

describe('synth fails when the output breaks a promise of the strategy', () => {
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
  const argo = '/spec/strategy/rollingSync/steps';
  const fleet = '/rolloutStrategy/partitions';

  // Each patch keeps every other promise, and no other rule reports it, so each case tests one check.
  const ungated = steps.map(({ manual, ...rest }) => rest);
  const plainSet = (app) => new ApplicationSet(new Chart(app, 'apps'), 'web', { source, strategy: { steps: ungated } });
  const gatedBundle = (app) => new FleetBundle(new FleetRepo(app, 'edge'), 'web', { helm, strategy: { steps } });
  const withUnmatchedCluster = { dev: 2, qa: 1, prod: 3, lab: 1 };
  const labPartition = { name: 'rest', maxUnavailable: 1, clusterSelector: { matchLabels: { env: 'lab' } } };

  test.each([
    ['skips a gate', set, [JsonPatch.remove(`${argo}/1/maxUpdate`)]],
    ['exceeds a limit', set, [JsonPatch.replace(`${argo}/2/maxUpdate`, 2)]],
    ['breaks the order', plainSet, [JsonPatch.move(`${argo}/2`, `${argo}/0`)]],
    [
      'has targets that its strategy does not cover',
      set,
      [JsonPatch.remove(`${argo}/2/matchExpressions`)],
      withUnmatchedCluster,
    ],
    ['cannot finish', set, [JsonPatch.replace(`${argo}/2/maxUpdate`, 0)]],
    ['skips a gate', gatedBundle, [JsonPatch.remove('/rolloutStrategy')]],
    ['exceeds a limit', bundle, [JsonPatch.remove(`${fleet}/4/maxUnavailable`)]],
    ['breaks the order', bundle, [JsonPatch.remove(`${fleet}/1`), JsonPatch.add(`${fleet}/0/maxUnavailable`, 1)]],
    // A limit of one over the whole bundle keeps an update in order. It does not hold on a first install.
    ['breaks the order', bundle, [JsonPatch.remove(`${fleet}/1`), JsonPatch.add('/rolloutStrategy/maxUnavailable', 1)]],
    [
      'has targets that its strategy does not cover',
      bundle,
      [JsonPatch.add(`${fleet}/-`, labPartition)],
      withUnmatchedCluster,
    ],
    ['cannot finish', bundle, [JsonPatch.remove(`${fleet}/4`)]],
  ])('after a patch the unit %s, case %#', (breach, make, patches, sizes) =>
    expect(patched(make, patches, sizes)).toMatch(new RegExp(`error: \\w+ web ${breach}`)),
  );

  test('an empty gate on Argo CD would be skipped', () =>
    expect(patched(set, [], { dev: 1, prod: 1 })).toContain('which is empty and so is skipped'));

  test('a sync wave that is set by hand contradicts a dependency', () => {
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

// These checks are independent of synth's own check of the promises, which also runs here.
test('both engines keep order, limit, coverage and gates, for random strategies and inventories', () => {
  const envs = ['a', 'b', 'c', 'd'];
  const stepOptions = fc.record({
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
    .tuple(fc.array(fc.tuple(select, stepOptions), { minLength: 1, maxLength: 3 }), stepOptions)
    .map(([first, last]) =>
      [...first, [{}, last]].map(([where, how], index) => ({ name: `s${index}`, ...where, ...how })),
    );
  const inventories = fc.array(
    fc.record({ env: fc.constantFrom(...envs), canary: fc.constantFrom('yes', 'no', 'no') }),
    { minLength: 8, maxLength: 24 },
  );
  const matches = (wanted, value) => (wanted.not ? !wanted.not.includes(value) : [wanted].flat().includes(value));
  let checked = 0;
  const samples = fc.sample(fc.tuple(inventories), { seed: 4, numRuns: 3 });
  for (const [sample, [labels]] of samples.entries()) {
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
    const accepted = fc.sample(strategies, { seed: sample, numRuns: 60 }).filter((steps) => {
      try {
        return synth(define([steps]));
      } catch (error) {
        // Lowering may reject a strategy. Its output never breaks a promise, except for a gate with no targets.
        expect(error.message.replace(/.*which is empty and so is skipped.*/g, '')).not.toMatch(
          /error: .*\[(?!strategy\/(invalid|unsupported))/,
        );
        return false;
      }
    });
    const { root } = synth(define(accepted));
    for (const flags of [[], ['--first-install'], ['--fail', '*c[25]'], ['--offline', '*c1', '--fail', '*c7']]) {
      for (const { kind, name, rounds, failed, offline } of json(root, 'simulate', ...flags).rollouts) {
        const steps = accepted[Number(name.slice(1))];
        const stepIndexOf = ({ name: cluster, labels: own }) =>
          steps.findIndex(
            ({ select = {}, clusters: names }) =>
              (names?.includes(cluster) ?? true) &&
              Object.entries(select).every(([key, wanted]) => matches(wanted, own[key])),
          );
        const stepOfTarget = new Map(
          inventory.map((cluster) => [
            kind === 'FleetBundle' ? cluster.name : `${name}.${cluster.name}`,
            stepIndexOf(cluster),
          ]),
        );
        const members = (index) => [...stepOfTarget.keys()].filter((target) => stepOfTarget.get(target) === index);
        const firstManual = steps.findIndex(({ manual }) => manual);
        const gate = firstManual === -1 ? Number.POSITIVE_INFINITY : firstManual;
        const healthy = new Set();
        const stuck = [];
        for (const round of rounds) {
          for (const target of round) {
            const index = stepOfTarget.get(target);
            expect(index).toBeLessThan(gate);
            for (const [other, place] of stepOfTarget) if (place < index) expect(healthy.has(other)).toBe(true);
            const { maxUpdate = '100%' } = steps[index];
            const limit =
              typeof maxUpdate === 'number'
                ? maxUpdate
                : Math.max(1, Math.floor((members(index).length * Number.parseInt(maxUpdate, 10)) / 100));
            if (kind !== 'FleetBundle' || flags[0] !== '--first-install')
              expect(round.length + stuck.length).toBeLessThanOrEqual(limit);
          }
          for (const target of round) {
            if (failed.includes(target) || offline.includes(target)) stuck.push(target);
            else healthy.add(target);
          }
        }
        if (stuck.length === 0)
          expect(healthy.size).toBe([...stepOfTarget.values()].filter((index) => index < gate).length);
        checked++;
      }
    }
  }
  expect(checked).toBeGreaterThan(300);
});
