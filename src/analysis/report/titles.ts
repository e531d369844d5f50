import { groupBy } from '../../base/data';
import type { Unit } from '../../model/unit';

/** What can tell units apart, the easiest to read first. An id always does. */
const DIFFERENCES: readonly ((unit: Unit) => string | undefined)[] = [
  ({ namespace }) => namespace && `in ${namespace}`,
  ({ file }) => file,
  ({ document }) => document.renderedBy && `for ${document.renderedBy.name}`,
  ({ document }) => document.renderedBy?.file && `from ${document.renderedBy.file}`,
  ({ id }) => id,
];

/** For each unit that shares its kind and name with another, such as a copy in each overlay: what sets it apart. */
export function distinctionsOf(units: readonly Unit[]): Map<string, string> {
  const namesakes = [...groupBy(units, ({ type, name }) => `${type.kind} ${name}`).values()];
  const entries = namesakes
    .filter((same) => same.length > 1)
    .flatMap((same) => {
      const difference = DIFFERENCES.find((of) => new Set(same.map(of)).size === same.length);
      return same.map((unit) => [unit.id, difference?.(unit) || unit.file] as const);
    });
  return new Map(entries);
}
