// The arrows between the nodes and folds that a diagram shows.

import { append, groupBy, remember } from '../../base/data';
import type { GraphEdge } from '../graph';
import type { Diagram } from './diagrams';
import { type Item, nodesIn } from './folds';
import type { OrderNode } from './order-graph';

/** A declared order: all of `later` come after all of `earlier`. */
export interface Claim {
  readonly earlier: readonly OrderNode[];
  readonly later: readonly OrderNode[];
}

export interface Arrow {
  readonly from: Item;
  readonly to: Item;
  readonly kind: 'order' | 'cyclic' | 'contains' | 'inferred';
  /** What it stands for. An arrow between folds may stand for many edges. */
  readonly claims: Claim[];
}

function kindOf({ inferred, contains, cyclic }: GraphEdge): Arrow['kind'] {
  if (inferred) return 'inferred';
  if (contains) return 'contains';
  return cyclic ? 'cyclic' : 'order';
}

/** The edges of a diagram. All those at one junction are a single claim. */
export function claimsOf({
  nodes,
  edges,
}: Pick<Diagram, 'nodes' | 'edges'>): (Claim & { kind: Arrow['kind']; junction?: OrderNode })[] {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const earlierAt = new Map<OrderNode, OrderNode[]>();
  const laterAt = new Map<OrderNode, OrderNode[]>();
  const direct = edges.flatMap((edge) => {
    const [from, to] = [byId.get(edge.from), byId.get(edge.to)];
    if (!from || !to) return [];
    if (to.junction) append(earlierAt, to, from);
    else if (from.junction) append(laterAt, from, to);
    else return { earlier: [from], later: [to], kind: kindOf(edge) };
    return [];
  });
  const joined = [...earlierAt].map(([junction, earlier]) => ({
    earlier,
    later: laterAt.get(junction) ?? [],
    kind: 'order' as const,
    junction,
  }));
  return [...direct, ...joined];
}

/** A junction is kept only where several items are shown on both its sides. */
export function arrowsBetween(items: readonly Item[], diagram: Diagram): Arrow[] {
  const shownAs = new Map(items.flatMap((item) => nodesIn(item).map((node) => [node, item] as const)));
  const numbers = new Map<Item, number>();
  const numberOf = (item: Item): number => remember(numbers, item, () => numbers.size);
  const arrows = new Map<string, Arrow>();
  const add = (from: Item, to: Item, kind: Arrow['kind'], claim: Claim): void => {
    const key = [numberOf(from), numberOf(to), kind].join();
    if (from !== to) remember(arrows, key, () => ({ from, to, kind, claims: [] })).claims.push(claim);
  };
  for (const { kind, junction, ...claim } of claimsOf(diagram)) {
    const starts = groupBy(claim.earlier, (node) => shownAs.get(node) ?? node);
    const ends = groupBy(claim.later, (node) => shownAs.get(node) ?? node);
    if (junction && starts.size > 1 && ends.size > 1) {
      for (const [from, earlier] of starts) add(from, junction, kind, { ...claim, earlier });
      for (const [to, later] of ends) add(junction, to, kind, { ...claim, later });
    } else {
      for (const [from, earlier] of starts) for (const [to, later] of ends) add(from, to, kind, { earlier, later });
    }
  }
  return [...arrows.values()];
}
