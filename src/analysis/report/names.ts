import { groupBy } from '../../base/data';

/**
 * A name for each item that no other item has. `namesOf` gives the names to try, shortest first.
 * An item keeps its last name even if that is not its own.
 */
export function distinctNames<T>(items: readonly T[], namesOf: (item: T) => readonly string[]): Map<T, string> {
  const chosen = new Map(items.map((item) => [item, '']));
  let left = items.map((item) => ({ item, names: namesOf(item) }));
  for (let attempt = 0; left.length > 0; attempt++) {
    for (const { item, names } of left) chosen.set(item, names[attempt]);
    const repeated = [...groupBy(left, ({ names }) => names[attempt]).values()].filter((same) => same.length > 1);
    left = repeated.flat().filter(({ names }) => names.length > attempt + 1);
  }
  return chosen;
}
