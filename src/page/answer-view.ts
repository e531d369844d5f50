// What the selected node waits for, and what it holds back.

import { claimsOf } from '../analysis/report/arrows';
import type { OrderNode } from '../analysis/report/order-graph';
import { type Stop, withoutRepeats } from '../analysis/report/waits';
import { cached, groupBy } from '../base/data';
import { formatTargetCount } from '../model/words';
import { noWaitText } from '../output/no-wait-text';
import { button, type Child, html, muted, paged } from './dom';
import { fullNameOf } from './node-view';
import type { State } from './state';

const claimsIn = cached(claimsOf);

function group(title: string, ...content: Child[]): HTMLElement {
  return html('div', { role: 'group', 'aria-label': title }, html('h4', {}, title), ...content);
}

function nodeButton(state: State, node: OrderNode, note?: string): HTMLElement {
  const element = button(node.label, () => state.select(node), { 'aria-label': fullNameOf(node) });
  if (note) {
    element.append(' ', muted(note));
    element.title = note;
  }
  return element;
}

/** Lists nodes under the titles of their units. */
function nodeList(state: State, nodes: readonly OrderNode[], noteOf?: (node: OrderNode) => string): HTMLElement {
  const byTitle = [...groupBy(nodes, ({ groups }) => groups[0] ?? '')];
  return paged('node-lists', byTitle, 6, ([title, members]) =>
    html(
      'div',
      {},
      title && muted(title),
      paged('chips', members, 12, (node) => nodeButton(state, node, noteOf?.(node))),
    ),
  );
}

/** Says how a node stops, unless none of it ever starts. */
function stopText({ model }: State, node: OrderNode, stop?: Stop): string {
  const total = model.placeOf(node).targets.length;
  if (stop && stop.count < total) return `${stop.count} of ${total}`;
  return stop?.hasStarted ? 'cannot finish' : '';
}

function heldBackView(state: State, node: OrderNode, stops: ReadonlyMap<OrderNode, Stop>): HTMLElement {
  const count = state.model.placeOf(node).targets.length;
  const type = state.units.find(node.unit)?.type;
  const isMany = type?.stepsHold === 'targets' && count > 1;
  const failure = isMany ? `If it fails on all ${formatTargetCount(type.words, count)}` : 'If it fails';
  const condition = node.role === 'absent' ? 'It never becomes ready, so' : `${failure},`;
  if (stops.size === 0) return group('Holds back', html('p', {}, `Nothing. ${condition} all the rest goes on.`));
  return group(
    'Holds back',
    html('p', { class: 'muted' }, `${condition} these stop:`),
    nodeList(state, withoutRepeats([...stops.keys()]), (other) => stopText(state, other, stops.get(other))),
  );
}

/** The orders that are declared next to a node, but that the simulation does not show to hold. */
function* unkeptOrders(state: State, node: OrderNode, side: 'earlier' | 'later'): Generator<void, Child[]> {
  const { waits, model } = state;
  const own = side === 'earlier' ? 'later' : 'earlier';
  const claims = claimsIn(state.data.graph).filter(({ kind }) => kind === 'order' || kind === 'cyclic');
  const loose = new Map<OrderNode, string>();
  const unknown: OrderNode[] = [];
  for (const other of new Set(claims.flatMap((claim) => (claim[own].includes(node) ? claim[side] : [])))) {
    const [earlier, later] = side === 'earlier' ? [other, node] : [node, other];
    const holding = waits.holding([earlier], [later]);
    if (holding === 'loose') loose.set(other, noWaitText(model, earlier, later, waits.firstInstall));
    if (holding === 'unknown') unknown.push(other);
    yield;
  }
  const byReason = [...groupBy(loose.keys(), (other) => loose.get(other) ?? '')];
  const reasonView = ([reason, nodes]: [string, OrderNode[]]): HTMLElement =>
    html('div', { class: 'reason warning' }, nodeList(state, nodes), html('p', {}, reason));
  const [looseTitle, unknownTitle] =
    side === 'earlier'
      ? ['Declared after, but does not wait for', 'Declared after, not simulated']
      : ['Declared before, but does not hold back', 'Declared before, not simulated'];
  return [
    loose.size > 0 && group(looseTitle, paged('reasons', byReason, 3, reasonView)),
    unknown.length > 0 &&
      group(
        unknownTitle,
        nodeList(state, unknown, (other) => (other.role === 'absent' && other.detail) || ''),
      ),
  ];
}

/** The dependencies that resources show, at one end of which the node is. */
function inferredView(state: State, node: OrderNode, own: 'from' | 'to', ordered: ReadonlySet<OrderNode>): Child {
  const edges = state.data.graph.edges.filter((edge) => edge.inferred && edge[own] === node.id);
  const links = edges.flatMap(({ from, to, needs = [] }) => {
    const other = state.model.nodes.get(own === 'to' ? from : to);
    return other ? { other, needs } : [];
  });
  const view = ({ other, needs }: (typeof links)[number]): HTMLElement =>
    html(
      'div',
      { class: 'reason inferred' },
      nodeButton(state, other),
      ...needs.map((need) => html('p', {}, need)),
      html(
        'p',
        { class: 'muted' },
        ordered.has(other) ? 'The order above puts the two in turn.' : 'Nothing waits because of this.',
      ),
    );
  return (
    links.length > 0 &&
    group(own === 'to' ? 'Needs resources of' : 'Has resources needed by', paged('reasons', links, 3, view))
  );
}

/** Fills `element`, and yields wherever the work may pause. */
export function* answer(state: State, node: OrderNode, element: HTMLElement): Generator<void> {
  const { waits } = state;
  const isSimulated = waits.canFail(node);
  const stops = isSimulated ? waits.heldBackBy(node) : new Map<OrderNode, Stop>();
  const hasWaits = isSimulated && node.role !== 'absent' && (node.role !== 'awaited' || node.holder !== undefined);
  const progress = html('p', { class: 'muted' });
  const waitsFor = group('Waits for', progress);
  element.replaceChildren(...(hasWaits ? [waitsFor] : []), ...(isSimulated ? [heldBackView(state, node, stops)] : []));

  const awaited: OrderNode[] = [];
  let tried = 0;
  for (const other of hasWaits ? waits.awaitedBy(node) : []) {
    if (other) awaited.push(other);
    progress.textContent = `Simulating failures: ${++tried} so far.`;
    yield;
  }
  const nothing = waits.finishes(node) ? 'Nothing.' : 'It never finishes, even if nothing fails.';
  progress.replaceWith(awaited.length > 0 ? nodeList(state, withoutRepeats(awaited)) : html('p', {}, nothing));
  state.relate([...awaited, ...stops.keys()]);

  const rest = [
    ...(yield* unkeptOrders(state, node, 'earlier')),
    ...(yield* unkeptOrders(state, node, 'later')),
    inferredView(state, node, 'to', new Set(awaited)),
    inferredView(state, node, 'from', new Set(stops.keys())),
  ];
  element.append(html('div', {}, ...rest));
}
