import type { Graph, GraphNode } from '../analysis/graph';
import { groupBy } from '../base/data';
import { linesText, printable } from './terminal';

interface Dialect {
  open(id: string, label: string): string[];
  readonly close: string;
  node(id: string, node: GraphNode): string;
}

/** Nodes within their groups. Users' names only ever appear inside quoted labels. */
function nested(graph: Graph, dialect: Dialect): { lines: string[]; idOf: (node: string) => string } {
  const ids = new Map(graph.nodes.map(({ id }, index) => [id, `n${index}`]));
  const idOf = (node: string): string => ids.get(node) ?? '';
  let groups = 0;
  const visit = (nodes: readonly GraphNode[], depth: number): string[] =>
    [...groupBy(nodes, (node) => node.groups.at(depth))].flatMap(([label, members]) => {
      if (label === undefined) return members.map((node) => dialect.node(idOf(node.id), node));
      return [
        ...dialect.open(`g${groups++}`, label),
        ...visit(members, depth + 1).map((line) => `  ${line}`),
        dialect.close,
      ];
    });
  return { lines: visit(graph.nodes, 0).map((line) => `  ${line}`), idOf };
}

/** Mermaid reads `#35;` as a character, and much else as markup. */
const mermaidText = (text: string): string =>
  printable(text).replace(/[^\p{L}\p{N} ,./=!()-]/gu, (character) => `#${character.codePointAt(0)};`);

/** `styles` gives CSS for some nodes, by id. */
export function mermaid(graph: Graph, styles: ReadonlyMap<string, string> = new Map()): string {
  const { lines, idOf } = nested(graph, {
    open: (id, label) => [`subgraph ${id}["${mermaidText(label)}"]`],
    close: 'end',
    node: (id, { label, detail, junction }) =>
      junction
        ? `${id}(["${mermaidText(label)}"])`
        : `${id}["${mermaidText(label)}${detail ? `<br/>${mermaidText(detail)}` : ''}"]`,
  });
  const edges = graph.edges.map(
    ({ from, to, cyclic }) => `  ${idOf(from)} ${cyclic ? '== cycle ==>' : '-->'} ${idOf(to)}`,
  );
  const cyclic = graph.edges.flatMap((edge, index) => (edge.cyclic ? [index] : []));
  const styled = [...styles].filter(([id]) => idOf(id)).map(([id, style]) => `  style ${idOf(id)} ${style}`);
  const body = lines.length > 0 ? lines : ['  none["No rollout was found"]'];
  return linesText([
    'flowchart LR',
    ...body,
    ...edges,
    ...(cyclic.length > 0 ? [`  linkStyle ${cyclic.join(',')} stroke:#d1242f`] : []),
    ...styled,
  ]);
}

const dotText = (text: string): string => printable(text).replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;');

export function dot(graph: Graph): string {
  const { lines, idOf } = nested(graph, {
    open: (id, label) => [`subgraph cluster_${id} {`, `  label="${dotText(label)}";`],
    close: '}',
    node: (id, { label, detail, junction }) =>
      `${id} [label="${dotText(label)}${detail ? `\\n${dotText(detail)}` : ''}"${junction ? ', shape=oval' : ''}];`,
  });
  const edges = graph.edges.map(
    ({ from, to, cyclic }) => `  ${idOf(from)} -> ${idOf(to)}${cyclic ? ' [color=red, label="cycle"]' : ''};`,
  );
  return linesText(['digraph waves {', '  rankdir=LR;', '  node [shape=box];', ...lines, ...edges, '}']);
}
