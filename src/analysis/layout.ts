// Places boxes in layers, so that arrows run one way and pass between the boxes.

import { groupBy } from '../base/data';
import { type Arc, cyclicEdges, levelsOf } from '../base/graph';

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Layout extends Size {
  /** The top left corner of each box. */
  readonly corners: readonly Point[];
  /** For each arrow, the two points at which it enters and leaves each layer on its way. */
  readonly routes: readonly (readonly Point[])[];
}

/** A box, or the room that a passing arrow takes in a layer. */
interface Slot {
  readonly layer: number;
  readonly size: Size;
  readonly before: Slot[];
  readonly after: Slot[];
  /** The position of its middle, across the direction of the arrows. */
  middle: number;
}

const LAYER_GAP = 40;
const SLOT_GAP = 10;
const NO_SIZE: Size = { width: 0, height: 0 };

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Sorts a layer, and moves each slot as close to its neighbours on one side as the other slots allow. */
function align(layer: Slot[], side: 'before' | 'after'): void {
  for (const slot of layer) if (slot[side].length > 0) slot.middle = mean(slot[side].map(({ middle }) => middle));
  layer.sort((a, b) => a.middle - b.middle);
  // Slots that would overlap form a block, which moves as one. Its `shift` is added to their positions in a tight row.
  const blocks: { count: number; shift: number }[] = [];
  const tight: number[] = [];
  let end = 0;
  for (const { size, middle } of layer) {
    tight.push(end + size.height / 2);
    let block = { count: 1, shift: middle - end - size.height / 2 };
    for (let last = blocks.at(-1); last && last.shift > block.shift; last = blocks.at(-1)) {
      const count = last.count + block.count;
      block = { count, shift: (last.shift * last.count + block.shift * block.count) / count };
      blocks.pop();
    }
    blocks.push(block);
    end += size.height + SLOT_GAP;
  }
  const shifts = blocks.flatMap(({ count, shift }) => Array<number>(count).fill(shift));
  for (const [index, slot] of layer.entries()) slot.middle = tight[index] + shifts[index];
}

/** Arrows run from left to right. `from` and `to` are indexes of `sizes`, and must differ. */
export function layOutAcross(sizes: readonly Size[], arrows: readonly Arc<number>[]): Layout {
  // In a cycle, the arrows that lead to an earlier box run backwards.
  const backwards = new Set(cyclicEdges<number, Arc<number>>(arrows).filter(({ from, to }) => from > to));
  const forwards = arrows.map((arrow) => (backwards.has(arrow) ? { from: arrow.to, to: arrow.from } : arrow));
  const levels = levelsOf(
    sizes.keys(),
    forwards.map(({ from, to }) => ({ from: to, to: from })),
  );
  const slotIn = (layer: number, size: Size): Slot => ({ layer, size, before: [], after: [], middle: 0 });
  const boxes = sizes.map((size, index) => slotIn(levels.get(index) ?? 0, size));
  const paths = forwards.map(({ from, to }) => {
    const first = boxes[from].layer + 1;
    const passed = Array.from({ length: boxes[to].layer - first }, (_, index) => slotIn(first + index, NO_SIZE));
    return [boxes[from], ...passed, boxes[to]];
  });
  for (const path of paths)
    for (const [index, slot] of path.slice(1).entries()) {
      slot.before.push(path[index]);
      path[index].after.push(slot);
    }

  const slots = [...new Set([...boxes, ...paths.flat()])];
  const layers = [...groupBy(slots, ({ layer }) => layer)].sort(([a], [b]) => a - b).map(([, layer]) => layer);
  for (const side of ['before', 'after', 'before', 'after', 'before'] as const)
    for (const layer of side === 'before' ? layers : layers.toReversed()) align(layer, side);

  const widths = layers.map((layer) => layer.reduce((widest, { size }) => Math.max(widest, size.width), 0));
  const lefts = [0];
  for (const width of widths) lefts.push(lefts[lefts.length - 1] + width + LAYER_GAP);
  const top = slots.reduce((least, { middle, size }) => Math.min(least, middle - size.height / 2), Infinity);
  const bottom = slots.reduce((most, { middle, size }) => Math.max(most, middle + size.height / 2), -Infinity);

  const routeOf = (path: readonly Slot[]): Point[] =>
    path.flatMap(({ layer, size, middle }, index) => {
      const y = Math.round(middle - top);
      const right = index === path.length - 1 ? lefts[layer] : lefts[layer] + widths[layer];
      return [
        { x: lefts[layer] + (index === 0 ? size.width : 0), y },
        { x: right, y },
      ];
    });
  return {
    width: Math.max(0, lefts[layers.length] - LAYER_GAP),
    height: Math.max(0, Math.ceil(bottom - top)),
    corners: boxes.map(({ layer, size, middle }) => ({
      x: lefts[layer],
      y: Math.round(middle - size.height / 2 - top),
    })),
    routes: paths.map((path, index) => (backwards.has(arrows[index]) ? routeOf(path).reverse() : routeOf(path))),
  };
}

/** The same, with arrows that run from top to bottom. */
export function layOutDown(sizes: readonly Size[], arrows: readonly Arc<number>[]): Layout {
  const turned = ({ width, height }: Size): Size => ({ width: height, height: width });
  const mirrored = ({ x, y }: Point): Point => ({ x: y, y: x });
  const layout = layOutAcross(sizes.map(turned), arrows);
  return {
    ...turned(layout),
    corners: layout.corners.map(mirrored),
    routes: layout.routes.map((route) => route.map(mirrored)),
  };
}
