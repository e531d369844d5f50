// What the selected node waits for, and what it holds back.

import { type Side, type Unkept, unkeptOrders } from '../analysis/report/declared';
import type { OrderNode } from '../analysis/report/order-graph';
import { type Stop, withoutRepeats } from '../analysis/report/waits';
import { reachable } from '../base/connected';
import { append, groupBy } from '../base/data';
import { formatList } from '../base/text';
import { formatTargetCount } from '../model/words';
import { bypassTexts } from '../output/bypass-text';
import { noWaitText } from '../output/no-wait-text';
import { isWorkload } from './deployers-view';
import { button, type Child, html, muted, paged } from './dom';
import { fullNameOf } from './node-view';
import type { State } from './state';

const UNKEPT_TITLES: Record<Side, Record<keyof Unkept, string>> = {
  earlier: { loose: 'Declared after, but does not wait for', unknown: 'Declared after, not simulated' },
  later: { loose: 'Declared before, but does not hold back', unknown: 'Declared before, not simulated' },
};
const NODES_SHOWN = 12;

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
  const byTitle = [...groupBy(withoutRepeats(nodes, state.model), ({ groups }) => groups[0] ?? '')];
  const buttonOf = (node: OrderNode): HTMLElement =>
    nodeButton(state, node, node.role === 'absent' ? node.detail : noteOf?.(node));
  return paged('node-lists', byTitle, 6, ([title, members]) =>
    html('div', {}, title && muted(title), paged('chips', members, NODES_SHOWN, buttonOf)),
  );
}

/** Says how a node stops, unless none of it ever starts. */
function stopText({ model }: State, node: OrderNode, stop?: Stop): string {
  const total = model.placeOf(node).targets.length;
  if (stop && stop.count < total) return `${stop.count} of ${total}`;
  return stop?.hasStarted ? 'cannot finish' : '';
}

function conditionText({ model, units }: State, node: OrderNode): string {
  if (node.role === 'absent') return 'It never becomes ready, so';
  const { unit, targets } = model.placeOf(node);
  const count = targets.length;
  const type = units.find(unit)?.type;
  return type?.stepsHold === 'targets' && count > 1
    ? `If it fails on its ${formatTargetCount(type.words, count)},`
    : 'If it fails,';
}

/** What to say in place of an empty list. */
function nothingView(state: State, node: OrderNode, { unknown }: Unkept): HTMLElement {
  const { waits } = state;
  const isStuck = waits.hasRun(node) && !waits.finishes(node);
  if (isStuck) return html('p', {}, 'The simulation cannot tell: it never finishes, even if nothing fails.');
  const isPartial = unknown.length > 0 || isWorkload(state, node.unit);
  return html('p', {}, isPartial ? 'Nothing that can be simulated.' : 'Nothing.');
}

function unkeptViews(state: State, node: OrderNode, side: Side, { loose, unknown }: Unkept): Child[] {
  const { model, choices } = state;
  const reasonFor = (other: OrderNode): string =>
    side === 'earlier'
      ? noWaitText(model, other, node, choices.firstInstall)
      : noWaitText(model, node, other, choices.firstInstall);
  const reasonView = ([reason, nodes]: [string, OrderNode[]]): HTMLElement =>
    html('div', { class: 'reason warning' }, nodeList(state, nodes), html('p', {}, reason));
  const titles = UNKEPT_TITLES[side];
  return [
    loose.length > 0 && group(titles.loose, paged('reasons', [...groupBy(loose, reasonFor)], 3, reasonView)),
    unknown.length > 0 && group(titles.unknown, nodeList(state, unknown)),
  ];
}

/** Says which of the waits between a node and `others` a real update can get past. `side` is where the others are. */
function bypassViews({ model, choices }: State, node: OrderNode, side: Side, others: readonly OrderNode[]): Child[] {
  if (choices.firstInstall) return [];
  const listed = withoutRepeats(others, model);
  const byText = new Map<string, OrderNode[]>();
  for (const other of listed) {
    const texts = side === 'earlier' ? bypassTexts(model, other, node) : bypassTexts(model, node, other);
    for (const text of texts) append(byText, text, other);
  }
  return [...byText].map(([text, nodes]) => {
    const which =
      nodes.length < listed.length
        ? ` for ${formatList(
            nodes.map(({ label }) => label),
            3,
          )}`
        : '';
    return html('p', { class: 'reason warning bypass' }, html('b', {}, `Not guaranteed${which}. `), text);
  });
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
        `The controller does not wait because of this need${ordered.has(other) ? ', but it does because of the declared order' : ''}.`,
      ),
    );
  const title = own === 'to' ? 'Needs resources from' : 'Provides resources to';
  return links.length > 0 && group(title, paged('reasons', links, 3, view));
}

/** A component also waits for some that it does not come after, because they take each step together. */
function componentNotes({ data }: State, node: OrderNode): ((other: OrderNode) => string) | undefined {
  if (node.role !== 'component') return undefined;
  const arriving = groupBy(data.graph.edges, ({ to }) => to);
  const earlier = reachable([node.id], (id) => arriving.get(id)?.map(({ from }) => from));
  return ({ id, unit }) => (unit === node.unit && !earlier.has(id) ? 'between steps' : '');
}

/** Finds what a node waits for. That may take long, so `element` shows the nearest nodes in the meantime. */
function* findAwaited(state: State, node: OrderNode, element: HTMLElement): Generator<void, OrderNode[]> {
  const awaited: OrderNode[] = [];
  const progress = html('p', { class: 'muted' });
  element.append(progress);
  for (const other of state.waits.awaitedBy(node)) {
    if (other && awaited.push(other) === NODES_SHOWN) progress.before(nodeList(state, awaited));
    progress.textContent = `Still simulating. Found so far: ${awaited.length}.`;
    yield;
  }
  return awaited;
}

/** Fills `element`, and yields wherever the work may pause. */
export function* answer(state: State, node: OrderNode, element: HTMLElement): Generator<void> {
  const { waits, model, data } = state;
  const canFail = waits.canFail(node);
  const stops = canFail ? waits.heldBackBy(node) : new Map<OrderNode, Stop>();
  const later = yield* unkeptOrders(data.graph, waits, node, 'later');
  const heldBack =
    stops.size === 0
      ? [nothingView(state, node, later)]
      : [
          html('p', { class: 'muted' }, `${conditionText(state, node)} these stop:`),
          nodeList(state, [...stops.keys()], (other) => stopText(state, other, stops.get(other))),
          ...bypassViews(state, node, 'later', [...stops.keys()]),
        ];
  const waitsFor = html('div');
  element.append(
    html('div', {}, waits.hasRun(node) && group('Waits for', waitsFor), canFail && group('Holds back', ...heldBack)),
  );

  const awaited = waits.hasRun(node) ? yield* findAwaited(state, node, waitsFor) : [];
  const earlier = yield* unkeptOrders(data.graph, waits, node, 'earlier');
  const gateNote = model.waitsAtGate(node, waits.firstInstall) && html('p', {}, 'An approval at its gate.');
  const nodes =
    awaited.length > 0
      ? nodeList(state, awaited, componentNotes(state, node))
      : !gateNote && nothingView(state, node, earlier);
  waitsFor.replaceChildren(html('div', {}, nodes, ...bypassViews(state, node, 'earlier', awaited), gateNote));
  state.relate([...awaited, ...stops.keys()]);

  const rest = [
    ...unkeptViews(state, node, 'earlier', earlier),
    ...unkeptViews(state, node, 'later', later),
    inferredView(state, node, 'to', new Set(awaited)),
    inferredView(state, node, 'from', new Set(stops.keys())),
  ];
  element.append(html('div', {}, ...rest));
}
