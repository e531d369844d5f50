import { groupBy } from '../../base/data';
import type { Unit } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import { placedIn, placesOfNamesakes } from '../unit-labels';

/** For each unit that shares its kind and name with another, such as a copy in each overlay: what sets it apart. */
export function distinctionsOf(units: readonly Unit[], graph: UnitGraph<Unit>): Map<string, string> {
  const places = placesOfNamesakes(units, (unit) => placedIn(graph, unit));
  // The easiest to read comes first. An id always tells units apart.
  const differences: ((unit: Unit) => string | undefined)[] = [
    (unit) => places.get(unit),
    ({ document }) => document.renderedBy && `for ${document.renderedBy.name}`,
    ({ document }) => document.renderedBy?.file && `from ${document.renderedBy.file}`,
    ({ id }) => id,
  ];
  const namesakes = [...groupBy(units, ({ type, name }) => `${type.kind} ${name}`).values()];
  const entries = namesakes
    .filter((same) => same.length > 1)
    .flatMap((same) => {
      const difference = differences.find((of) => new Set(same.map(of)).size === same.length);
      return same.map((unit) => [unit.id, difference?.(unit) || unit.file] as const);
    });
  return new Map(entries);
}
