import { groupBy, once, sorted } from '../../base/data';
import type { Intent } from '../../model/intent';
import { fixedLimit } from '../../model/limit';
import { intendedLimit, intendedStep } from '../../model/strategy';
import type { DeclaredTargets } from '../../model/unit';
import type { Member } from './clusters';
import type { BundleOutline, ResolvedPartition } from './details';
import { toleranceOf } from './limit';
import { hasGate } from './lower/gates';
import { stepsOfPartitions } from './steps';

/** The declared steps with their clusters, if one of them is a gate. */
export function gatedStepsOf(
  intent: Intent | undefined,
  clusters: readonly Member[] = [],
): DeclaredTargets[] | undefined {
  const steps = intent?.steps ?? [];
  if (!steps.some((_, index) => hasGate(steps, index))) return undefined;
  const byStep = groupBy(clusters, (member) => intendedStep(steps, member));
  return steps.map(({ name }, index) => ({
    name,
    isGate: hasGate(steps, index),
    targets: (byStep.get(index) ?? []).map(({ cluster }) => cluster.name),
  }));
}

/** Returns a function that says why a cluster may not run what the files say. It follows "a cluster that". */
export function whyBehindFinder(unit: () => BundleOutline): (cluster?: string) => string | undefined {
  const reasons = once(() => {
    const { closedGate, unmatched, manual = [], offline = [], held = [] } = unit();
    return new Map([
      ...held.flatMap(({ targets }) => targets.map((name) => [name, 'is held'] as const)),
      ...unmatched.map((name) => [name, 'is in no partition'] as const),
      ...offline.map((name) => [name, 'is offline'] as const),
      ...manual.map((name) => [name, 'is paused'] as const),
      ...(closedGate?.targets ?? []).map((name) => [name, 'waits at a gate'] as const),
    ]);
  });
  return (cluster) => {
    const { closedGate, isPaused } = unit();
    // Without a cluster, the answer is for all those that cannot be listed.
    if (closedGate && (isPaused || cluster === undefined)) return 'waits at a gate';
    return isPaused ? 'waits while the bundle is paused' : reasons().get(cluster ?? '');
  };
}

/**
 * The bundle that synth would write if more gates were approved, and every soak had ended. The steps after a closed gate are not in the
 * fleet.yaml, so they are built from the declared steps, with a barrier before each.
 */
export function withGatesApproved(
  unit: BundleOutline,
  { steps: declared = [], gate }: Intent,
  clusters: readonly Member[],
  isApproved: (names: readonly string[]) => boolean,
): BundleOutline {
  const gateIndex = declared.findIndex(({ name }) => name === gate?.step);
  if (!gate || gateIndex < 0) return unit;
  const isClosed = declared.map(({ name, manual }, index) => index >= gateIndex && manual && !isApproved([name]));
  const nextGateIndex = isClosed.includes(true) ? isClosed.indexOf(true) : declared.length;
  if (nextGateIndex === gateIndex) return unit;

  const held = new Set(unit.held?.flatMap(({ targets }) => targets));
  const clustersOfSteps = (first: number, end: number): string[] => {
    const members = clusters.filter((member) => {
      const step = intendedStep(declared, member);
      return step >= first && step < end && !held.has(member.cluster.name);
    });
    return sorted(members.map(({ cluster }) => cluster.name));
  };
  const { at } = unit;
  // A gate on the first step leaves that step in the file, and pauses the bundle.
  const partitions: ResolvedPartition[] = gateIndex === 0 ? [] : [...unit.detail.partitions];
  for (let index = gateIndex; index < nextGateIndex; index++) {
    if (index > 0) {
      const name = `${declared[index - 1].name}-done`;
      const targets = clustersOfSteps(index - 1, index);
      const limit = fixedLimit(toleranceOf(declared[index - 1], targets.length));
      partitions.push({ name, targets, limit, isBarrier: true, at });
    }
    const targets = clustersOfSteps(index, index + 1);
    const limit = fixedLimit(intendedLimit(declared[index], targets.length));
    partitions.push({ name: declared[index].name, targets, limit, at });
  }
  const nextGate = declared.at(nextGateIndex);
  return {
    ...unit,
    steps: stepsOfPartitions(partitions),
    isPaused: gateIndex === 0 ? false : unit.isPaused,
    closedGate: nextGate && {
      step: nextGate.name,
      digest: gate.digest,
      targets: clustersOfSteps(nextGateIndex, declared.length),
    },
    detail: { ...unit.detail, partitions },
  };
}
