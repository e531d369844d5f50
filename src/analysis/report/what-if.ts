// The simulation that follows from what the reader of a report has chosen.

import { append, cached } from '../../base/data';
import { targetNamesOf, type UnitOutline } from '../../model/unit';
import { type Simulation, simulateUnits } from '../simulate';
import { gateName } from './gates';
import type { OrderNode } from './order-graph';
import { markNameOf, type OrderModel } from './order-model';

export type Mark = 'failing' | 'offline';

export interface Choices {
  readonly firstInstall: boolean;
  /** By the name of a cluster or target. */
  readonly marks: ReadonlyMap<string, Mark>;
  /** The release fails on all the targets of these nodes. */
  readonly failingNodes: ReadonlySet<OrderNode>;
  /** The names of gates. */
  readonly approved: ReadonlySet<string>;
}

export const NO_MARKS = { marks: new Map(), failingNodes: new Set() } satisfies Partial<Choices>;

/** How a target ends. The worst comes first. */
export const STATUSES = ['failing', 'offline', 'blocked', 'untouched', 'gated', 'started', 'unknown'] as const;
export type Status = (typeof STATUSES)[number];

export function worstOf(statuses: Iterable<Status | undefined>): Status {
  const found = new Set(statuses);
  return STATUSES.find((status) => found.has(status)) ?? 'unknown';
}

/** The status of each target at the end of a simulation. A later list overrides an earlier one. */
export const statusesOf = cached((simulation: Simulation): ReadonlyMap<string, Status> => {
  const { unit, outcome, rounds, untouched, failed, offline, blocked, awaitsApproval } = simulation;
  const isGated = awaitsApproval !== undefined;
  const lists: [Status, readonly string[]][] = [
    ['started', rounds.flat()],
    [isGated ? 'gated' : 'untouched', untouched],
    ['untouched', unit.unmatched],
    [isGated ? 'gated' : 'blocked', blocked],
    ['failing', failed],
    ['offline', offline],
  ];
  if (outcome === 'unknown') return new Map();
  return new Map(lists.flatMap(([status, names]) => names.map((name) => [name, status] as const)));
});

/** The result of each unit, by its id. */
export function simulateChoices(model: OrderModel, choices: Choices): Map<string, Simulation> {
  const { firstInstall, marks, failingNodes, approved } = choices;
  const graph = model.withApprovals((gate) => approved.has(gateName(gate)));
  const places = [...failingNodes].map(model.placeOf);
  const failing = new Set(places.flatMap(({ unit, targets }) => targets.map((target) => `${unit}\0${target}`)));
  const markOf = (unit: UnitOutline, target: string): Mark | undefined =>
    failing.has(`${unit.id}\0${target}`) ? 'failing' : marks.get(markNameOf(unit, target));
  const results = simulateUnits(graph.planned, graph, {
    firstInstall,
    fails: (unit, target) => markOf(unit, target) === 'failing',
    isOffline: (unit, target) => markOf(unit, target) === 'offline',
  });
  return new Map(results.map((result) => [result.unit.id, result]));
}

/** A target that a mark applies to. */
export interface Markable {
  readonly unit: string;
  readonly target: string;
}

/** The targets under each name that can be marked. Clusters come first, and then others such as children. */
export const markablesOf = cached(({ units }: OrderModel): ReadonlyMap<string, readonly Markable[]> => {
  const withClusters = units.planned.filter(({ type }) => type.stepsHold === 'targets');
  const others = units.planned.filter(({ type }) => type.stepsHold !== 'targets');
  const byName = new Map<string, Markable[]>();
  for (const unit of [...withClusters, ...others]) {
    const outside = units.stepWaitsOf(unit).flatMap(({ to, text }) => (to.length === 0 ? text : []));
    for (const target of [...targetNamesOf(unit), ...outside])
      append(byName, markNameOf(unit, target), { unit: unit.id, target });
  }
  return byName;
});

/** The units in which a mark has no effect, because the release stands at a gate before it reaches the targets. */
export function unitsGatedBefore(targets: readonly Markable[], results: ReadonlyMap<string, Simulation>): Simulation[] {
  const isGated = new Map<Simulation, boolean>();
  for (const { unit, target } of targets) {
    const result = results.get(unit);
    if (result) isGated.set(result, (isGated.get(result) ?? true) && statusesOf(result).get(target) === 'gated');
  }
  return [...isGated].flatMap(([result, gated]) => (gated ? result : []));
}

/** Whether two simulations of a unit end differently. */
export function endsDifferently(one: Simulation, other: Simulation): boolean {
  const lists = ['untouched', 'failed', 'offline', 'blocked'] as const;
  return one.awaitsApproval !== other.awaitsApproval || lists.some((list) => one[list].length !== other[list].length);
}
