import { expect, test } from 'vitest';
import { intendedField } from '../../src/model/misspelling';

const known = ['maxUpdate', 'name', 'releaseName', 'policies'];

test.each([
  ['max_update', 'maxUpdate'],
  ['nmae', 'name'],
  ['maxUpd', 'maxUpdate'],
  ['policy', 'policies'],
  ['releaseNamespace', undefined],
  ['size', undefined],
])('%s is taken to mean %s', (key, field) => expect(intendedField(key, known, { [key]: 1 })).toBe(field));

test('a field that the map already has is not suggested', () => {
  expect(intendedField('nmae', known, { nmae: 1, name: 2 })).toBeUndefined();
});

test('of two misspellings of one field, only the closer one gets the suggestion', () => {
  const map = { maxUpdat: 1, maxUpd: 2 };
  expect(Object.keys(map).map((key) => intendedField(key, known, map))).toEqual(['maxUpdate', undefined]);
});
