import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diagramsOf } from '../../../src/analysis/report/diagrams';
import { foldNodes, foldsAround, nodesIn, shownItems } from '../../../src/analysis/report/folds';
import { checkProperty } from '../../support/properties';

const node = (id, folds) => ({ id, label: id, groups: folds.slice(-1), unit: id, folds });

test('nodes share a diagram through an edge or a group, and it is named after its own outermost units', () => {
  const nodes = [node('a', ['root']), node('b', ['root']), node('c', ['root', 'nested']), node('d', ['root', 'apart'])];
  const diagrams = diagramsOf({ nodes, edges: [{ from: 'b', to: 'c', contains: true }] });
  expect(diagrams.map(({ outerTitles, nodes }) => [outerTitles, nodes.map(({ id }) => id)])).toEqual([
    [['root'], ['a', 'b', 'c']],
    [['apart'], ['d']],
  ]);
});

test('opening the folds around any node shows it among a few items, which have every node once', () => {
  const paths = fc.array(fc.array(fc.constantFrom('a', 'b', 'c'), { maxLength: 2 }), {
    minLength: 1,
    maxLength: 700,
    size: 'max',
  });
  checkProperty(
    fc.tuple(paths, fc.nat()),
    ([folds, pick]) => {
      const nodes = folds.map((path, index) => node(`n${index}`, path));
      const wanted = nodes[pick % nodes.length];
      const items = foldNodes(nodes);
      const shown = shownItems(items, new Set(foldsAround(wanted, items)));
      expect(shown).toContain(wanted);
      expect(shown.length).toBeLessThanOrEqual(120);
      expect(
        shown
          .flatMap(nodesIn)
          .map(({ id }) => id)
          .sort(),
      ).toEqual(nodes.map(({ id }) => id).sort());
    },
    30,
  );
});
