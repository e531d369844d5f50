import type { Point } from '../analysis/layout';
import type { Arrow } from '../analysis/report/arrows';
import type { OrderNode } from '../analysis/report/order-graph';
import type { Holding } from '../analysis/report/waits';
import { bypassTexts } from '../output/bypass-text';
import { svg } from './dom';
import type { State } from './state';

/** How an arrow is drawn. A declared order is drawn by whether it holds. */
export type Line = Holding | 'bypassed' | Exclude<Arrow['kind'], 'order'>;

export const LINE_TEXTS: Record<Line, string> = {
  holds: 'holds back',
  bypassed: 'holds back, but an update can get past',
  loose: 'declared, but does not hold',
  unknown: 'declared, not simulated',
  contains: 'deploys',
  inferred: 'inferred from resources, holds nothing back',
  cyclic: 'cycle',
};

/** It yields after each claim that it has simulated. */
export function* lineOf({ kind, claims }: Arrow, { waits, model }: State): Generator<void, Line> {
  if (kind !== 'order') return kind;
  let line: Line = 'unknown';
  for (const { earlier, later } of claims) {
    const holding = waits.holding(earlier, later);
    if (holding === 'holds') {
      const isBypassed = (node: OrderNode): boolean => bypassTexts(model, earlier[0], node).length > 0;
      return !waits.firstInstall && later.some(isBypassed) ? 'bypassed' : holding;
    }
    if (holding === 'loose') line = holding;
    yield;
  }
  return line;
}

/** Runs straight through each layer, and bends between two layers. */
export function pathOf(route: readonly Point[], runsDown: boolean): string {
  const parts = route.map(({ x, y }, index) => {
    if (index === 0) return `M${x} ${y}`;
    const from = route[index - 1];
    // A last part without a length would leave the head without a direction.
    if (index % 2 === 1) return from.x === x && from.y === y ? '' : `L${x} ${y}`;
    const middle = { x: (from.x + x) / 2, y: (from.y + y) / 2 };
    const controls = runsDown ? [from.x, middle.y, x, middle.y] : [middle.x, from.y, middle.x, y];
    return `C${controls.join(' ')} ${x} ${y}`;
  });
  return parts.join('');
}

/** The heads of the arrows. The style sheet refers to them by their ids. */
export function arrowHeads(): SVGElement {
  const box = { viewBox: '0 0 8 8', refX: 8, refY: 4, markerWidth: 8, markerHeight: 8, markerUnits: 'userSpaceOnUse' };
  const heads = Object.keys(LINE_TEXTS).map((line) =>
    svg(
      'marker',
      { ...box, id: `head-${line}`, class: `head line-${line}`, orient: 'auto' },
      line === 'contains' ? svg('circle', { cx: 5, cy: 4, r: 3 }) : svg('path', { d: 'M0 0.5L8 4L0 7.5z' }),
    ),
  );
  return svg('svg', { class: 'definitions', width: 0, height: 0, 'aria-hidden': 'true' }, ...heads);
}
