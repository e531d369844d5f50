import { sorted, unique, uniqueBy } from '../../base/data';
import { InputError } from '../../base/errors';
import type { Site } from '../../base/position';
import { didYouMean, quote } from '../../base/text';
import { keepsSources } from '../../model/releasing';
import type { Cause, TargetStatus } from '../../model/status';
import type { Step } from '../../model/step';
import type { Unit, UnitOutline } from '../../model/unit';
import { findTarget, isPlanned, targetNamesOf } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import { shareCauses } from '../causes';
import type { Circumstances } from '../releases/outcome';
import type { InferredEdge } from '../resources/inferred';
import { blockersOf } from './blockers';
import { causeLink, causesBehind } from './causes';
import { dependencyLinks } from './dependency-links';
import { inferredLinks } from './inferred-links';
import type { Link, Links, Subject } from './links';
import { siteOfContained } from './links';
import { type LiveStatus, liveStatusOf, NOT_IN_STATUS, withUnlisted } from './live-status';
import { releaseBlockers } from './release-blockers';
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
  /** The time from which the ages of causes are counted. */
  readonly now?: number;
}

/** What `explainName` may look at. */
export interface Question {
  readonly units: readonly Unit[];
  readonly graph: UnitGraph<Unit>;
  readonly circumstances: Circumstances;
  /** The units of that name that have no steps, from the repository or else from the status. */
  readonly loneUnits: () => readonly Unit[];
  readonly inferred: () => readonly InferredEdge[];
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

/** What blocks one place now: first what its order says, and then the causes that the status gives for that. */
function blockersWithCauses(
  place: Subject,
  graph: UnitGraph<Unit>,
  circumstances: Circumstances,
  live: LiveStatus,
): Link[] {
  const { unit, target, isAncestor } = place;
  const whole = graph.find(unit.id);
  const own = target === undefined ? undefined : live.of(unit, target);
  if (isAncestor && own && !own.isBehind) return [];
  const linksOf = (causes: readonly Cause[]): Link[] => shareCauses(causes).map((cause) => causeLink(cause, unit.at));
  if (whole && keepsSources(whole))
    return [
      ...linksOf(live.causesOf(unit) ?? []),
      ...releaseBlockers({ ...whole, steps: unit.steps }, target, circumstances),
    ];
  const isUpToDate = own?.isDone && !own.mayBeOutdated && !own.isBehind;
  if (isUpToDate) return linksOf(own.causes?.() ?? []);
  return [...(isPlanned(unit) ? blockersOf(place, graph, live) : []), ...linksOf(causesBehind(place, graph, live))];
}

function liveFields(
  places: readonly Subject[],
  { graph, circumstances }: Question,
  live: LiveStatus,
): Pick<Explanation, 'state' | 'blockedBy' | 'now'> {
  const subject = places[places.length - 1];
  const { unit, target } = subject;
  const status = target === undefined ? undefined : live.of(unit, target);
  const isUpToDate = status?.isDone && !status.mayBeOutdated && !status.isBehind;
  const links = (isUpToDate ? [subject] : places).flatMap((place) =>
    blockersWithCauses(place, graph, circumstances, live),
  );
  return {
    now: circumstances.now,
    state: target === undefined ? undefined : stateText(status),
    // A root and its child may both lead to one cause.
    blockedBy: uniqueBy(links, ({ message }) => message),
  };
}

function explainSubject(subject: Subject, question: Question, live?: LiveStatus): Explanation {
  const { graph, inferred } = question;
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
    inferred: inferredLinks(subject, inferred()),
    ...(live && liveFields([...ancestors, subject], question, live)),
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
    : '`waves plan` lists the units. For an Application that is in none of them, waves knows no order, and only --status can say what is wrong with it.';
  return new InputError(
    `no unit here has an Application, bundle or cluster named ${quote(name)}; ${didYouMean(name, sorted(unique(known)))}${hint}`,
  );
}

function subjectsNamed(name: string, unit: Unit, graph: UnitGraph, live: LiveStatus | undefined): Subject[] {
  const unlisted = live?.unlistedOf(unit).map((target) => target.name) ?? [];
  const candidates = unit.type.stepsHold === 'progress' ? [] : [...targetNamesOf(unit), ...unlisted];
  // Of the members with that name, only one has it in the steps.
  const members = new Set([...graph.membersOf(unit)].flatMap(([inner, target]) => (inner.name === name ? target : [])));
  const targets = candidates.filter((target) => members.has(target) || namesOfTarget(unit, target).includes(name));
  if (unit.name !== name && targets.length === 0) return [];
  const whole = live ? withUnlisted(unit, live) : unit;
  return [...(unit.name === name ? [{ unit: whole }] : []), ...targets.map((target) => ({ unit: whole, target }))];
}

/** Explains every unit, target or cluster of that name. */
export function explainName(name: string, question: Question): Explanation[] {
  const { units, graph, circumstances, loneUnits } = question;
  const live = circumstances.live && liveStatusOf(circumstances.live);
  const inUnits = units.flatMap((unit) => subjectsNamed(name, unit, graph, live));
  // Only the status can say anything about a target that is in no order.
  const subjects = inUnits.length > 0 || !live ? inUnits : loneUnits().map((unit) => ({ unit, target: name }));
  if (subjects.length === 0) throw notFound(name, units);
  return subjects.map((subject) => explainSubject(subject, question, live));
}
