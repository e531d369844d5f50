import { type Diagram, diagramsOf } from '../analysis/report/diagrams';
import { cached, unique } from '../base/data';
import { formatCount } from '../base/text';
import { arrowHeads } from './arrow-view';
import { DiagramView } from './diagram-view';
import { button, html, muted, paged } from './dom';
import { legendView } from './legend-view';
import { fullNameOf } from './node-view';
import type { State } from './state';

const PAGE_SIZE = 24;

function foundView(state: State): HTMLElement {
  const found = [...state.found];
  if (found.length === 0) return html('p', { class: 'muted' }, 'The search finds no node.');
  return html(
    'div',
    { class: 'found', role: 'group', 'aria-label': 'Found' },
    muted(`Found ${formatCount(found.length, 'node')}`),
    paged('chips', found, 4, (node) => button(fullNameOf(node), () => state.select(node))),
  );
}

export function graphView(state: State): HTMLElement {
  const diagrams = diagramsOf(state.data.graph);
  const diagramOf = new Map(diagrams.flatMap((diagram) => diagram.nodes.map((node) => [node, diagram] as const)));
  const viewOf = cached((diagram: Diagram) => new DiagramView(state, diagram));
  const drawn = new Set<DiagramView>();
  const list = html('div');
  const searchResult = html('div');

  const draw = (diagram: Diagram): HTMLElement => {
    const view = viewOf(diagram);
    drawn.add(view);
    view.draw();
    // By then it is in the document, where its boxes have sizes.
    queueMicrotask(() => view.place());
    return view.element;
  };
  /** `first` is listed even if the search does not find it. */
  const drawList = (first?: Diagram): void => {
    for (const view of drawn) view.reset();
    drawn.clear();
    const found = state.query ? [...state.found].flatMap((node) => diagramOf.get(node) ?? []) : diagrams;
    list.replaceChildren(paged('diagrams', unique(first ? [first, ...found] : found), PAGE_SIZE, draw));
  };

  state.watch(['query'], () => {
    searchResult.replaceChildren(...(state.query ? [foundView(state)] : []));
    drawList();
  });
  state.watch(['marks', 'selection', 'related'], () => {
    for (const view of drawn) view.paint();
  });
  state.watch(['selection'], () => {
    // When the selection is closed, the focus goes back to its node.
    const { node } = state.revealed;
    const diagram = node && !state.selection && document.activeElement?.closest('aside') && diagramOf.get(node);
    if (diagram) viewOf(diagram).focus(node);
  });
  state.watch(['mode'], () => {
    for (const view of drawn) view.checkArrows();
  });
  state.watch(['reveal'], () => {
    const { node } = state.revealed;
    const diagram = node && diagramOf.get(node);
    if (!node || !diagram) return;
    if (!drawn.has(viewOf(diagram))) drawList(diagram);
    queueMicrotask(() => viewOf(diagram).reveal(node));
  });
  addEventListener('resize', () => {
    for (const view of drawn) view.place();
  });

  const subtitle = muted('');
  state.watch(['mode'], () => {
    const release = state.choices.firstInstall ? 'a first install' : 'the next update';
    const contrast = state.hasLiveStatus ? ', not the live status' : '';
    subtitle.textContent =
      state.shown.length > 0
        ? `The colours are a simulation of ${release}${contrast}. Select a node to see what it waits for.`
        : 'Select a node to see what it deploys.';
  });
  return html(
    'section',
    { id: 'graph' },
    html('div', { class: 'heading' }, html('h2', {}, 'Order'), subtitle),
    arrowHeads(),
    legendView(list),
    searchResult,
    list,
  );
}
