// What the reader of a report can mark as failing or offline.

import { append, cached } from '../../base/data';
import { findTarget, targetNamesOf, type UnitOutline } from '../../model/unit';
import { memberId } from '../graph';
import { distinctNames } from './names';
import { isWhole, type OrderModel, type Place } from './order-model';

interface Row {
  /** Shortest first. */
  readonly names: readonly string[];
  readonly places: readonly Place[];
}

/** The cluster that a target runs on, if that is known. */
export function clusterOf(unit: UnitOutline, target: string): string | undefined {
  return findTarget(unit, target)?.cluster ?? (unit.type.targetsAreClusters ? target : undefined);
}

function rowsOf(model: OrderModel): Row[] {
  const { units, nodes } = model;
  const rowIn = (unitId: string, name: string, place: Place): Row => ({
    names: [name, `${name} in ${model.nameOf(unitId)}`],
    places: [place],
  });
  const clusters = new Map<string, Place[]>();
  const outside = new Map<string, Place[]>();
  const others: Row[] = [];
  for (const unit of units.planned) {
    const { id, name, type } = unit;
    for (const { to, text } of units.stepWaitsOf(unit))
      if (to.length === 0) append(outside, text, { unit: id, targets: [text] });
    const targets = targetNamesOf(unit);
    // A canary is marked as a whole.
    if (type.stepsHold === 'progress' && targets.length > 0)
      others.push({ names: [name, model.nameOf(id)], places: [{ unit: id, targets }] });
    for (const target of type.stepsHold === 'progress' ? [] : targets) {
      const cluster = clusterOf(unit, target);
      const node = nodes.get(memberId(id, target));
      const place = node && isWhole(node) ? model.placeOf(node) : { unit: id, targets: [target] };
      if (cluster === undefined) others.push(rowIn(id, target, place));
      else append(clusters, cluster, place);
    }
  }
  const components = [...nodes.values()].filter(({ role }) => role === 'component');
  return [
    ...components.map((node) => rowIn(node.unit, node.label, model.placeOf(node))),
    ...[...clusters].map(([name, places]) => ({ names: [name], places })),
    ...others,
    ...[...outside].map(([name, places]) => ({ names: [name, `${name} (elsewhere)`], places })),
  ];
}

/** The targets under each name that can be marked. Only a cluster's name stands for targets of several units. */
export const markablesOf = cached((model: OrderModel): ReadonlyMap<string, readonly Place[]> => {
  const names = distinctNames(rowsOf(model), (row) => row.names);
  const byName = new Map<string, Place[]>();
  for (const [{ places }, name] of names) for (const place of places) append(byName, name, place);
  return byName;
});

/** Makes a test of whether a target is in one of `places`. */
export function isAmong(places: readonly Place[]): (unitId: string, target: string) => boolean {
  const keys = new Set(places.flatMap(({ unit, targets }) => targets.map((target) => `${unit}\0${target}`)));
  return (unitId, target) => keys.has(`${unitId}\0${target}`);
}
