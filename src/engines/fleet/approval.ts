import { groupBy, once, sorted } from '../../base/data';
import type { Intent } from '../../model/intent';
import { fixedLimit } from '../../model/limit';
import { intendedLimit, intendedStep } from '../../model/strategy';
import type { DeclaredTargets } from '../../model/unit';
import type { Member } from './clusters';
import type { BundleOutline, ResolvedPartition } from './details';
import { stepsOfPartitions } from './steps';

/** The declared steps with their clusters, if one of them is a gate. */
export function gatedStepsOf(
  intent: Intent | undefined,
  clusters: readonly Member[] = [],
): DeclaredTargets[] | undefined {
  const steps = intent?.steps ?? [];
  if (!steps.some(({ manual }) => manual)) return undefined;
  const byStep = groupBy(clusters, (member) => intendedStep(steps, member));
  return steps.map(({ name, manual }, index) => ({
    name,
    isGate: Boolean(manual),
    targets: (byStep.get(index) ?? []).map(({ cluster }) => cluster.name),
  }));
}

/** Returns a function that says why a cluster may not run what the files say. It follows "a cluster that". */
export function whyBehindFinder(unit: () => BundleOutline): (cluster?: string) => string | undefined {
  const reasons = once(() => {
    const { closedGate, unmatched, manual = [], offline = [] } = unit();
    return new Map([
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
 * The bundle that synth would write if more gates were approved. The steps after a closed gate are not in the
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

  const clustersOfSteps = (first: number, end: number): string[] => {
    const members = clusters.filter((member) => {
      const step = intendedStep(declared, member);
      return step >= first && step < end;
    });
    return sorted(members.map(({ cluster }) => cluster.name));
  };
  const { at } = unit;
  // A gate on the first step leaves that step in the file, and pauses the bundle.
  const partitions: ResolvedPartition[] = gateIndex === 0 ? [] : [...unit.detail.partitions];
  for (let index = gateIndex; index < nextGateIndex; index++) {
    if (index > 0) {
      const name = `${declared[index - 1].name}-done`;
      partitions.push({ name, targets: clustersOfSteps(0, index), limit: fixedLimit(0), isBarrier: true, at });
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
