import { append } from './data';

/** `from` waits for `to`. */
export interface Arc<N> {
  readonly from: N;
  readonly to: N;
}

function outgoing<N, E extends Arc<N>>(edges: Iterable<E>): Map<N, E[]> {
  const result = new Map<N, E[]>();
  for (const edge of edges) append(result, edge.from, edge);
  return result;
}

/** Strongly connected components, each after those that it waits for. Tarjan's method, without recursion. */
function components<N>(nodes: Iterable<N>, out: ReadonlyMap<N, readonly Arc<N>[]>): N[][] {
  const marks = new Map<N, { order: number; low: number; open: boolean }>();
  const open: N[] = [];
  const found: N[][] = [];
  const enter = (node: N) => {
    const mark = { order: marks.size, low: marks.size, open: true };
    marks.set(node, mark);
    return { mark, edges: out.get(node) ?? [], next: 0, depth: open.push(node) - 1 };
  };
  for (const start of nodes) {
    const stack = marks.has(start) ? [] : [enter(start)];
    while (stack.length > 0) {
      const top = stack[stack.length - 1];
      if (top.next < top.edges.length) {
        const { to } = top.edges[top.next++];
        const seen = marks.get(to);
        if (!seen) stack.push(enter(to));
        else if (seen.open) top.mark.low = Math.min(top.mark.low, seen.order);
        continue;
      }
      stack.pop();
      const parent = stack.at(-1);
      if (parent) parent.mark.low = Math.min(parent.mark.low, top.mark.low);
      if (top.mark.low < top.mark.order) continue;
      const component = open.splice(top.depth);
      for (const node of component) marks.set(node, { order: 0, low: 0, open: false });
      found.push(component);
    }
  }
  return found;
}

/** The longest path from each node to one that waits for nothing. The members of a cycle share a level. */
export function levelsOf<N>(
  nodes: Iterable<N>,
  edges: Iterable<Arc<N>>,
  floorOf: (node: N) => number = () => 0,
): Map<N, number> {
  const out = outgoing<N, Arc<N>>(edges);
  const levels = new Map<N, number>();
  for (const component of components(nodes, out)) {
    let level = floorOf(component[0]);
    for (const node of component)
      for (const { to } of out.get(node) ?? [])
        level = Math.max(level, (levels.get(to) ?? Number.NEGATIVE_INFINITY) + 1);
    for (const node of component) levels.set(node, level);
  }
  return levels;
}

/** The edges that lie on some cycle. */
export function cyclicEdges<N, E extends Arc<N>>(edges: readonly (E & Arc<N>)[]): E[] {
  const out = outgoing<N, E>(edges);
  const home = new Map<N, number>();
  for (const [index, component] of components(out.keys(), out).entries())
    for (const node of component) home.set(node, index);
  return edges.filter((edge) => home.get(edge.from) === home.get(edge.to));
}

/** A dense tangle has more cycles than anyone reads. */
const MOST_CYCLES = 100;

/** Shortest cycles that together hold every cyclic edge. Each starts at its earliest edge in `edges`. */
export function cyclesOf<N, E extends Arc<N>>(edges: readonly (E & Arc<N>)[]): E[][] {
  const cyclic = cyclicEdges<N, E>(edges);
  const rank = new Map(cyclic.map((edge, index) => [edge, index]));
  const out = outgoing<N, E>(cyclic);
  const covered = new Set<E>();
  const cycles: E[][] = [];
  for (const first of cyclic) {
    if (covered.has(first)) continue;
    const reachedBy = new Map<N, E>([[first.to, first]]);
    for (const node of reachedBy.keys()) {
      if (reachedBy.has(first.from)) break;
      for (const edge of out.get(node) ?? []) if (!reachedBy.has(edge.to)) reachedBy.set(edge.to, edge);
    }
    const cycle: E[] = [];
    for (let edge = reachedBy.get(first.from); edge; edge = edge === first ? undefined : reachedBy.get(edge.from))
      cycle.push(edge);
    cycle.reverse();
    const start = cycle.reduce(
      (best, edge, index) => ((rank.get(edge) ?? 0) < (rank.get(cycle[best]) ?? 0) ? index : best),
      0,
    );
    for (const edge of cycle) covered.add(edge);
    if (cycles.push([...cycle.slice(start), ...cycle.slice(0, start)]) === MOST_CYCLES) break;
  }
  return cycles;
}
