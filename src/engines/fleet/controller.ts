import { formatCount, formatList, quote } from '../../base/text';
import type { Edge } from '../../model/edge';
import { arithmeticText } from '../../model/limit';
import { type Controller, FAILED, HEALTHY, type Hold, type Run, STARTED, WAITING } from '../../model/run';
import type { BundleDetail, BundleStepDetail } from './details';

const STARTED_STATES: Record<number, string> = { [STARTED]: 'WaitApplied', [HEALTHY]: 'Ready', [FAILED]: 'NotReady' };

/** What a dependency matches and why that is not enough on one cluster, or undefined if it is met there. */
function whyUnmet(
  edge: Edge,
  cluster: string,
  others: ReadonlyMap<string, Run>,
  firstInstall: boolean,
): string | undefined {
  const { text, to, acceptedStates = [], isNeverMet } = edge;
  if (isNeverMet) return `${text}, which yields no bundle`;
  const runs = to.flatMap(({ unit }) => others.get(unit) ?? []);
  // A bundle that Fleet refuses has no run. On an update its old version is still Ready.
  if (runs.length === 0) return firstInstall && to.length > 0 ? `${text}, which Fleet cannot deploy` : undefined;
  const present = runs.flatMap((other) => {
    const index = other.indexes.get(cluster);
    const state = index === undefined ? undefined : other.controller.stateOf?.(index);
    return state ? [{ name: other.unit.name, state }] : [];
  });
  if (present.length === 0) return `${text}, which is not deployed there`;
  const unmet = present.find(({ state }) => !acceptedStates.includes(state));
  return unmet && `${unmet.name}, which is ${unmet.state} there`;
}

/** Fleet's reconciler for one bundle, and the agent's check of `dependsOn` on each cluster. */
export function bundleController(run: Run<BundleDetail, BundleStepDetail>): Controller {
  const { unit, states, firstInstall } = run;
  const { partitions, maxUnavailable = 0, maxUnavailablePartitions = 0, maxNew = 1 } = unit.detail;
  const members = partitions.map(({ targets }) => run.indexesOf(targets));
  const limits = partitions.map(({ limit }) => limit.value ?? 0);
  const dependencies = run.graph.dependenciesOf(unit);
  const partitionsWith = run.names.map((): number[] => []);
  for (const [partition, targets] of members.entries())
    for (const target of targets) partitionsWith[target].push(partition);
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
  const isFrozen = unit.isPaused || (firstInstall && maxNew <= 0);

  const reconcile = (): void => {
    // All counts are taken up front, so a start in one partition does not yet count in another that overlaps it.
    const counts = [...unavailable];
    let unavailablePartitions = 0;
    stop = -1;
    for (let partition = 0; partition < members.length && stop < 0; partition++) {
      staged = Math.max(staged, partition);
      // A new deployment is unavailable from the start, so no limit holds it.
      const hasRoom = (): boolean =>
        firstInstall || (unavailableInAll < maxUnavailable && counts[partition] < limits[partition]);
      for (; !isFrozen && cursors[partition] < members[partition].length && hasRoom(); cursors[partition]++) {
        const target = members[partition][cursors[partition]];
        if (!run.isStartable(target)) continue;
        run.start(target);
        counts[partition]++;
      }
      if (behind[partition] > limits[partition]) unavailablePartitions++;
      if (unavailablePartitions > maxUnavailablePartitions) stop = partition;
    }
  };

  const changed = (target: number): void => {
    const change = states[target] === STARTED ? 1 : -1;
    unavailableInAll += change;
    for (const partition of partitionsWith[target]) {
      unavailable[partition] += change;
      if (states[target] === HEALTHY) behind[partition]--;
    }
  };

  const stateOf = (target: number): string | undefined => {
    if (states[target] !== WAITING) return STARTED_STATES[states[target]];
    if (partitionsWith[target].some((partition) => partition <= staged)) return 'OutOfSync';
    // A cluster whose partition has not been reached is Ready on its old version.
    return firstInstall ? undefined : 'Ready';
  };

  const obstacle = (target: number, others: ReadonlyMap<string, Run>): Hold | undefined => {
    for (const edge of dependencies) {
      const reason = whyUnmet(edge, run.names[target], others, firstInstall);
      if (reason) return { message: `it depends on ${reason}`, setting: 'dependsOn', at: edge.at };
    }
    return undefined;
  };

  const slotHold = (): Hold | undefined => {
    const full = members.findIndex(
      (targets, partition) => partition <= staged && targets.some((target) => run.isStartable(target)),
    );
    if (full < 0) return undefined;
    const { name, limit, at } = partitions[full];
    const holders = (targets: readonly number[]): string => {
      const names = run.namesOf(targets, STARTED, FAILED);
      return names.length > 0 ? `held by ${formatList(names)}` : 'so no healthy cluster can ever start';
    };
    return unavailableInAll >= maxUnavailable
      ? {
          message: `the bundle has ${formatCount(maxUnavailable, 'slot')}, ${holders([...states.keys()])}`,
          setting: 'rolloutStrategy.maxUnavailable',
          at: unit.at,
        }
      : {
          message: `partition ${quote(name)} has ${formatCount(limits[full], 'slot')}, ${holders(members[full])}`,
          setting: `maxUnavailable (${arithmeticText(limit) ?? limits[full]})`,
          at,
        };
  };

  const partitionHold = (): Hold | undefined => {
    if (stop < 0 || !members.slice(stop + 1).some((targets) => targets.some((target) => states[target] === WAITING)))
      return undefined;
    const names = run.namesOf(members[stop], WAITING, STARTED, FAILED);
    const message = `partition ${quote(partitions[stop].name)} holds back the rest: ${formatCount(names.length, 'cluster')} (${formatList(names)}) not ready on the new version, above its limit of ${limits[stop]}`;
    return {
      message,
      setting: `maxUnavailable: ${limits[stop]}, with maxUnavailablePartitions: ${maxUnavailablePartitions}`,
      at: partitions[stop].at,
    };
  };

  const holds = (): Hold[] => {
    const { closedGate: gate, manual = [], at } = unit;
    const approval = gate && {
      message: `step ${quote(gate.step)} awaits approval of the digest ${gate.digest}`,
      setting: 'approved',
      approval: gate.step,
      at,
    };
    if (run.isDone) return [];
    if (isFrozen && !unit.isPaused)
      return [{ message: 'no deployment may be created', setting: `maxNew: ${maxNew}`, at }];
    if (isFrozen) {
      // A gate pauses the bundle only if it is on the first step, whose partitions bear its name.
      const isGateFirst =
        gate && (partitions[0]?.name === gate.step || partitions[0]?.name.startsWith(`${gate.step}/`));
      return [isGateFirst && approval ? approval : { message: 'the bundle is paused', setting: 'paused', at }];
    }
    const paused =
      manual.length > 0
        ? {
            message: `${formatList(manual)} ${manual.length === 1 ? 'is' : 'are'} paused`,
            setting: 'spec.paused of the Cluster',
          }
        : undefined;
    return [slotHold() ?? partitionHold(), paused, approval].filter((hold) => hold !== undefined);
  };

  return { reconcile, changed, stateOf, obstacle, holds };
}
