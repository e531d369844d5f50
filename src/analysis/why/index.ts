import { sorted, unique } from '../../base/data';
import { InputError } from '../../base/errors';
import type { Site } from '../../base/position';
import { didYouMean, quote } from '../../base/text';
import type { TargetStatus } from '../../model/status';
import type { Step } from '../../model/step';
import type { UnitOutline } from '../../model/unit';
import { findTarget, targetNamesOf } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import type { InferredEdge } from '../resources/inferred';
import type { LiveStatus } from './blockers';
import { blockersOf, NOT_IN_STATUS } from './blockers';
import { dependencyLinks } from './dependency-links';
import { inferredLinks } from './inferred-links';
import type { Link, Links, Subject } from './links';
import { siteOfContained } from './links';
import { stepLinks } from './step-links';

/** What one target or unit waits for. */
export interface Explanation {
  readonly unit: UnitOutline;
  /** Absent if it is about the whole unit. */
  readonly target?: string;
  /** The step that the target is in. */
  readonly step?: Step;
  readonly at: Site;
  /** Outermost and earliest first. */
  readonly waitsFor: readonly Link[];
  readonly awaitedBy: readonly Link[];
  /** The dependencies that its resources show, in both directions. */
  readonly inferred: readonly Link[];
  /** With live status: the target's own state, and what blocks the subject now. */
  readonly state?: string;
  readonly blockedBy?: readonly Link[];
}

/** The places of a unit in those that contain it, outermost first. */
function ancestorsOf(unit: UnitOutline, graph: UnitGraph): Subject[] {
  const nestings = graph.planned.flatMap((outer) => [...graph.nestedIn(outer).values()]);
  const ancestors: Subject[] = [];
  const seen = new Set([unit.id]);
  for (;;) {
    const { id } = ancestors[0]?.unit ?? unit;
    const nesting = nestings.find(({ outer, inner }) => inner.id === id && !seen.has(outer.id));
    if (!nesting) return ancestors;
    seen.add(nesting.outer.id);
    ancestors.unshift({ unit: nesting.outer, target: nesting.name, isAncestor: true });
  }
}

function stateText(status: TargetStatus | undefined): string {
  if (!status) return NOT_IN_STATUS;
  return status.detail ? `${status.state} (${status.detail})` : status.state;
}

function liveFields(
  places: readonly Subject[],
  graph: UnitGraph,
  live: LiveStatus,
): Pick<Explanation, 'state' | 'blockedBy'> {
  const { unit, target } = places[places.length - 1];
  const status = target === undefined ? undefined : live(unit, target);
  const isUpToDate = status?.isDone && !status.mayBeOutdated;
  return {
    state: target === undefined ? undefined : stateText(status),
    blockedBy: isUpToDate ? [] : places.flatMap((place) => blockersOf(place, graph, live)),
  };
}

function explainSubject(
  subject: Subject,
  graph: UnitGraph,
  inferred: readonly InferredEdge[],
  live?: LiveStatus,
): Explanation {
  const { unit, target } = subject;
  const ancestors = ancestorsOf(unit, graph);
  const linksOf = (place: Subject): Links[] => [dependencyLinks(place, graph), stepLinks(place, graph)];
  const outer = ancestors.flatMap(linksOf);
  const own = linksOf(subject);
  const step = unit.steps.find(({ targets }) => target !== undefined && targets.includes(target));
  return {
    unit,
    target,
    step,
    at: siteOfContained(graph, unit, target) ?? step?.at ?? unit.at,
    waitsFor: [...outer, ...own].flatMap(({ before }) => before),
    awaitedBy: [...own, ...outer.toReversed()].flatMap(({ after }) => after),
    inferred: inferredLinks(subject, inferred),
    ...(live && liveFields([...ancestors, subject], graph, live)),
  };
}

/** The names by which a user can ask for a target: its own, and its cluster's. */
function namesOfTarget(unit: UnitOutline, target: string): string[] {
  return [target, findTarget(unit, target)?.cluster ?? target];
}

function notFound(name: string, units: readonly UnitOutline[]): InputError {
  const known = units.flatMap((unit) => [
    unit.name,
    ...targetNamesOf(unit).flatMap((target) => namesOfTarget(unit, target)),
  ]);
  const unlisted = units.find(({ targets }) => targets.unknown);
  const hint = unlisted
    ? `The targets of ${unlisted.name} are not known: ${unlisted.targets.unknown?.reason}; ${unlisted.targets.unknown?.remedy}.`
    : '`waves plan` lists the units. For an Application that is in none of them, waves knows no order.';
  return new InputError(
    `no unit here has an Application, bundle or cluster named ${quote(name)}; ${didYouMean(name, sorted(unique(known)))}${hint}`,
  );
}

/** Explains every unit, target or cluster of that name among `units`. */
export function explainName(
  name: string,
  units: readonly UnitOutline[],
  graph: UnitGraph,
  live?: LiveStatus,
  inferred: () => readonly InferredEdge[] = () => [],
): Explanation[] {
  const subjects = units.flatMap((unit): Subject[] => {
    const candidates = unit.type.stepsHold === 'progress' ? [] : targetNamesOf(unit);
    const targets = candidates.filter((target) => namesOfTarget(unit, target).includes(name));
    return [...(unit.name === name ? [{ unit }] : []), ...targets.map((target) => ({ unit, target }))];
  });
  if (subjects.length === 0) throw notFound(name, units);
  return subjects.map((subject) => explainSubject(subject, graph, inferred(), live));
}
