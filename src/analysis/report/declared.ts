// The orders that are declared around a node, but that the simulation does not show to hold.

import { append, cached } from '../../base/data';
import { type Claim, claimsOf } from './arrows';
import type { OrderGraph, OrderNode } from './order-graph';
import type { Waits } from './waits';

export type Side = keyof Claim;

export interface Unkept {
  /** The order between these and the node does not hold. */
  readonly loose: readonly OrderNode[];
  /** The simulation cannot tell. */
  readonly unknown: readonly OrderNode[];
}

/** For each side, the lists of nodes that are declared to be directly on that side of a node. */
const neighboursIn = cached((graph: OrderGraph) => {
  const lists = {
    earlier: new Map<OrderNode, (readonly OrderNode[])[]>(),
    later: new Map<OrderNode, (readonly OrderNode[])[]>(),
  };
  for (const { kind, earlier, later } of claimsOf(graph)) {
    if (kind !== 'order' && kind !== 'cyclic') continue;
    for (const node of later) append(lists.earlier, node, earlier);
    for (const node of earlier) append(lists.later, node, later);
  }
  return lists;
});

/** It yields wherever the work may pause. */
export function* unkeptOrders(graph: OrderGraph, waits: Waits, node: OrderNode, side: Side): Generator<void, Unkept> {
  const lists = new Set(neighboursIn(graph)[side].get(node));
  const followsAll = !waits.finishes(node);
  // With no simulation to go by, what is declared is all that can be said, so it is followed to its end.
  for (const list of followsAll ? lists : [])
    for (const other of list) for (const next of neighboursIn(graph)[side].get(other) ?? []) lists.add(next);
  const loose: OrderNode[] = [];
  const unknown: OrderNode[] = [];
  for (const other of new Set([...lists].flat())) {
    if (other === node) continue;
    const holding = side === 'earlier' ? waits.holding([other], [node]) : waits.holding([node], [other]);
    if (holding === 'loose') loose.push(other);
    if (holding === 'unknown') unknown.push(other);
    yield;
  }
  return { loose, unknown };
}
