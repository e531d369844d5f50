// Which targets a release reaches, as the simulator finds it.

import { append, cached, groupBy, uniqueBy } from '../../base/data';
import type { Delivery, Placement } from '../../model/delivery';
import { WAITING } from '../../model/run';
import { pacingOf, type UnitOutline } from '../../model/unit';
import { UnitGraph } from '../../model/unit-graph';
import { attended, type RunRecord, Simulator } from '../simulator';

/**
 * Simulates an update that fails on some targets, and returns a test for the targets that it has then reached. The unit
 * runs alone, and no target is paused or offline, because those states pass and a policy must hold without them.
 */
export function reachOf(outline: UnitOutline, failing: readonly string[]): (target: string) => boolean {
  const unit = attended(outline);
  const fails = new Set(failing);
  const simulator = new Simulator([unit], new UnitGraph([unit], []), { fails: (_, target) => fails.has(target) });
  const { states, indexes } = (simulator.runToEnd().records.get(unit.id) as RunRecord).run;
  return (target) => (states[indexes.get(target) ?? -1] ?? WAITING) !== WAITING;
}

export const namesOf = (placements: readonly Placement[]): string[] => placements.map(({ name }) => name);

/** The checkpoints of each target, as text. The controller treats targets that have the same ones alike. */
export const checkpointsOf = cached((outline: UnitOutline): ((placement: Placement) => string) => {
  const indexes = new Map<string, number[]>();
  for (const [index, { targets }] of pacingOf(outline).checkpoints.entries()) {
    for (const target of targets) append(indexes, target, index);
  }
  return ({ name }) => indexes.get(name)?.join() ?? '';
});

/** The targets of each component that is promoted by itself. Without such components, all are in one list. */
export function byComponent({ open, placements }: Delivery): (readonly Placement[])[] {
  const components = open.promotion?.components;
  if (!components) return [placements];
  const componentOf = new Map(components.flatMap(({ name, targets }) => targets.map((target) => [target, name])));
  return [...groupBy(placements, ({ name }) => componentOf.get(name)).values()];
}

/** Splits targets so that no list has two on one cluster: the first target of each cluster, the second, and so on. */
export function onePerCluster(placements: readonly Placement[]): Placement[][] {
  const lists = new Map<number, Placement[]>();
  for (const onCluster of groupBy(placements, ({ cluster }) => cluster).values()) {
    for (const [index, placement] of onCluster.entries()) append(lists, index, placement);
  }
  return [...lists.values()];
}

/** Keeps one of the lists that have the same clusters at the same checkpoints, so that each is simulated only once. */
export function distinct<List extends readonly Placement[]>(outline: UnitOutline, lists: readonly List[]): List[] {
  if (lists.length < 2) return [...lists];
  const checkpoints = checkpointsOf(outline);
  const keyOf = (list: List): string => list.map((item) => `${item.cluster.name} ${checkpoints(item)}`).join('\n');
  return uniqueBy(lists, keyOf);
}

/** Those of `placements` that can start before their turn. A step's slots are not always filled in name order. */
export function racingAmong({ race, steps }: UnitOutline, placements: readonly Placement[]): Placement[] {
  if (!race) return [];
  const racing = new Set(race.targets);
  const byName = new Map(placements.map((placement) => [placement.name, placement]));
  return steps.flatMap(({ targets, limit }) => {
    const candidates = limit.value === null ? targets.filter((name) => racing.has(name)) : targets;
    const slots = targets.filter((name) => racing.has(name)).length;
    return candidates.flatMap((name) => byName.get(name) ?? []).slice(0, slots);
  });
}
