import { connectedGroups } from '../../base/connected';
import { groupBy, unique } from '../../base/data';
import type { GraphEdge } from '../graph';
import type { OrderGraph, OrderNode } from './order-graph';

/** A part of the graph that has no arrow to the rest. */
export interface Diagram {
  /** The outermost groups of its nodes. */
  readonly titles: readonly string[];
  /** The same, without the units that another one here deploys. */
  readonly outerTitles: readonly string[];
  readonly nodes: readonly OrderNode[];
  readonly edges: readonly GraphEdge[];
}

/** Nodes are in the same diagram if they share an edge or their outermost group. */
export function diagramsOf({ nodes, edges }: OrderGraph): Diagram[] {
  const groupOf = new Map(nodes.map(({ id, groups }) => [id, groups[0] ?? id]));
  const members = groupBy(nodes, ({ id }) => groupOf.get(id));
  const arcs = edges.map(({ from, to }) => ({ from: groupOf.get(from), to: groupOf.get(to) }));
  const leaving = groupBy(edges, ({ from }) => from);
  return connectedGroups([...members.keys()], arcs).map((groups) => {
    const own = groups.flatMap((group) => members.get(group) ?? []);
    const ownEdges = own.flatMap(({ id }) => leaving.get(id) ?? []);
    const titles = unique(own.flatMap((node) => node.groups.slice(0, 1)));
    const nested = new Set(ownEdges.flatMap(({ contains, to }) => (contains ? groupOf.get(to) : [])));
    const outer = titles.filter((title) => !nested.has(title));
    return { titles, outerTitles: outer.length > 0 ? outer : titles, nodes: own, edges: ownEdges };
  });
}
