// Quotes what the live status says about the targets that a subject waits for.

import type { Site } from '../../base/position';
import { formatList } from '../../base/text';
import type { Cause } from '../../model/status';
import { pacingOf, targetNamesOf } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import type { SharedCause } from '../causes';
import type { Link, Subject } from './links';
import type { LiveStatus } from './live-status';

/** A cause as a sentence without its full stop. */
export function causeText({ subject, message, others }: SharedCause): string {
  return `${subject} ${message}${others.length > 0 ? `; the same for ${formatList(others, 2)}` : ''}`;
}

export function causeLink(cause: SharedCause, at: Site): Link {
  return { message: causeText(cause), names: [], at, since: cause.since, next: cause.next };
}

/** The subject itself, the unfinished targets of the earlier steps, and those that hold a slot of its own step. */
function relevantTargets({ unit, target }: Subject, live: LiveStatus): string[] {
  if (target === undefined)
    return unit.type.stepsHold === 'progress'
      ? []
      : [...targetNamesOf(unit), ...live.unlistedOf(unit).map(({ name }) => name)];
  const { checkpoints } = pacingOf(unit);
  const own = checkpoints.findIndex(({ targets }) => targets.includes(target));
  if (live.of(unit, target)?.isInFlight || own < 0) return [target];
  const earlier = checkpoints
    .slice(0, own)
    .flatMap(({ targets }) => targets.filter((name) => !live.of(unit, name)?.isDone));
  const beside =
    checkpoints[own].limit.value === null
      ? []
      : checkpoints[own].targets.filter((name) => live.of(unit, name)?.isInFlight);
  return [target, ...earlier, ...beside];
}

/** What is wrong with a subject, with its unit, and with the units that it depends on. */
export function causesBehind(subject: Subject, graph: UnitGraph, live: LiveStatus): Cause[] {
  const { unit } = subject;
  const targets = relevantTargets(subject, live);
  const unfinished = targets.filter((name) => !live.of(unit, name)?.isDone);
  const dependencies = graph.dependenciesOf(unit).flatMap((edge) => graph.unitsAt(edge));
  const ofDependencies = dependencies.flatMap((other) =>
    unfinished
      .flatMap((name) => live.of(other, name)?.causes?.() ?? [])
      .map((cause) => ({ ...cause, message: `has ${other.name}, which ${cause.message}` })),
  );
  return [
    ...(live.causesOf(unit) ?? []),
    ...targets.flatMap((name) => live.of(unit, name)?.causes?.() ?? []),
    ...ofDependencies,
  ];
}
