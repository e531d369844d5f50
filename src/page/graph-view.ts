import type { GraphNode } from '../analysis/graph';
import type { Diagram, Point } from '../analysis/layout';
import { html, muted, paged, svg } from './dom';
import type { State, Status } from './state';
import { chip, STATUSES } from './status';

/** An SVG path through the points, with rounded bends. */
function curve(points: readonly Point[]): string {
  const first = points[0];
  const last = points[points.length - 1];
  const bends = points.slice(1, -1).map(({ x, y }, index) => {
    const next = points[index + 2];
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return `M${first.x} ${first.y}${bends.join('')}L${last.x} ${last.y}`;
}

export function graphView(state: State): HTMLElement {
  const boxes = new Map<GraphNode, SVGElement>();
  const arrows = new Map<SVGElement, string>();
  /** The ids of the selected node and of everything that it waits for. */
  let path = new Set<string>();

  const paintBox = (node: GraphNode, box: SVGElement): void => {
    const status = state.statusOf(node.unit, state.targetsIn(node));
    const isOnPath = path.has(node.id);
    const isFaded = state.query ? !state.matchesNode(node) : path.size > 0 && !isOnPath;
    box.setAttribute('class', `node ${status}`);
    box.classList.toggle('on-path', isOnPath);
    box.classList.toggle('faded', isFaded);
    box.setAttribute('aria-pressed', String(node === state.selection));
    const sign = box.querySelector('.sign');
    if (sign) sign.textContent = STATUSES[status].sign;
  };
  const paintArrow = (arrow: SVGElement, to: string): boolean => arrow.classList.toggle('on-path', path.has(to));

  const onKey = (event: KeyboardEvent, node: GraphNode, siblings: readonly GraphNode[]): void => {
    const index = siblings.indexOf(node);
    const moves: Record<string, GraphNode | undefined> = {
      Enter: node,
      ' ': node,
      ArrowLeft: state.before(node)[0],
      ArrowRight: state.after(node)[0],
      ArrowUp: siblings[index - 1],
      ArrowDown: siblings[index + 1],
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    const next = moves[event.key] ?? node;
    state.select(next);
    boxes.get(next)?.focus();
  };

  const draw = (diagram: Diagram): HTMLElement => {
    const siblings = diagram.nodes.flatMap((id) => state.nodes.get(id) ?? []);
    const caption = html('figcaption', {}, diagram.title);
    if (diagram.boxes.length === 0)
      return html(
        'figure',
        {},
        caption,
        muted(`This diagram is too large to draw. Use the search to find any of its ${siblings.length} nodes.`),
      );
    const lines = diagram.arrows.map(({ to, points, cyclic }) => {
      const arrow = svg('path', { class: cyclic ? 'edge cyclic' : 'edge', d: curve(points) });
      arrows.set(arrow, to);
      paintArrow(arrow, to);
      return arrow;
    });
    const shapes = diagram.boxes.map(({ x, y, width, height, label, caption }, index) => {
      const node = siblings[index];
      const box = svg(
        'g',
        {
          transform: `translate(${x - width / 2} ${y - height / 2})`,
          role: 'button',
          // The Tab key stops once in each diagram. The arrow keys move between its nodes.
          tabindex: index === 0 ? 0 : -1,
          'aria-label': [node.label, node.groups[0]].filter(Boolean).join(' in '),
        },
        svg('title', {}, [node.label, node.detail].filter(Boolean).join(': ')),
        svg('rect', { width, height, rx: 7 }),
        svg('text', { class: 'sign', x: 8, y: 18 }),
        svg('text', { class: 'label', x: 21, y: 19 }, label),
        svg('text', { class: 'caption', x: 21, y: 35 }, caption),
      );
      box.addEventListener('click', () => state.select(node));
      box.addEventListener('keydown', (event) => onKey(event, node, siblings));
      boxes.set(node, box);
      paintBox(node, box);
      return box;
    });
    return html(
      'figure',
      {},
      caption,
      svg('svg', { width: diagram.width, height: diagram.height }, ...lines, ...shapes),
    );
  };

  const list = html('div');
  state.watch(['query'], () => {
    boxes.clear();
    arrows.clear();
    const found = state.data.diagrams.filter(({ nodes }) =>
      nodes.flatMap((id) => state.nodes.get(id) ?? []).some((node) => state.matchesNode(node)),
    );
    list.replaceChildren(found.length > 0 ? paged('diagrams', found, 24, draw) : muted('There is nothing to draw.'));
  });
  state.watch(['marks', 'selection'], () => {
    const { selection } = state;
    path = new Set((selection ? [selection, ...state.ancestors(selection)] : []).map(({ id }) => id));
    for (const [node, box] of boxes) paintBox(node, box);
    for (const [arrow, to] of arrows) paintArrow(arrow, to);
  });

  const arrowHead = svg(
    'marker',
    { id: 'head', viewBox: '0 0 8 8', refX: 8, refY: 4, markerWidth: 5, markerHeight: 5, orient: 'auto' },
    svg('path', { d: 'M0 0L8 4L0 8z' }),
  );
  const legend: Status[] = ['started', 'failing', 'offline', 'blocked', 'untouched'];
  return html(
    'section',
    { id: 'graph' },
    html(
      'div',
      { class: 'heading' },
      html('h2', {}, 'Order'),
      ...legend.map((status) => chip(STATUSES[status].text, status)),
    ),
    svg('svg', { class: 'definitions', width: 0, height: 0, 'aria-hidden': 'true' }, arrowHead),
    list,
  );
}
