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

/** A connected part of the graph, with places in pixels. One that is too large to draw has no boxes. */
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

/** Nodes and edges together. Beyond this a layout takes long, and nobody can read it. */
const MOST_DRAWN = 900;
const MARGIN = 6;

const cut = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** The nodes that share an edge or their outermost group. */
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
  const heading = { title: cut(titles.join(', '), 160), nodes: nodes.map(({ id }) => id) };
  if (nodes.length + edges.length > MOST_DRAWN) return { ...heading, width: 0, height: 0, boxes: [], arrows: [] };
  const dagre: Dagre = require('@dagrejs/dagre');
  const graph = new dagre.Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: 14, edgesep: 14, ranksep: 36 });
  // dagre keeps nodes in plain objects, so users' names are not its keys.
  const keys = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const keyOf = (id: string): string => keys.get(id) ?? '';
  const texts = nodes.map(({ id, label, detail, groups }) => ({
    id,
    label: cut(label, 40),
    caption: cut(detail ?? groups.slice(titles.length > 1 ? 0 : 1).join(', '), 44),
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
  const extremes = [
    ...routes.flatMap(({ points }) => points),
    ...boxes.flatMap(({ box: { x, y, width, height } }) =>
      [-0.5, 0.5].map((side) => ({ x: x + side * width, y: y + side * height })),
    ),
  ];
  const [left, top] = (['x', 'y'] as const).map((axis) =>
    extremes.reduce((least, point) => Math.min(least, point[axis]), Infinity),
  );
  const placed = ({ x, y }: Point): Point => ({ x: Math.round(x - left) + MARGIN, y: Math.round(y - top) + MARGIN });
  const [width, height] = (['x', 'y'] as const).map((axis) =>
    extremes.reduce((most, point) => Math.max(most, placed(point)[axis] + MARGIN), 0),
  );
  return {
    ...heading,
    width,
    height,
    boxes: boxes.map(({ text, box }) => ({ ...text, ...placed(box), width: box.width, height: box.height })),
    arrows: routes.map(({ edge, points }) => ({ ...edge, points: points.map(placed) })),
  };
}

export function layOut(graph: Graph): Diagram[] {
  const leaving = groupBy(graph.edges, ({ from }) => from);
  return partsOf(graph).map((nodes) =>
    diagramOf(
      nodes,
      nodes.flatMap(({ id }) => leaving.get(id) ?? []),
    ),
  );
}
