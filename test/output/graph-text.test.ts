import { expect, test } from 'vitest';
import { dot, mermaid } from '../../src/output/graph-text';

const graph = {
  nodes: [
    { id: 'a', label: 'a"b', detail: 'first', groups: ['root'], unit: 'root' },
    { id: 'b', label: 'all', groups: [], unit: 'root', junction: true },
  ],
  edges: [
    { from: 'a', to: 'b' },
    { from: 'b', to: 'a', cyclic: true },
  ],
};

test('Mermaid has groups, escaped labels, marked cycles, and the styles of existing nodes', () => {
  const styles = new Map(Object.entries({ a: 'stroke:red', missing: 'stroke:blue' }));
  expect(mermaid(graph, styles)).toBe(`flowchart LR
  subgraph g0["root"]
    n0["a#34;b<br/>first"]
  end
  n1(["all"])
  n0 --> n1
  n1 == cycle ==> n0
  linkStyle 1 stroke:#d1242f
  style n0 stroke:red
`);
});

test('an empty Mermaid graph says that it is empty', () => {
  expect(mermaid({ nodes: [], edges: [] })).toBe('flowchart LR\n  none["No unit was found"]\n');
});

test('DOT has groups, escaped labels and marked cycles', () => {
  expect(dot(graph)).toBe(String.raw`digraph waves {
  rankdir=LR;
  node [shape=box];
  subgraph cluster_g0 {
    label="root";
    n0 [label="a\"b\nfirst"];
  }
  n1 [label="all", shape=oval];
  n0 -> n1;
  n1 -> n0 [color=red, label="cycle"];
}
`);
});
