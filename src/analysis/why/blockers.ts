import { quote, shellWord } from '../../base/text';
import { acceptedStatesText } from '../../model/edge';
import type { TargetStatus } from '../../model/status';
import type { Unit, UnitOutline } from '../../model/unit';
import { gateWaitText, pacingOf, targetNamesOf } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import type { Checkpoint } from '../../model/unit-type';
import type { Link, Subject } from './links';
import { link } from './links';
import { type LiveStatus, NOT_IN_STATUS } from './live-status';

function withStates(unit: UnitOutline, targets: readonly string[], live: LiveStatus): string[] {
  return targets.map((name) => {
    const status = live.of(unit, name);
    return `${name} (${status?.detail ?? status?.state ?? NOT_IN_STATUS})`;
  });
}

function isFinished(unit: UnitOutline, target: string, live: LiveStatus): boolean {
  const status = live.of(unit, target);
  return Boolean(status?.isDone && !status.isBehind);
}

/** The first of `checkpoints` at which the controller stops. */
function unmetCheckpoint(unit: UnitOutline, checkpoints: readonly Checkpoint[], live: LiveStatus): Link | undefined {
  const { toleratedCheckpoints } = pacingOf(unit);
  let unmet = 0;
  for (const { name, targets, isGate, tolerance = 0, at } of checkpoints) {
    const unfinished = targets.filter((target) => !unit.unawaited?.includes(target) && !isFinished(unit, target, live));
    if (unfinished.length > tolerance) unmet++;
    if (unmet <= toleratedCheckpoints) continue;
    const state = isGate ? 'is a gate that nobody has synced' : 'is not done';
    return link(`${unit.type.words.step(name)} of ${unit.name} ${state}`, at, withStates(unit, unfinished, live));
  }
  return undefined;
}

/** Why a target cannot start although its step is open. */
function missingSlot(unit: UnitOutline, step: Checkpoint, target: string, live: LiveStatus): Link | undefined {
  const where = `${unit.type.words.step(step.name)} of ${unit.name}`;
  if (step.isGate) return link(`${where} is a gate: a person must sync it`, step.at);
  const inFlight = (names: readonly string[]): string[] =>
    names.filter((name) => name !== target && live.of(unit, name)?.isInFlight);
  const inStep = inFlight(step.targets);
  const limit = step.limit.value;
  if (limit !== null && inStep.length >= limit)
    return link(`${where} has reached its limit of ${limit} in flight`, step.at, withStates(unit, inStep, live));
  const { overallLimit } = pacingOf(unit);
  const inUnit = inFlight(targetNamesOf(unit));
  if (overallLimit === undefined || inUnit.length < overallLimit) return undefined;
  return link(
    `${unit.name} has reached its limit of ${overallLimit} in flight`,
    unit.at,
    withStates(unit, inUnit, live),
  );
}

/** The unit's dependencies that are not met on some of `targets`. */
function unmetDependencies(unit: UnitOutline, targets: readonly string[], graph: UnitGraph, live: LiveStatus): Link[] {
  return graph.dependenciesOf(unit).flatMap((edge) => {
    const matched = new Set(graph.unitsAt(edge));
    // What is not in this repository may still be in the status, under the name that the edge gives.
    const others =
      matched.size > 0 ? graph.planned.filter((other) => matched.has(other)) : [{ ...unit, name: edge.text }];
    const isAccepted = ({ state, isDone }: TargetStatus): boolean => edge.acceptedStates?.includes(state) ?? isDone;
    const unmet = targets.flatMap((target) => {
      const statuses = others.flatMap((other) => live.of(other, target) ?? []);
      const state = statuses.length === 0 ? NOT_IN_STATUS : statuses.find((status) => !isAccepted(status))?.state;
      return state ? [`${target} (${state})`] : [];
    });
    if (unmet.length === 0) return [];
    const where = unmet.length === 1 ? `this ${unit.type.words.target}` : `these ${unit.type.words.targets}`;
    return [link(`its dependency ${edge.text} is not ${acceptedStatesText(edge)} on ${where}`, edge.at, unmet)];
  });
}

function unmetStepWaits(unit: UnitOutline, until: number | undefined, graph: UnitGraph, live: LiveStatus): Link[] {
  const unmet = graph.stepWaitsOf(unit, until).filter(({ text }) => !live.of(unit, text)?.isDone);
  return unmet.map(({ from, text, at }) =>
    link(
      `${from.step} of ${unit.name} waits for ${unit.type.words.awaitedElsewhere}`,
      at,
      withStates(unit, [text], live),
    ),
  );
}

/** `isInStep` says that the subject is a target whose step is in the manifest, and so before any closed gate. */
function missingApproval(unit: UnitOutline & Pick<Unit, 'releasing'>, isInStep: boolean): Link | undefined {
  const { name, closedGate, isPaused, releasing, at } = unit;
  if (closedGate && (!isInStep || isPaused)) {
    const flags = closedGate.isSoak ? '--status FILE' : `--approve ${shellWord(closedGate.step)}`;
    const next = releasing ? `waves promote ${shellWord(name)} ${flags}` : 'waves synth, which prints the line to add';
    return { ...link(`step ${quote(closedGate.step)} ${gateWaitText(closedGate)}`, at), next };
  }
  return isPaused ? link(`${name} is paused`, at) : undefined;
}

/** What blocks a subject now, according to the live status. */
export function blockersOf({ unit, target, isAncestor }: Subject, graph: UnitGraph, live: LiveStatus): Link[] {
  const own = target === undefined ? undefined : live.of(unit, target);
  // A unit that contains the subject no longer blocks it once it has started it.
  if (unit.type.stepsHold === 'progress' || (isAncestor && own && !own.isBehind)) return [];
  const subjects = target === undefined ? targetNamesOf(unit) : [target];
  const unfinished = subjects.filter((name) => !live.of(unit, name)?.isDone);
  const dependencies = unmetDependencies(unit, unfinished, graph, live);
  const hold = unit.held?.find(({ targets }) => target !== undefined && targets.includes(target));
  if (hold)
    return [
      {
        ...link(`a hold keeps it on what it runs: ${hold.reason}`, unit.at),
        next: `waves resume ${shellWord(unit.name)}`,
      },
    ];
  if (own?.isInFlight && !own.isBehind) {
    const itself = link(`its own update: it has started, and is ${own.detail ?? own.state}`, unit.at);
    return dependencies.length > 0 ? dependencies : [itself];
  }
  if (target !== undefined && unit.unmatched.includes(target))
    return [link(`it is not in any step of ${unit.name}`, unit.at)];

  const { checkpoints } = pacingOf(unit);
  const found = checkpoints.findIndex(({ targets }) => target !== undefined && targets.includes(target));
  const index = found < 0 ? undefined : found;
  const earlier = unmetCheckpoint(unit, checkpoints.slice(0, index), live);
  const links = [earlier, missingApproval(unit, index !== undefined)];
  if (target !== undefined && index !== undefined && !earlier && !own?.isDone)
    links.push(missingSlot(unit, checkpoints[index], target, live));
  if (target !== undefined && unit.manual?.includes(target))
    links.push(link(`only a person can ${unit.type.words.manual.verb} ${target}`, unit.at));
  return [...links.filter((item) => item !== undefined), ...unmetStepWaits(unit, index, graph, live), ...dependencies];
}
