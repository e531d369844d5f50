import type { Graph, GraphNode } from '../analysis/graph';
import { groupBy } from '../base/data';
import { linesText, printable } from './terminal';

/** How a graph language writes groups and nodes. */
interface Syntax {
  openGroup(id: string, label: string): string[];
  readonly closeGroup: string;
  node(id: string, node: GraphNode): string;
}

const indent = (line: string): string => `  ${line}`;

/** Gives each node a generated id, so that the user's names appear only inside quoted labels. */
function idGenerator(graph: Graph): (node: string) => string {
  const ids = new Map(graph.nodes.map(({ id }, index) => [id, `n${index}`]));
  return (node) => ids.get(node) ?? '';
}

/** The lines that declare the nodes, nested in their groups. */
function nodeLines(graph: Graph, idOf: (node: string) => string, syntax: Syntax): string[] {
  let groupCount = 0;
  const visit = (nodes: readonly GraphNode[], depth: number): string[] => {
    const byGroup = groupBy(nodes, (node) => node.groups.at(depth));
    return [...byGroup].flatMap(([label, members]) => {
      if (label === undefined) return members.map((node) => syntax.node(idOf(node.id), node));
      const opening = syntax.openGroup(`g${groupCount++}`, label);
      return [...opening, ...visit(members, depth + 1).map(indent), syntax.closeGroup];
    });
  };
  return visit(graph.nodes, 0);
}

/** Mermaid reads many characters as markup, so they are written as codes such as `#35;`. */
function escapeMermaid(text: string): string {
  return printable(text).replace(/[^\p{L}\p{N} ,./=!()-]/gu, (character) => `#${character.codePointAt(0)};`);
}

const MERMAID: Syntax = {
  openGroup: (id, label) => [`subgraph ${id}["${escapeMermaid(label)}"]`],
  closeGroup: 'end',
  node(id, { label, detail, junction }) {
    if (junction) return `${id}(["${escapeMermaid(label)}"])`;
    const secondLine = detail ? `<br/>${escapeMermaid(detail)}` : '';
    return `${id}["${escapeMermaid(label)}${secondLine}"]`;
  },
};

/** `styles` gives CSS for some nodes, by id. */
export function mermaid(graph: Graph, styles: ReadonlyMap<string, string> = new Map()): string {
  const idOf = idGenerator(graph);
  const lines = graph.nodes.length > 0 ? nodeLines(graph, idOf, MERMAID) : ['none["No unit was found"]'];
  for (const { from, to, cyclic, inferred } of graph.edges) {
    const arrow = inferred ? '-. inferred .->' : '-->';
    lines.push(`${idOf(from)} ${cyclic ? '== cycle ==>' : arrow} ${idOf(to)}`);
  }
  const cyclicIndexes = graph.edges.flatMap((edge, index) => (edge.cyclic ? [index] : []));
  if (cyclicIndexes.length > 0) lines.push(`linkStyle ${cyclicIndexes.join(',')} stroke:#d1242f`);
  for (const [id, style] of styles) if (idOf(id)) lines.push(`style ${idOf(id)} ${style}`);
  return linesText(['flowchart LR', ...lines.map(indent)]);
}

function escapeDot(text: string): string {
  return printable(text).replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;');
}

const DOT: Syntax = {
  openGroup: (id, label) => [`subgraph cluster_${id} {`, `  label="${escapeDot(label)}";`],
  closeGroup: '}',
  node(id, { label, detail, junction }) {
    const secondLine = detail ? `\\n${escapeDot(detail)}` : '';
    const shape = junction ? ', shape=oval' : '';
    return `${id} [label="${escapeDot(label)}${secondLine}"${shape}];`;
  },
};

/** The graph in the DOT language of Graphviz. */
export function dot(graph: Graph): string {
  const idOf = idGenerator(graph);
  const edges = graph.edges.map(({ from, to, cyclic, inferred }) => {
    const style = inferred ? ' [style=dashed, label="inferred"]' : '';
    return `${idOf(from)} -> ${idOf(to)}${cyclic ? ' [color=red, label="cycle"]' : style};`;
  });
  const lines = ['rankdir=LR;', 'node [shape=box];', ...nodeLines(graph, idOf, DOT), ...edges];
  return linesText(['digraph waves {', ...lines.map(indent), '}']);
}
