import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Arc, cyclesOf, cyclicEdges, levelsOf } from '../../src/base/graph';
import { checkProperty } from '../support/properties';

const NODES = [...'abcdef'];
const node = fc.constantFrom(...NODES);
const graph = fc.array(fc.record({ from: node, to: node }), { maxLength: 10 });
const edgesOf = (text: string) => text.split(' ').map(([from, to]) => ({ from, to }));

function reaches(edges: Arc<string>[], start: string, end: string): boolean {
  const reached = new Set([start]);
  for (const current of reached) {
    for (const { from, to } of edges) if (from === current) reached.add(to);
  }
  return reached.has(end);
}

test('an edge is cyclic exactly if its end leads back to its start', () => {
  checkProperty(graph, (edges) => {
    expect(cyclicEdges(edges)).toEqual(edges.filter(({ from, to }) => reaches(edges, to, from)));
  });
});

test('the cycles are closed, start with their earliest edge, and cover all cyclic edges', () => {
  checkProperty(graph, (edges) => {
    const cycles = cyclesOf(edges);
    expect(new Set(cycles.flat())).toEqual(new Set(cyclicEdges(edges)));
    for (const cycle of cycles) {
      const nextEdges = [...cycle.slice(1), cycle[0]];
      expect(cycle.map(({ to }) => to)).toEqual(nextEdges.map(({ from }) => from));
      expect(cycle[0]).toBe(edges.find((edge) => cycle.includes(edge)));
    }
  });
});

test('the shortest cycle through an edge is chosen', () => {
  expect(cyclesOf(edgesOf('ab bc ca ba'))).toEqual([edgesOf('ab ba'), edgesOf('ab bc ca')]);
});

test('a node has a higher level than what it waits for, unless both are in one cycle', () => {
  checkProperty(graph, (edges) => {
    const levels = Object.fromEntries(levelsOf(NODES, edges));
    for (const { from, to } of edges) {
      expect(Math.sign(levels[from] - levels[to])).toBe(reaches(edges, to, from) ? 0 : 1);
    }
  });
});

test('a minimum level also raises the nodes that wait for that node', () => {
  const levels = levelsOf([...'abc'], edgesOf('ab bc'), (name) => (name === 'b' ? 5 : 0));
  expect(Object.fromEntries(levels)).toEqual({ a: 6, b: 5, c: 0 });
});

test('a long chain does not overflow the call stack', () => {
  const chain = Array.from({ length: 30_000 }, (_, index) => ({ from: index, to: index + 1 }));
  expect(levelsOf([0], chain).get(0)).toBe(30_000);
});
