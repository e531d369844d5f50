import { expect, test } from 'vitest';
import { fleetLimit, percentOf } from '../../../src/engines/fleet/limit';

test.each([
  ['no setting as 100%', 10, undefined, 10],
  ['a number', 10, 3, 3],
  ['0', 10, 0, 0],
  ['a negative number as 0', 10, -2, 0],
  ['a number above the size as the size', 10, 50, 10],
  ['a number in quotes, even above the size', 10, '50', 50],
  ['a percentage, rounded down', 10, '29%', 2],
  ['a small percentage as 1', 10, '1%', 1],
  ['0% as 1', 10, '0%', 1],
  ['a percentage above 100 as the size', 10, '150%', 10],
  ['any setting as 1 if there are no items', 0, 'ten', 1],
])('fleetLimit reads %s', (_, size, setting, limit) => {
  expect(fleetLimit(size, setting)).toBe(limit);
});

test.each(['ten', '0', '-1', '1.5', '10 %', ''])('fleetLimit has no result for %j, on which Fleet fails', (setting) => {
  expect(fleetLimit(10, setting)).toBeUndefined();
});

test('percentOf reads only text that ends in a percent sign', () => {
  expect(['25%', '12.5%', '.5%', '1e1%'].map(percentOf)).toEqual([25, 12.5, 0.5, 10]);
  expect([25, '25', '%'].map(percentOf)).toEqual([undefined, undefined, undefined]);
});
