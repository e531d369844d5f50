// Random repositories in which things wait for each other. Each has a function that writes it, and returns its folder.

import { Application, AppOfApps, FleetBundle, FleetRepo } from 'cdk8s-waves';
import fc from 'fast-check';
import { folder } from './files';
import { helm, source } from './manifests';
import { bundle, child, joined, rollingSet, rollout, root, settings } from './order';
import { partition } from './report';
import { synthWithInventory } from './staged-rollouts';

const ENVS = ['dev', 'qa', 'prod'];
const list = (item, minLength, maxLength) => fc.array(item, { minLength, maxLength });
const wave = fc.nat(2);
const setLimits = fc.record(Object.fromEntries(ENVS.map((env) => [env, fc.constantFrom(0, 1, '100%')])));

/** An Application, a set or, while `depth` lasts, a root. */
const member = (depth) =>
  fc.oneof({ weight: 3, arbitrary: fc.record({ wave }) }, fc.record({ wave, limits: setLimits }), {
    weight: depth,
    arbitrary: depth > 0 ? fc.record({ wave, members: list(member(depth - 1), 1, 3) }) : fc.record({ wave }),
  });

function filesOfRoot(name, members) {
  const files = {};
  const documents = members.map(({ wave, limits, members: inner }, index) => {
    const own = `${name}-${index}`;
    if (inner) Object.assign(files, filesOfRoot(own, inner));
    if (inner) return root(own, wave);
    return limits ? rollingSet(own, limits, wave) : child(own, wave);
  });
  return { ...files, [`${name}/all.yaml`]: joined(...documents) };
}

const bundles = list(
  fc.record({
    partitions: fc.option(list(fc.record({ limit: fc.constantFrom(1, '100%'), hasBarrier: fc.boolean() }), 3, 3)),
    // A bundle may depend on a later one too, which can make a cycle.
    dependsOn: fc.subarray([0, 1, 2], { maxLength: 2 }),
    acceptedStates: fc.constantFrom(undefined, undefined, ['Ready', 'NotReady']),
  }),
  3,
  4,
);

function filesOfBundle({ partitions, dependsOn, acceptedStates }, index) {
  return bundle(`bundle-${index}`, {
    dependsOn: dependsOn
      .filter((other) => other < index || other === index + 2)
      .map((other) => ({ name: `bundle-${other}`, acceptedStates })),
    partitions: partitions?.flatMap(({ limit, hasBarrier }, step) => [
      partition(ENVS[step], limit),
      ...(hasBarrier ? [{ ...partition(ENVS[step], 0), name: `${ENVS[step]}-done` }] : []),
    ]),
  });
}

export const handWritten = fc.record({
  installed: fc.record({
    applicationHealthCheck: fc.constantFrom(true, true, false),
    progressiveSyncs: fc.constantFrom(true, true, false),
  }),
  members: list(member(2), 2, 5),
  bundles,
  pauses: list(fc.boolean(), 1, 3),
});

export function writeHandWritten({ installed, members, bundles, pauses }) {
  const steps = pauses.flatMap((pauses, index) => [
    { setWeight: 20 * (index + 1) },
    ...(pauses ? [{ pause: {} }] : []),
  ]);
  return folder({
    ...settings(installed),
    'top.yaml': root('top'),
    ...filesOfRoot('top', members),
    ...Object.assign({}, ...bundles.map(filesOfBundle)),
    'canary.yaml': rollout('canary', { canary: { steps } }),
  });
}

const dependencies = fc.subarray([0, 1, 2, 3], { maxLength: 2 });

/** Declared dependencies, a wait for an Application from elsewhere, and Fleet's gates. */
export const compiled = fc.record({
  isOutsideHere: fc.boolean(),
  children: list(fc.record({ dependsOn: dependencies, waitsOutside: fc.boolean() }), 3, 5),
  bundles: list(fc.record({ dependsOn: dependencies, gates: fc.subarray(ENVS) }), 2, 3),
});

export const writeCompiled = ({ isOutsideHere, children, bundles }) =>
  synthWithInventory((app) => {
    const parent = new AppOfApps(app, 'top');
    if (isOutsideHere) {
      const other = new AppOfApps(app, 'other');
      for (const name of ['beside', 'outside']) new Application(other, name, { source });
    }
    const applications = [];
    for (const { dependsOn, waitsOutside } of children) {
      const awaited = [
        ...dependsOn.flatMap((other) => applications[other] ?? []),
        ...(waitsOutside ? [Application.fromName('outside')] : []),
      ];
      applications.push(new Application(parent, `app-${applications.length}`, { source, dependsOn: awaited }));
    }
    const repo = new FleetRepo(app, 'edge');
    const made = [];
    for (const { dependsOn, gates } of bundles) {
      const steps = ENVS.map((env) => ({ name: env, select: { env }, manual: gates.includes(env) }));
      const awaited = dependsOn.flatMap((other) => made[other] ?? []);
      made.push(new FleetBundle(repo, `bundle-${made.length}`, { helm, strategy: { steps }, dependsOn: awaited }));
    }
  });
