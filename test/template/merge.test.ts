import { expect, test } from 'vitest';
import { mergeInto } from '../../src/template/merge';
import { type Dict, fromData, toData } from '../../src/template/values';

const merge = (target: unknown, source: unknown, overwrite: boolean) => {
  const merged = mergeInto(fromData({ key: target }) as Dict, fromData({ key: source }) as Dict, overwrite);
  return toData(merged.get('key'));
};

test.each([
  // The target, the source, and the results without and with overwriting.
  ['a', 'b', 'a', 'b'],
  ['', 'b', 'b', 'b'],
  [false, true, true, true],
  ['a', null, 'a', null],
  [[1], [2], [1], [2]],
  [
    { a: 1, b: 1 },
    { b: 2, c: 2 },
    { a: 1, b: 1, c: 2 },
    { a: 1, b: 2, c: 2 },
  ],
])('%j merged with %j', (target, source, kept, overwritten) => {
  expect(merge(target, source, false)).toEqual(kept);
  expect(merge(target, source, true)).toEqual(overwritten);
});
