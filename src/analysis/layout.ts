import { connectedGroups } from '../base/connected';
import { groupBy, unique } from '../base/data';
import type { Graph, GraphEdge, GraphNode } from './graph';

export interface Point {
  readonly x: number;
  readonly y: number;
}

interface Size {
  readonly width: number;
  readonly height: number;
}

/** A connected part of the graph, with positions in pixels. A part that is too large to draw has no boxes. */
export interface Diagram extends Size {
  readonly title: string;
  readonly nodes: readonly string[];
  /** `x` and `y` are the centre. The texts are cut to fit. */
  readonly boxes: readonly (Point & Size & { readonly id: string; readonly label: string; readonly caption: string })[];
  readonly arrows: readonly (GraphEdge & { readonly points: readonly Point[] })[];
}

/** What we use of dagre, whose own declarations do not resolve from CommonJS. */
interface DagreGraph {
  setGraph(options: Record<string, string | number>): void;
  setNode(key: string, size: Size): void;
  setEdge(from: string, to: string, label: object): void;
  node(key: string): Point & Size;
  edge(from: string, to: string): { points: Point[] };
}

interface Dagre {
  readonly Graph: new () => DagreGraph;
  layout(graph: DagreGraph): void;
}

/** The most nodes and edges, counted together. A larger diagram is slow to lay out and too large to read. */
const MAX_ELEMENTS = 900;
const MARGIN = 6;

function truncate(text: string, maxLength: number): string {
  return text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
}

/** The top left and bottom right corners of a box whose centre is at `x` and `y`. */
function cornersOf({ x, y, width, height }: Point & Size): Point[] {
  return [
    { x: x - width / 2, y: y - height / 2 },
    { x: x + width / 2, y: y + height / 2 },
  ];
}

/** The top left and bottom right corners of the smallest rectangle that contains all the points. */
function boundsOf(points: readonly Point[]): { min: Point; max: Point } {
  const min = { x: Infinity, y: Infinity };
  const max = { x: -Infinity, y: -Infinity };
  for (const { x, y } of points) {
    min.x = Math.min(min.x, x);
    min.y = Math.min(min.y, y);
    max.x = Math.max(max.x, x);
    max.y = Math.max(max.y, y);
  }
  return { min, max };
}

/** Splits a graph into parts. Nodes are in the same part if they share an edge or their outermost group. */
function partsOf({ nodes, edges }: Graph): GraphNode[][] {
  const groupOf = new Map(nodes.map(({ id, groups }) => [id, groups[0] ?? id]));
  const members = groupBy(nodes, ({ id }) => groupOf.get(id));
  const arcs = edges.map(({ from, to }) => ({ from: groupOf.get(from), to: groupOf.get(to) }));
  return connectedGroups([...members.keys()], arcs).map((groups) =>
    groups.flatMap((group) => members.get(group) ?? []),
  );
}

function diagramOf(nodes: readonly GraphNode[], edges: readonly GraphEdge[]): Diagram {
  const titles = unique(nodes.flatMap(({ groups }) => groups.slice(0, 1)));
  const heading = { title: truncate(titles.join(', '), 160), nodes: nodes.map(({ id }) => id) };
  if (nodes.length + edges.length > MAX_ELEMENTS) return { ...heading, width: 0, height: 0, boxes: [], arrows: [] };
  const dagre: Dagre = require('@dagrejs/dagre');
  const graph = new dagre.Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: 14, edgesep: 14, ranksep: 36 });
  // dagre keeps nodes in plain objects, so users' names are not safe to use as its keys.
  const keys = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const keyOf = (id: string): string => keys.get(id) ?? '';
  const texts = nodes.map(({ id, label, detail, groups }) => ({
    id,
    label: truncate(label, 40),
    caption: truncate(detail ?? groups.slice(titles.length > 1 ? 0 : 1).join(', '), 44),
  }));
  for (const { id, label, caption } of texts) {
    const width = Math.round(Math.max(48, label.length * 7.8, caption.length * 5.6) + 32);
    graph.setNode(keyOf(id), { width, height: 44 });
  }
  for (const { from, to } of edges) graph.setEdge(keyOf(from), keyOf(to), {});
  dagre.layout(graph);
  const boxes = texts.map((text) => ({ text, box: graph.node(keyOf(text.id)) }));
  const routes = edges.map((edge) => ({ edge, points: graph.edge(keyOf(edge.from), keyOf(edge.to)).points }));
  // dagre's own size leaves out the edges that go around the nodes.
  const { min, max } = boundsOf([
    ...routes.flatMap(({ points }) => points),
    ...boxes.flatMap(({ box }) => cornersOf(box)),
  ]);
  const placed = ({ x, y }: Point): Point => ({ x: Math.round(x - min.x) + MARGIN, y: Math.round(y - min.y) + MARGIN });
  const bottomRight = placed(max);
  return {
    ...heading,
    width: bottomRight.x + MARGIN,
    height: bottomRight.y + MARGIN,
    boxes: boxes.map(({ text, box }) => ({ ...text, ...placed(box), width: box.width, height: box.height })),
    arrows: routes.map(({ edge, points }) => ({ ...edge, points: points.map(placed) })),
  };
}

export function layOut(graph: Graph): Diagram[] {
  const leaving = groupBy(graph.edges, ({ from }) => from);
  return partsOf(graph).map((nodes) => {
    const edges = nodes.flatMap(({ id }) => leaving.get(id) ?? []);
    return diagramOf(nodes, edges);
  });
}
