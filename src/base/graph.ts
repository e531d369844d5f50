import { groupBy } from './data';

/** An edge of a directed graph: `from` waits for `to`. */
export interface Arc<N> {
  readonly from: N;
  readonly to: N;
}

function groupByStart<N, E extends Arc<N>>(edges: Iterable<E>): Map<N, E[]> {
  return groupBy(edges, (edge) => edge.from);
}

/** What Tarjan's algorithm records for each node that it has visited. */
interface Visit {
  /** How many nodes were visited before this one. */
  readonly index: number;
  /** The lowest index of a node that this one can reach, and that is not yet in a component. */
  lowLink: number;
  isInComponent: boolean;
}

/**
 * The strongly connected components. Each comes after the components that it waits for.
 * This is Tarjan's algorithm without recursion, so that a long chain cannot overflow the call stack.
 */
function findComponents<N>(nodes: Iterable<N>, outgoing: ReadonlyMap<N, readonly Arc<N>[]>): N[][] {
  const visits = new Map<N, Visit>();
  // The visited nodes that are not yet in a component.
  const pending: { node: N; visit: Visit }[] = [];
  const stack: { visit: Visit; edges: readonly Arc<N>[]; nextEdge: number; pendingIndex: number }[] = [];
  const components: N[][] = [];

  const enter = (node: N): void => {
    const visit = { index: visits.size, lowLink: visits.size, isInComponent: false };
    visits.set(node, visit);
    stack.push({ visit, edges: outgoing.get(node) ?? [], nextEdge: 0, pendingIndex: pending.length });
    pending.push({ node, visit });
  };

  for (const start of nodes) {
    if (!visits.has(start)) enter(start);
    while (stack.length > 0) {
      const frame = stack[stack.length - 1];
      const { visit, edges } = frame;
      if (frame.nextEdge < edges.length) {
        const { to } = edges[frame.nextEdge];
        frame.nextEdge++;
        const earlierVisit = visits.get(to);
        if (!earlierVisit) enter(to);
        else if (!earlierVisit.isInComponent) visit.lowLink = Math.min(visit.lowLink, earlierVisit.index);
        continue;
      }
      stack.pop();
      const parent = stack.at(-1)?.visit;
      if (parent) parent.lowLink = Math.min(parent.lowLink, visit.lowLink);
      if (visit.lowLink < visit.index) continue;
      const members = pending.splice(frame.pendingIndex);
      for (const member of members) member.visit.isInComponent = true;
      components.push(members.map(({ node }) => node));
    }
  }
  return components;
}

/**
 * The level of each node: one more than the highest level of the nodes that it waits for, and at least its
 * `minimumLevel`. The nodes of a cycle have the same level.
 */
export function levelsOf<N>(
  nodes: Iterable<N>,
  edges: Iterable<Arc<N>>,
  minimumLevel: (node: N) => number = () => 0,
): Map<N, number> {
  const outgoing = groupByStart<N, Arc<N>>(edges);
  const levels = new Map<N, number>();
  for (const component of findComponents(nodes, outgoing)) {
    let level = minimumLevel(component[0]);
    for (const node of component) {
      for (const { to } of outgoing.get(node) ?? []) {
        // A node of the same component has no level yet.
        const dependencyLevel = levels.get(to);
        if (dependencyLevel !== undefined) level = Math.max(level, dependencyLevel + 1);
      }
    }
    for (const node of component) levels.set(node, level);
  }
  return levels;
}

/** The edges that are part of a cycle. */
export function cyclicEdges<N, E extends Arc<N>>(edges: readonly (E & Arc<N>)[]): E[] {
  const outgoing = groupByStart<N, E>(edges);
  const componentOf = new Map<N, N[]>();
  for (const component of findComponents(outgoing.keys(), outgoing)) {
    for (const node of component) componentOf.set(node, component);
  }
  return edges.filter((edge) => componentOf.get(edge.from) === componentOf.get(edge.to));
}

/** Finds the shortest cycle that starts with the edge `first`, by a breadth-first search. */
function shortestCycle<N, E extends Arc<N>>(first: E, outgoing: ReadonlyMap<N, readonly E[]>): E[] {
  // The map is also the queue of the search, because a loop over a map visits the entries that are added to it.
  const reachedBy = new Map<N, E>([[first.to, first]]);
  for (const node of reachedBy.keys()) {
    if (reachedBy.has(first.from)) break;
    for (const edge of outgoing.get(node) ?? []) {
      if (!reachedBy.has(edge.to)) reachedBy.set(edge.to, edge);
    }
  }
  const backwards: E[] = [];
  let edge = reachedBy.get(first.from);
  while (edge && edge !== first) {
    backwards.push(edge);
    edge = reachedBy.get(edge.from);
  }
  return [first, ...backwards.reverse()];
}

/** Rotates a cycle so that it starts with the edge that has the lowest rank. */
function rotateToEarliest<E>(cycle: readonly E[], rankOf: (edge: E) => number): E[] {
  let start = 0;
  for (const [index, edge] of cycle.entries()) {
    if (rankOf(edge) < rankOf(cycle[start])) start = index;
  }
  return [...cycle.slice(start), ...cycle.slice(0, start)];
}

/** A dense graph has more cycles than anyone would read. */
const MAX_CYCLES = 100;

/** Shortest cycles that together contain every cyclic edge. Each starts with its edge that comes first in `edges`. */
export function cyclesOf<N, E extends Arc<N>>(edges: readonly (E & Arc<N>)[]): E[][] {
  const cyclic = cyclicEdges<N, E>(edges);
  const ranks = new Map(cyclic.map((edge, index) => [edge, index]));
  const outgoing = groupByStart<N, E>(cyclic);
  const covered = new Set<E>();
  const cycles: E[][] = [];
  for (const first of cyclic) {
    if (covered.has(first)) continue;
    const cycle = shortestCycle(first, outgoing);
    for (const edge of cycle) covered.add(edge);
    cycles.push(rotateToEarliest(cycle, (edge) => ranks.get(edge) ?? 0));
    if (cycles.length === MAX_CYCLES) break;
  }
  return cycles;
}
