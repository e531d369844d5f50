import { append } from './data';
import type { Arc } from './graph';

/** For each of `starts` that no earlier group has: all the nodes that arcs join it to, in either direction. */
export function connectedGroups<N>(starts: readonly N[], arcs: readonly Arc<N>[]): N[][] {
  const neighbours = new Map<N, N[]>();
  for (const { from, to } of arcs) {
    append(neighbours, from, to);
    append(neighbours, to, from);
  }
  const seen = new Set<N>();
  const groups: N[][] = [];
  for (const start of starts) {
    if (seen.has(start)) continue;
    const group = new Set([start]);
    // The loop also visits the nodes that it adds.
    for (const node of group) {
      seen.add(node);
      for (const other of neighbours.get(node) ?? []) group.add(other);
    }
    groups.push([...group]);
  }
  return groups;
}
