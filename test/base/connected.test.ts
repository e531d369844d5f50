import { expect, test } from 'vitest';
import { connectedGroups } from '../../src/base/connected';

const arcs = [
  { from: 'a', to: 'b' },
  { from: 'c', to: 'b' },
  { from: 'x', to: 'y' },
];

test('follows arcs in both directions, and gives each group once', () => {
  expect(connectedGroups(['a', 'c', 'y'], arcs)).toEqual([
    ['a', 'b', 'c'],
    ['y', 'x'],
  ]);
});

test('a node without arcs is a group of its own', () => {
  expect(connectedGroups(['alone'], arcs)).toEqual([['alone']]);
});
