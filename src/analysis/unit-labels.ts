// Tells apart units that have the same kind and name, such as the Rollouts of a workload's steps.

import { groupBy, unique } from '../base/data';
import type { Unit } from '../model/unit';
import type { UnitGraph } from '../model/unit-graph';

export interface Placed {
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  readonly file: string;
  /** The name of the outermost unit that contains it. */
  readonly root?: string;
}

/** Each path without the parts at its start and its end that all of them share. At least one part stays. */
function differingParts(files: readonly string[]): string[] {
  const paths = files.map((file) => file.split('/'));
  const shortest = Math.min(...paths.map(({ length }) => length));
  const isShared = (index: number): boolean => paths.every((parts) => parts.at(index) === paths[0].at(index));
  let [start, end] = [0, 0];
  while (start < shortest - 1 && isShared(start)) start++;
  while (start + end < shortest - 1 && isShared(-1 - end)) end++;
  return paths.map((parts) => parts.slice(start, parts.length - end).join('/'));
}

function placesInRoot(namesakes: readonly Placed[]): (string | undefined)[] {
  if (namesakes.length === 1) return [undefined];
  const namespaces = namesakes.map(({ namespace }) => namespace);
  if (unique(namespaces).length === namesakes.length) return namespaces;
  const files = namesakes.map(({ file }) => file);
  return unique(files).length > 1 ? differingParts(files) : namespaces;
}

function placesOf(namesakes: readonly Placed[]): string[] {
  const byRoot = groupBy(namesakes, ({ root }) => root);
  const places = new Map<Placed, string>();
  for (const [root, same] of byRoot) {
    const under = byRoot.size > 1 && root && `under ${root}`;
    for (const [index, place] of placesInRoot(same).entries())
      places.set(same[index], [place, under].filter(Boolean).join(', '));
  }
  return namesakes.map((one) => places.get(one) ?? '');
}

/** What sets apart each item that has the kind and the name of another. */
export function placesOfNamesakes<T>(items: readonly T[], describe: (item: T) => Placed): Map<T, string> {
  const places = new Map<T, string>();
  const described = items.map((item) => ({ item, ...describe(item) }));
  for (const namesakes of groupBy(described, ({ kind, name }) => `${kind} ${name}`).values()) {
    const found = placesOf(namesakes);
    if (unique(found).length > 1) for (const [index, { item }] of namesakes.entries()) places.set(item, found[index]);
  }
  return places;
}

/** Returns a function that gives the name of an item. If another has that name too, it adds the place: `web (prod)`. */
export function labellerOf<T>(items: readonly T[], describe: (item: T) => Placed): (item: T) => string {
  const places = placesOfNamesakes(items, describe);
  return (item) => describe(item).name + (places.get(item) ? ` (${places.get(item)})` : '');
}

export function placedIn(graph: UnitGraph<Unit>, unit: Unit): Placed {
  const { type, name, namespace, file } = unit;
  return { kind: type.kind, name, namespace, file, root: graph.containersOf(unit).at(-1)?.name };
}
