import { expect, test } from 'vitest';
import { clustersFor, sharesNamespace } from '../../src/model/inventory';

test("an engine's clusters are unknown unless the inventory has some, or is known to have none at all", () => {
  const shared = { name: 'shared' };
  const other = { name: 'other', engine: 'b' };
  expect(clustersFor({ clusters: [shared, other] }, 'a')).toEqual([shared]);
  expect(clustersFor({ clusters: [] }, 'a')).toEqual([]);
  for (const inventory of [undefined, { clusters: [other] }, { clusters: [], partial: true }]) {
    expect(clustersFor(inventory, 'a')).toBeUndefined();
  }
});

test('a thing without a namespace is in every namespace', () => {
  expect([sharesNamespace('a', 'a'), sharesNamespace('a', undefined), sharesNamespace('a', 'b')]).toEqual([
    true,
    true,
    false,
  ]);
});
