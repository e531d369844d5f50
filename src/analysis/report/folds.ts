// Folds the nodes of a large diagram into a tree, so that only a few need to be drawn at a time.

import { groupBy } from '../../base/data';
import type { OrderNode } from './order-graph';

/** Nodes that are drawn as one until the reader opens it. */
export interface Fold {
  readonly label: string;
  readonly items: readonly Item[];
  /** All the nodes in it, at any depth. */
  readonly nodes: readonly OrderNode[];
  /** It is a part of a list that is too long. These are the labels at its two ends. */
  readonly range?: readonly [first: string, last: string];
}

export type Item = OrderNode | Fold;

export const isFold = (item: Item): item is Fold => 'items' in item;
export const nodesIn = (item: Item): readonly OrderNode[] => (isFold(item) ? item.nodes : [item]);

/** How many items a diagram shows at first, at most. */
const MAX_SHOWN = 48;
/** How many items one fold adds when it is opened, at most. */
const MAX_ITEMS = 24;

function rangeOf(items: readonly Item[]): Item {
  if (items.length === 1) return items[0];
  const [first, last] = [items[0], items[items.length - 1]];
  const from = (isFold(first) && first.range?.[0]) || first.label;
  const to = (isFold(last) && last.range?.[1]) || last.label;
  return { label: `${from} … ${to}`, items, nodes: items.flatMap(nodesIn), range: [from, to] };
}

function inRanges(items: readonly Item[]): readonly Item[] {
  if (items.length <= MAX_ITEMS) return items;
  const parts = groupBy(items.entries(), ([index]) => Math.floor(index / MAX_ITEMS));
  return inRanges([...parts.values()].map((part) => rangeOf(part.map(([, item]) => item))));
}

function itemsOf(nodes: readonly OrderNode[], depth: number): readonly Item[] {
  const groups = groupBy(nodes, (node) => node.folds[depth] ?? node);
  const items = [...groups].map(([label, members]): Item => {
    if (typeof label !== 'string' || members.length === 1) return members[0];
    const inner = itemsOf(members, depth + 1);
    // A fold that would open to nothing but another fold takes the content of that one.
    const [only] = inner;
    return { label, items: inner.length === 1 && isFold(only) ? only.items : inner, nodes: members };
  });
  return inRanges(items);
}

/** The outermost items of a diagram. Junctions are in no fold. */
export function foldNodes(nodes: readonly OrderNode[]): readonly Item[] {
  const members = nodes.filter(({ junction }) => !junction);
  if (members.length <= MAX_SHOWN) return members;
  const items = itemsOf(members, 0);
  return items.length === 1 && isFold(items[0]) ? items[0].items : items;
}

/** The folds that are open at first: the smallest, as long as there is room. */
export function firstOpenFolds(items: readonly Item[]): Set<Fold> {
  const open = new Set<Fold>();
  let shown = items.length;
  const folds = items.filter(isFold).filter(({ range, items }) => !range && !items.some(isFold));
  for (const fold of folds.sort((a, b) => a.items.length - b.items.length)) {
    shown += fold.items.length - 1;
    if (shown <= MAX_SHOWN) open.add(fold);
  }
  return open;
}

/** The folds that hide a node, outermost first. */
export function foldsAround(node: OrderNode, items: readonly Item[]): Fold[] {
  const fold = items.filter(isFold).find(({ nodes }) => nodes.includes(node));
  return fold ? [fold, ...foldsAround(node, fold.items)] : [];
}

export function shownItems(items: readonly Item[], open: ReadonlySet<Fold>): Item[] {
  return items.flatMap((item) => (isFold(item) && open.has(item) ? shownItems(item.items, open) : [item]));
}
