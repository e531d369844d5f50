import { append } from './data';
import type { Arc } from './graph';

/** `starts`, and then all that `next` leads to at any depth, nearest first. A cycle is followed only once. */
export function reachable<N>(starts: Iterable<N>, next: (node: N) => Iterable<N> | undefined): Set<N> {
  const found = new Set(starts);
  // The loop also visits the nodes that it adds.
  for (const node of found) for (const other of next(node) ?? []) found.add(other);
  return found;
}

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
    const group = reachable([start], (node) => neighbours.get(node));
    for (const node of group) seen.add(node);
    groups.push([...group]);
  }
  return groups;
}
