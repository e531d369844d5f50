import { formatCount, formatList, quote } from '../../base/text';
import { type Controller, FAILED, HEALTHY, type Hold, type Run, STARTED, WAITING } from '../../model/run';

/** Fleet's reconciler for one bundle, and the agent's check of `dependsOn` on each cluster. */
export function fleetController<At>(run: Run<At>): Controller<At> {
  const { rollout, members, states, firstInstall } = run;
  const { steps, maxUnavailable = 0, maxUnavailablePartitions = 0, maxNew = 1 } = rollout;
  const limits = steps.map((step) => step.limit ?? 0);
  const homes = run.names.map((): number[] => []);
  for (const [partition, targets] of members.entries()) for (const target of targets) homes[target].push(partition);
  /** Started and not ready. */
  const unavailable = members.map(() => 0);
  let unavailableInAll = 0;
  /** Not ready on the new version, whether started or not. */
  const behind = members.map((targets) => targets.length);
  const cursors = members.map(() => 0);
  /** The last partition that has been given the new version. */
  let staged = -1;
  /** The partition at which the last pass stopped. */
  let stop = -1;
  const frozen = rollout.paused || (firstInstall && maxNew <= 0);

  const reconcile = (): void => {
    // All counts are taken up front, so a start in one partition does not yet count in another that overlaps it.
    const counts = [...unavailable];
    let lost = 0;
    stop = -1;
    for (let partition = 0; partition < members.length && stop < 0; partition++) {
      staged = Math.max(staged, partition);
      // A new deployment is unavailable from the start, so no limit holds it.
      const hasRoom = (): boolean =>
        firstInstall || (unavailableInAll < maxUnavailable && counts[partition] < limits[partition]);
      for (; !frozen && cursors[partition] < members[partition].length && hasRoom(); cursors[partition]++) {
        const target = members[partition][cursors[partition]];
        if (!run.isStartable(target)) continue;
        run.start(target);
        counts[partition]++;
      }
      if (behind[partition] > limits[partition] && ++lost > maxUnavailablePartitions) stop = partition;
    }
  };

  const changed = (target: number): void => {
    const change = states[target] === STARTED ? 1 : -1;
    unavailableInAll += change;
    for (const partition of homes[target]) {
      unavailable[partition] += change;
      if (states[target] === HEALTHY) behind[partition]--;
    }
  };

  const stateOf = (target: number): string | undefined => {
    if (states[target] !== WAITING)
      return states[target] === HEALTHY ? 'Ready' : states[target] === FAILED ? 'NotReady' : 'WaitApplied';
    // A cluster whose partition has not been reached is Ready on its old version.
    return homes[target].some((partition) => partition <= staged) ? 'OutOfSync' : firstInstall ? undefined : 'Ready';
  };

  const obstacle = (target: number, others: ReadonlyMap<string, Run<At>>): Hold<At> | undefined => {
    for (const { text, rollouts, acceptedStates, yieldsNoBundle, at } of rollout.dependsOn ?? []) {
      if (yieldsNoBundle) return { message: `it depends on ${text}, which yields no bundle`, setting: 'dependsOn', at };
      const known = rollouts.flatMap((id) => others.get(id) ?? []);
      // A bundle that Fleet refuses has no run. On an update its old version is still Ready.
      if (firstInstall && rollouts.length > 0 && known.length === 0)
        return { message: `it depends on ${text}, which Fleet cannot deploy`, setting: 'dependsOn', at };
      const present = known.flatMap((other) => {
        const index = other.indexes.get(run.names[target]);
        const state = index === undefined ? undefined : other.controller.stateOf?.(index);
        return state ? [{ name: other.rollout.name, state }] : [];
      });
      const refused = present.find(({ state }) => !acceptedStates.includes(state));
      if (refused)
        return { message: `it depends on ${refused.name}, which is ${refused.state} there`, setting: 'dependsOn', at };
      if (known.length > 0 && present.length === 0)
        return { message: `it depends on ${text}, which is not deployed there`, setting: 'dependsOn', at };
    }
    return undefined;
  };

  const slots = (): Hold<At> | undefined => {
    const full = members.findIndex(
      (targets, partition) => partition <= staged && targets.some((target) => run.isStartable(target)),
    );
    if (full < 0) return undefined;
    const { name, arithmetic, at } = steps[full];
    const holders = (targets: readonly number[]): string => {
      const names = run.namesOf(targets, STARTED, FAILED);
      return names.length > 0 ? `held by ${formatList(names)}` : 'so no healthy cluster can ever start';
    };
    return unavailableInAll >= maxUnavailable
      ? {
          message: `the bundle has ${formatCount(maxUnavailable, 'slot')}, ${holders([...states.keys()])}`,
          setting: 'rolloutStrategy.maxUnavailable',
          at: rollout.at,
        }
      : {
          message: `partition ${quote(name)} has ${formatCount(limits[full], 'slot')}, ${holders(members[full])}`,
          setting: `maxUnavailable (${arithmetic ?? limits[full]})`,
          at,
        };
  };

  const stopper = (): Hold<At> | undefined => {
    if (stop < 0 || !members.slice(stop + 1).some((targets) => targets.some((target) => states[target] === WAITING)))
      return undefined;
    const names = run.namesOf(members[stop], WAITING, STARTED, FAILED);
    const message = `partition ${quote(steps[stop].name)} holds back the rest: ${formatCount(names.length, 'cluster')} (${formatList(names)}) not ready on the new version, above its limit of ${limits[stop]}`;
    return {
      message,
      setting: `maxUnavailable: ${limits[stop]}, with maxUnavailablePartitions: ${maxUnavailablePartitions}`,
      at: steps[stop].at,
    };
  };

  const holds = (): Hold<At>[] => {
    const { gate, manual = [], at } = rollout;
    const approval = gate && {
      message: `step ${quote(gate.step)} awaits approval of the digest ${gate.digest}`,
      setting: 'approved',
      approval: gate.step,
      at,
    };
    if (run.isDone) return [];
    if (frozen && !rollout.paused)
      return [{ message: 'no deployment may be created', setting: `maxNew: ${maxNew}`, at }];
    if (frozen) {
      // A gate pauses the bundle only if it is on the first step, whose partitions bear its name.
      const isGateFirst = gate && (steps[0]?.name === gate.step || steps[0]?.name.startsWith(`${gate.step}/`));
      return [isGateFirst && approval ? approval : { message: 'the bundle is paused', setting: 'paused', at }];
    }
    const paused =
      manual.length > 0
        ? {
            message: `${formatList(manual)} ${manual.length === 1 ? 'is' : 'are'} paused`,
            setting: 'spec.paused of the Cluster',
          }
        : undefined;
    return [slots() ?? stopper(), paused, approval].filter((hold) => hold !== undefined);
  };

  return { reconcile, changed, stateOf, obstacle, holds };
}
