// Units in one container may share a name. What its steps call each of them then depends on which others there are.
import { cached, groupBy } from '../../base/data';
import type { UnitPair } from '../../model/change';
import { sharesNamespace } from '../../model/inventory';
import type { UnitOutline } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import { nameKeyOf } from './pairs';

/** A unit with steps on one side of a change, and the graph of that side. */
interface Container {
  readonly unit: UnitOutline;
  readonly graph: UnitGraph;
}

/** Returns a function that gives, for a name in the old steps, the name of the same unit in the new ones. */
export function memberRenamer(before: Container, after: Container): (name: string) => string {
  const old = [...before.graph.membersOf(before.unit)];
  const now = groupBy(after.graph.membersOf(after.unit), ([unit]) => nameKeyOf(unit));
  const names = new Map<string, string>();
  for (const [unit, name] of old) {
    const same = now.get(nameKeyOf(unit))?.find(([other]) => sharesNamespace(unit.namespace, other.namespace));
    if (same) names.set(name, same[1]);
  }
  // A unit that is gone may have left its name to another.
  const taken = new Set(names.values());
  return (name) => names.get(name) ?? (taken.has(name) ? `${name} (removed)` : name);
}

const namesakesIn = cached((graph: UnitGraph) => {
  const contained = graph.units.filter((unit) => graph.containedBy(unit));
  const groups = groupBy(contained, (unit) => `${graph.containedBy(unit)?.from.unit}\0${nameKeyOf(unit)}`);
  const differ = (same: readonly UnitOutline[]): boolean =>
    same.some(({ namespace }) => !sharesNamespace(namespace, same[0].namespace));
  return new Set([...groups.values()].filter(differ).flat());
});

/** Whether only its namespace tells a unit from another one in its container, on either side of the change. */
export function hasNamesake({ before, after }: UnitPair, old: UnitGraph, now: UnitGraph): boolean {
  return Boolean((before && namesakesIn(old).has(before)) || (after && namesakesIn(now).has(after)));
}
