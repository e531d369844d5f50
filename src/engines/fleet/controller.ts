import { formatCount, formatList, quote } from '../../base/text';
import type { Edge } from '../../model/edge';
import { arithmeticText } from '../../model/limit';
import { type Controller, FAILED, HEALTHY, type Hold, type Run, STARTED, WAITING } from '../../model/run';
import { gateWaitText } from '../../model/unit';
import type { BundleDetail, BundleOutline, BundleStepDetail } from './details';

const STARTED_STATES: Record<number, string> = { [STARTED]: 'WaitApplied', [HEALTHY]: 'Ready', [FAILED]: 'NotReady' };

/** Names a dependency and says why it is not met on one cluster. Returns undefined if it is met there. */
function whyUnmet(
  edge: Edge,
  cluster: string,
  others: ReadonlyMap<string, Run>,
  firstInstall: boolean,
): string | undefined {
  const { text, to, acceptedStates = [], isNeverMet } = edge;
  if (isNeverMet) return `${text}, which produces no bundle`;
  const runs = to.flatMap(({ unit }) => others.get(unit) ?? []);
  // A bundle that Fleet rejects has no run. During an update, its old version is still Ready.
  if (runs.length === 0) return firstInstall && to.length > 0 ? `${text}, which Fleet cannot deploy` : undefined;
  const onCluster = runs.flatMap((other) => {
    const index = other.indexes.get(cluster);
    const state = index === undefined ? undefined : other.controller.stateOf?.(index);
    return state ? [{ name: other.unit.name, state }] : [];
  });
  if (onCluster.length === 0) return `${text}, which is not deployed there`;
  const unmet = onCluster.find(({ state }) => !acceptedStates.includes(state));
  if (unmet?.state === 'WaitApplied') return `${unmet.name}, which the agent there has not applied yet (WaitApplied)`;
  return unmet && `${unmet.name}, which is ${unmet.state} there`;
}

function isUnfinishedOn(cluster: string, run: Run | undefined): boolean {
  const index = run?.indexes.get(cluster);
  return index !== undefined && run?.states[index] !== HEALTHY;
}

/** A gate pauses the bundle only if it is on the first step. The partitions of a step are named after it. */
function isGateOnFirstStep({ closedGate, detail }: BundleOutline): boolean {
  const first = detail.partitions.at(0);
  if (!closedGate || !first) return false;
  return first.name === closedGate.step || first.name.startsWith(`${closedGate.step}/`);
}

function gateHold({ closedGate, at }: BundleOutline): Hold | undefined {
  if (!closedGate) return undefined;
  return {
    message: `step ${quote(closedGate.step)} ${gateWaitText(closedGate)}`,
    setting: 'approved',
    approval: closedGate.step,
    at,
  };
}

function pausedBundleHold(unit: BundleOutline): Hold {
  const gate = isGateOnFirstStep(unit) ? gateHold(unit) : undefined;
  return gate ?? { message: 'the bundle is paused', setting: 'paused', at: unit.at };
}

function pausedClustersHold({ manual = [] }: BundleOutline): Hold | undefined {
  if (manual.length === 0) return undefined;
  return {
    message: `${formatList(manual)} ${manual.length === 1 ? 'is' : 'are'} paused`,
    setting: 'spec.paused of the Cluster',
  };
}

/** Simulates Fleet's reconciler for one bundle, and the agent's check of `dependsOn` on each cluster. */
export function bundleController(run: Run<BundleDetail, BundleStepDetail>): Controller {
  const { unit, states, firstInstall } = run;
  const { partitions, maxUnavailable = 0, maxUnavailablePartitions = 0, maxNew = 1 } = unit.detail;
  const targetsIn = partitions.map(({ targets }) => run.indexesOf(targets));
  const limits = partitions.map(({ limit }) => limit.value ?? 0);
  const dependencies = run.graph.dependenciesOf(unit);
  /** For each target, the partitions that it is in. */
  const partitionsWith = run.names.map((): number[] => []);
  for (const [partition, targets] of targetsIn.entries()) {
    for (const target of targets) partitionsWith[target].push(partition);
  }
  /** For each partition, how many targets have started and are not ready. */
  const unavailable = targetsIn.map(() => 0);
  let unavailableInBundle = 0;
  /** For each partition, how many targets are not ready on the new version, whether or not they have started. */
  const unfinished = targetsIn.map((targets) => targets.length);
  /** For each partition, the position of the next target to start. */
  const nextPosition = targetsIn.map(() => 0);
  /** The last partition that has been given the new version. */
  let lastStaged = -1;
  /** The partition at which the latest reconcile stopped, if it stopped early. */
  let stoppedAt: number | undefined;
  const createsNothing = firstInstall && maxNew <= 0;

  const startTargets = (partition: number, unavailableBefore: number): void => {
    const targets = targetsIn[partition];
    let unavailableHere = unavailableBefore;
    while (nextPosition[partition] < targets.length) {
      const hasFreeSlot = unavailableInBundle < maxUnavailable && unavailableHere < limits[partition];
      // A new deployment is unavailable from the start, so the limits do not apply to it.
      if (!hasFreeSlot && !firstInstall) return;
      const target = targets[nextPosition[partition]];
      nextPosition[partition]++;
      if (!run.isStartable(target)) continue;
      run.start(target);
      unavailableHere++;
    }
  };

  const reconcile = (): void => {
    // Fleet counts before it starts anything, so a start in one partition does not yet count in another that overlaps it.
    const unavailableBefore = [...unavailable];
    let unavailablePartitions = 0;
    stoppedAt = undefined;
    for (const partition of partitions.keys()) {
      lastStaged = Math.max(lastStaged, partition);
      if (!unit.isPaused && !createsNothing) startTargets(partition, unavailableBefore[partition]);
      if (unfinished[partition] > limits[partition]) unavailablePartitions++;
      if (unavailablePartitions > maxUnavailablePartitions) {
        stoppedAt = partition;
        return;
      }
    }
  };

  const changed = (target: number): void => {
    const change = states[target] === STARTED ? 1 : -1;
    unavailableInBundle += change;
    for (const partition of partitionsWith[target]) {
      unavailable[partition] += change;
      if (states[target] === HEALTHY) unfinished[partition]--;
    }
  };

  const stateOf = (target: number): string | undefined => {
    if (states[target] !== WAITING) return STARTED_STATES[states[target]];
    if (partitionsWith[target].some((partition) => partition <= lastStaged)) return 'OutOfSync';
    // A cluster whose partition has not been reached is Ready on its old version.
    return firstInstall ? undefined : 'Ready';
  };

  const obstacle = (target: number, others: ReadonlyMap<string, Run>): Hold | undefined => {
    for (const edge of dependencies) {
      const reason = whyUnmet(edge, run.names[target], others, firstInstall);
      if (!reason) continue;
      const awaitedUnit = edge.to.find(({ unit }) => isUnfinishedOn(run.names[target], others.get(unit)))?.unit;
      return { message: `it depends on ${reason}`, setting: 'dependsOn', awaitedUnit, at: edge.at };
    }
    return undefined;
  };

  const slotsText = (limit: number, targets: readonly number[]): string => {
    const holders = run.namesOf(targets, STARTED, FAILED);
    const usage = holders.length > 0 ? `held by ${formatList(holders)}` : 'so no healthy cluster can ever start';
    return `${formatCount(limit, 'slot')}, ${usage}`;
  };

  /** A target has the new version staged, and waits for a free slot. */
  const slotHold = (): Hold | undefined => {
    const full = targetsIn.findIndex(
      (targets, partition) => partition <= lastStaged && targets.some((target) => run.isStartable(target)),
    );
    if (full < 0) return undefined;
    if (unavailableInBundle >= maxUnavailable) {
      return {
        message: `the bundle has ${slotsText(maxUnavailable, [...states.keys()])}`,
        setting: 'rolloutStrategy.maxUnavailable',
        at: unit.at,
      };
    }
    const { name, limit, at } = partitions[full];
    return {
      message: `partition ${quote(name)} has ${slotsText(limits[full], targetsIn[full])}`,
      setting: `maxUnavailable (${arithmeticText(limit) ?? limits[full]})`,
      at,
    };
  };

  /** An unavailable partition keeps the later ones from starting. */
  const partitionHold = (): Hold | undefined => {
    if (stoppedAt === undefined) return undefined;
    const laterTargets = targetsIn.slice(stoppedAt + 1).flat();
    if (!laterTargets.some((target) => states[target] === WAITING)) return undefined;
    const { name, at } = partitions[stoppedAt];
    const limit = limits[stoppedAt];
    const notReady = run.namesOf(targetsIn[stoppedAt], WAITING, STARTED, FAILED);
    const clusters = `${formatCount(notReady.length, 'cluster')} (${formatList(notReady)})`;
    return {
      message: `partition ${quote(name)} holds back the rest: it has ${clusters} not ready on the new version, which is above its limit of ${limit}`,
      setting: `maxUnavailable: ${limit}, with maxUnavailablePartitions: ${maxUnavailablePartitions}`,
      at,
    };
  };

  const holds = (): Hold[] => {
    if (run.isDone) return [];
    if (unit.isPaused) return [pausedBundleHold(unit)];
    if (createsNothing) return [{ message: 'no deployment may be created', setting: `maxNew: ${maxNew}`, at: unit.at }];
    const possibleHolds = [slotHold() ?? partitionHold(), pausedClustersHold(unit), gateHold(unit)];
    return possibleHolds.filter((hold) => hold !== undefined);
  };

  return { reconcile, changed, stateOf, obstacle, holds };
}
