import { groupBy } from '../../base/data';
import type { Unit } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';

/** What can tell units apart, the easiest to read first. An id always does. */
const DIFFERENCES: readonly ((unit: Unit, container?: Unit) => string | undefined)[] = [
  (_, container) => container && `under ${container.name}`,
  ({ namespace }) => namespace && `in ${namespace}`,
  ({ file }) => file,
  ({ document }) => document.renderedBy && `for ${document.renderedBy.name}`,
  ({ document }) => document.renderedBy?.file && `from ${document.renderedBy.file}`,
  ({ id }) => id,
];

/** For each unit that shares its kind and name with another, such as a copy in each overlay: what sets it apart. */
export function distinctionsOf(units: readonly Unit[], graph: UnitGraph<Unit>): Map<string, string> {
  const containerOf = (unit: Unit): Unit | undefined => graph.find(graph.containedBy(unit)?.from.unit ?? '');
  const namesakes = [...groupBy(units, ({ type, name }) => `${type.kind} ${name}`).values()];
  const entries = namesakes
    .filter((same) => same.length > 1)
    .flatMap((same) => {
      const difference = DIFFERENCES.find(
        (of) => new Set(same.map((unit) => of(unit, containerOf(unit)))).size === same.length,
      );
      return same.map((unit) => [unit.id, difference?.(unit, containerOf(unit)) || unit.file] as const);
    });
  return new Map(entries);
}
