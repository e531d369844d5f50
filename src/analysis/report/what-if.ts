// The simulation that follows from what the reader of a report has chosen.

import { cached, once } from '../../base/data';
import type { UnitOutline } from '../../model/unit';
import { UnitGraph } from '../../model/unit-graph';
import { type Simulation, simulateUnits } from '../simulate';
import type { Scenario } from '../simulator';
import { isAmong, markablesOf } from './marks';
import type { OrderNode } from './order-graph';
import type { OrderModel, Place } from './order-model';

export const MARKS = ['failing', 'offline'] as const;
export type Mark = (typeof MARKS)[number];

export interface Choices {
  readonly firstInstall: boolean;
  /** By the names of `markablesOf`. */
  readonly marks: ReadonlyMap<string, Mark>;
  /** The release fails on all the targets of these nodes. */
  readonly failingNodes: ReadonlySet<OrderNode>;
  /** The names of gates. */
  readonly approved: ReadonlySet<string>;
}

export const NO_MARKS = { marks: new Map(), failingNodes: new Set() } satisfies Partial<Choices>;

export interface Result extends Simulation {
  /** It is stalled, and would not be if a person synced what has no automated sync. */
  readonly needsManualSync?: boolean;
  /** If a failure stops only a part of it: the targets of the other parts that stand behind a gate. */
  readonly gated?: readonly string[];
}

/** How a target ends. The worst comes first. */
const STATUSES = ['failing', 'offline', 'blocked', 'untouched', 'manual', 'gated', 'started', 'unknown'] as const;
export type Status = (typeof STATUSES)[number];

export function worstOf(statuses: Iterable<Status | undefined>): Status {
  const found = new Set(statuses);
  return STATUSES.find((status) => found.has(status)) ?? 'unknown';
}

/** The status of each target at the end of a simulation. A later list overrides an earlier one. */
export const statusesOf = cached((simulation: Result): ReadonlyMap<string, Status> => {
  const { unit, outcome, rounds, untouched, failed, offline, blocked, awaitsApproval } = simulation;
  const forManualSync = simulation.needsManualSync ? 'manual' : undefined;
  const waiting = awaitsApproval === undefined ? forManualSync : 'gated';
  const lists: [Status, readonly string[]][] = [
    ['started', rounds.flat()],
    [waiting ?? 'untouched', untouched],
    ['gated', simulation.gated ?? []],
    ['untouched', unit.unmatched],
    [waiting ?? 'blocked', blocked],
    ['failing', failed],
    ['offline', offline],
  ];
  if (outcome === 'unknown') return new Map();
  return new Map(lists.flatMap(([status, names]) => names.map((name) => [name, status] as const)));
});

/** The targets that have a mark. */
export function markedPlaces(model: OrderModel, { marks, failingNodes }: Choices, mark: Mark): Place[] {
  const named = [...marks].flatMap(([name, own]) => (own === mark && markablesOf(model).get(name)) || []);
  return mark === 'failing' ? [...named, ...[...failingNodes].map(model.placeOf)] : named;
}

/** The ids of the units that only wait for a person, or are complete, once every manual sync is done. */
function freedByManualSyncs(graph: UnitGraph, scenario: Scenario): Set<string> {
  // A cluster that waits for a person is paused, and no sync changes that.
  const hasManualSync = ({ manual, type }: UnitOutline): boolean => Boolean(manual) && !type.targetsAreClusters;
  if (!graph.units.some(hasManualSync)) return new Set();
  const synced = graph.units.map((unit) => (hasManualSync(unit) ? { ...unit, manual: undefined } : unit));
  const attended = new UnitGraph(synced, graph.edges);
  const isFree = ({ outcome, awaitsApproval, holds }: Simulation): boolean =>
    outcome !== 'unknown' && (holds.length === 0 || awaitsApproval !== undefined);
  const results = simulateUnits(attended.planned, attended, scenario);
  return new Set(results.filter(isFree).map(({ unit }) => unit.id));
}

/** The result of each unit, by its id. */
export function simulateChoices(model: OrderModel, choices: Choices): Map<string, Result> {
  const graph = model.withApprovals((gate) => choices.approved.has(model.gateName(gate)));
  const isFailing = isAmong(markedPlaces(model, choices, 'failing'));
  const isOffline = isAmong(markedPlaces(model, choices, 'offline'));
  const scenario: Scenario = {
    firstInstall: choices.firstInstall,
    fails: ({ id }, target) => isFailing(id, target),
    isOffline: ({ id }, target) => isOffline(id, target),
  };
  const freed = freedByManualSyncs(graph, scenario);
  const startedOnceApproved = once(() => {
    const approved = model.withApprovals(() => true);
    const results = simulateUnits(approved.planned, approved, scenario);
    return new Map(results.map(({ unit, rounds }) => [unit.id, new Set(rounds.flat())]));
  });
  const resultOf = (simulation: Simulation): Result => {
    const { unit, holds, awaitsApproval, untouched } = simulation;
    if (holds.length === 0 || awaitsApproval !== undefined) return simulation;
    if (freed.has(unit.id)) return { ...simulation, needsManualSync: true };
    if (holds.every(({ approval }) => approval === undefined)) return simulation;
    return { ...simulation, gated: untouched.filter((name) => startedOnceApproved().get(unit.id)?.has(name)) };
  };
  return new Map(simulateUnits(graph.planned, graph, scenario).map((one) => [one.unit.id, resultOf(one)]));
}

/** The units in which a mark has no effect, because the release stands at a gate before it reaches the targets. */
export function unitsGatedBefore(places: readonly Place[], results: ReadonlyMap<string, Result>): Result[] {
  const isGated = new Map<Result, boolean>();
  for (const { unit, targets } of places) {
    const result = results.get(unit);
    if (!result) continue;
    const areGated = targets.every((target) => statusesOf(result).get(target) === 'gated');
    isGated.set(result, (isGated.get(result) ?? true) && areGated);
  }
  return [...isGated].flatMap(([result, gated]) => (gated ? result : []));
}

/** Whether two simulations of a unit end differently. */
export function endsDifferently(one: Simulation, other: Simulation): boolean {
  const lists = ['untouched', 'failed', 'offline', 'blocked'] as const;
  return one.awaitsApproval !== other.awaitsApproval || lists.some((list) => one[list].length !== other[list].length);
}
