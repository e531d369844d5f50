import { layOutAcross, layOutDown } from '../analysis/layout';
import { type Arrow, arrowsBetween } from '../analysis/report/arrows';
import type { Diagram } from '../analysis/report/diagrams';
import type { Fold, Item } from '../analysis/report/folds';
import { firstOpenFolds, foldNodes, foldsAround, isFold, nodesIn, shownItems } from '../analysis/report/folds';
import type { OrderNode } from '../analysis/report/order-graph';
import type { Status } from '../analysis/report/what-if';
import { unique } from '../base/data';
import { formatList } from '../base/text';
import { lineOf, pathOf } from './arrow-view';
import { button, html, scrollTo, svg } from './dom';
import { type Box, boxOf } from './node-view';
import { SlicedWork } from './slices';
import type { State } from './state';

/** The room that the style sheet takes at the two sides of a diagram, in pixels. */
const FIGURE_PADDING = 30;

const STOPPED = new Set<Status>(['failing', 'offline', 'blocked', 'untouched']);

/** One diagram, with the folds that are open in it. */
export class DiagramView {
  readonly element = html('figure');
  private readonly items: readonly Item[];
  private readonly openAtFirst: ReadonlySet<Fold>;
  /** The folds that the reader has opened, and those that only the search keeps open. */
  private opened = new Set<Fold>();
  private searched: readonly Fold[] = [];
  private boxes = new Map<Item, Box>();
  private paths = new Map<Arrow, SVGElement>();
  /** The items that have arrows, and their elements. The others are listed below them. */
  private linked = new Map<Item, HTMLElement>();
  private canvas = html('div');
  private readonly checks = new SlicedWork(this.element);

  constructor(
    private readonly state: State,
    private readonly diagram: Diagram,
  ) {
    this.items = foldNodes(diagram.nodes);
    this.openAtFirst = firstOpenFolds(this.items);
  }

  /** Fills the element. `place` must follow, once it is in the document. */
  draw(): void {
    const { state, diagram } = this;
    const shown = shownItems(this.items, new Set([...this.openAtFirst, ...this.opened, ...this.searched]));
    const arrows = arrowsBetween(shown, diagram);
    this.boxes = new Map(shown.map((item) => [item, boxOf(state, item, diagram.titles.length > 1)]));
    this.paths = new Map(arrows.map((arrow) => [arrow, svg('path', {})]));
    const ends = new Set(arrows.flatMap(({ from, to }) => [from, to]));
    const linked = unique([...shown.filter((item) => ends.has(item)), ...ends]);
    this.linked = new Map(
      linked.map((item) => [item, this.boxes.get(item)?.element ?? html('span', { class: 'junction' })]),
    );
    for (const [item, { element }] of this.boxes) {
      element.addEventListener('click', () => this.press(item));
      element.addEventListener('keydown', (event) => this.onKey(event, item));
    }
    // The Tab key stops once in each diagram. The arrow keys move between its nodes.
    this.boxes.get(shown[0])?.element.setAttribute('tabindex', '0');

    const lines = svg('svg', { 'aria-hidden': 'true' }, ...this.paths.values());
    this.canvas = html('div', { class: 'canvas' }, lines, ...this.linked.values());
    const unlinked = [...this.boxes].flatMap(([item, { element }]) => (ends.has(item) ? [] : element));
    this.element.replaceChildren(
      html(
        'figcaption',
        {},
        formatList(diagram.outerTitles, 2),
        this.opened.size > 0 && button('Fold again', () => this.fold()),
      ),
      ...(linked.length > 0 ? [html('div', { class: 'scroller' }, this.canvas)] : []),
      ...(unlinked.length > 0 ? [html('div', { class: 'unlinked' }, ...unlinked)] : []),
    );
    this.paint();
    this.checkArrows();
  }

  /** Lays the boxes out by the sizes that the browser gave them. If that is too wide, arrows run downwards. */
  place(): void {
    if (this.linked.size === 0) return;
    const elements = [...this.linked.values()];
    const sizes = elements.map(({ offsetWidth, offsetHeight }) => ({ width: offsetWidth, height: offsetHeight }));
    const indexes = new Map([...this.linked.keys()].map((item, index) => [item, index]));
    const arcs = [...this.paths.keys()].map(({ from, to }) => ({
      from: indexes.get(from) ?? 0,
      to: indexes.get(to) ?? 0,
    }));
    const room = (this.element.parentElement?.clientWidth ?? 0) - FIGURE_PADDING;
    const across = layOutAcross(sizes, arcs);
    const down = across.width > room ? layOutDown(sizes, arcs) : across;
    const layout = down.width < across.width ? down : across;
    Object.assign(this.canvas.style, { width: `${layout.width}px`, height: `${layout.height}px` });
    for (const [index, { x, y }] of layout.corners.entries())
      Object.assign(elements[index].style, { left: `${x}px`, top: `${y}px` });
    for (const [index, path] of [...this.paths.values()].entries())
      path.setAttribute('d', pathOf(layout.routes[index], layout !== across));
  }

  paint(): void {
    const { selection, query, found, related } = this.state;
    for (const [item, { element, paint }] of this.boxes) {
      const nodes = nodesIn(item);
      const isRelated = nodes.some((node) => related.has(node));
      const isOfInterest = selection
        ? isRelated || nodes.includes(selection)
        : !query || nodes.some((node) => found.has(node));
      const status = paint();
      // What the marks do must stay easy to see, whatever is selected.
      const isHit = this.state.markCount > 0 && STOPPED.has(status);
      element.classList.toggle('related', isRelated);
      element.classList.toggle('faded', !isOfInterest && !isHit);
    }
  }

  /** Simulates whether each declared order holds. Until it is known, the arrow is drawn as not simulated. */
  checkArrows(): void {
    const { paths, state } = this;
    for (const path of paths.values()) path.setAttribute('class', 'edge line-unknown');
    function* check(): Generator<void> {
      for (const [arrow, path] of paths) {
        path.setAttribute('class', `edge line-${yield* lineOf(arrow, state)}`);
        yield;
      }
    }
    this.checks.start(check());
  }

  /** Opens the folds around a node, and scrolls to it. Those around the selection stay open. */
  reveal(node: OrderNode): void {
    const folds = foldsAround(node, this.items).filter((fold) => !this.openAtFirst.has(fold));
    if (node === this.state.selection) for (const fold of folds) this.opened.add(fold);
    else this.searched = folds;
    if (!this.boxes.has(node)) this.redraw();
    const box = this.boxes.get(node);
    if (box) scrollTo(box.element);
  }

  /** Closes what the search has opened, and stops the work for a diagram that may no longer be shown. */
  reset(): void {
    this.searched = [];
    this.checks.stop();
  }

  private redraw(): void {
    this.draw();
    this.place();
  }

  focus(item: Item): void {
    const first = nodesIn(item)[0];
    const shown = [...this.boxes].find(([other]) => nodesIn(other).includes(first));
    shown?.[1].element.focus();
  }

  private fold(): void {
    this.opened = new Set();
    this.searched = [];
    this.redraw();
    this.focus(this.items[0]);
  }

  private press(item: Item): void {
    if (isFold(item)) {
      this.opened.add(item);
      this.redraw();
      this.focus(item);
      return;
    }
    const wasSelected = item === this.state.selection;
    this.state.select(item);
    // A second press takes the keyboard to the answer.
    if (wasSelected) document.getElementById('selection')?.focus();
  }

  /** The first item at the other end of an arrow, past any junction. */
  private neighbour(item: Item, near: 'from' | 'to', far: 'from' | 'to'): Item | undefined {
    const next = [...this.paths.keys()].find((arrow) => arrow[near] === item)?.[far];
    return next && !this.boxes.has(next) ? this.neighbour(next, near, far) : next;
  }

  private onKey(event: KeyboardEvent, item: Item): void {
    const shown = [...this.boxes.keys()];
    const moves = new Map([
      ['ArrowLeft', this.neighbour(item, 'to', 'from')],
      ['ArrowRight', this.neighbour(item, 'from', 'to')],
      ['ArrowUp', shown[shown.indexOf(item) - 1]],
      ['ArrowDown', shown[shown.indexOf(item) + 1]],
    ]);
    if (!moves.has(event.key)) return;
    event.preventDefault();
    const next = moves.get(event.key) ?? item;
    if (!isFold(next)) this.state.select(next);
    this.focus(next);
  }
}
