import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  deepEqual,
  fromData,
  int64,
  isTrue,
  nilList,
  StringMap,
  stringList,
  toData,
  typeOf,
} from '../../src/template/values';
import { checkProperty } from '../support/properties';

test('typeOf gives the names that Go gives', () => {
  const values = [1, 1n, int64(1n), null, stringList([]), new StringMap()];
  expect(values.map(typeOf)).toEqual(['float64', 'int', 'int64', '<nil>', '[]string', 'map[string]string']);
});

test('zero and empty values are false', () => {
  expect([0, 0n, int64(0n), '', null, undefined, [], new Map()].filter(isTrue)).toEqual([]);
  expect(['false', [null], Number.NaN].every(isTrue)).toBe(true);
});

test('values of different Go types are not equal', () => {
  expect(deepEqual(1, 1n)).toBe(false);
  expect(deepEqual(int64(1n), 1n)).toBe(false);
  expect(deepEqual(['a'], stringList(['a']))).toBe(false);
  expect(deepEqual([], nilList())).toBe(false);
});

test('data is unchanged after it is converted to a Go value and back', () => {
  checkProperty(fc.jsonValue(), (data) => {
    expect(toData(fromData(data))).toEqual(data);
    expect(deepEqual(fromData(data), fromData(data))).toBe(true);
  });
});
