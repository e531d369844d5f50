import { expect, test } from 'vitest';
import { BOOLEAN, checkedLater, listOf, mapOf, mapWith, oneOf, TEXT } from '../../../lib/internal/shapes';

const shape = mapWith({ on: BOOLEAN, names: listOf(TEXT), modes: mapOf(oneOf('a', 'b')), later: checkedLater(TEXT) });

test('each value of the wrong type is listed with its path', () => {
  const mistakes = shape({ on: 'yes', names: ['a', 2], modes: { x: 'c' }, other: 1 }, []);
  expect(mistakes.map(({ path, expected }) => [path.join('.'), expected])).toEqual([
    ['on', 'true or false'],
    ['names.1', 'text'],
    ['modes.x', "'a' or 'b'"],
  ]);
});

test('an absent field and a cdk8s token pass', () => {
  expect(shape({ on: undefined, names: { resolve: () => [] } }, [])).toEqual([]);
});

test('null, and a value that is checked later, are quiet mistakes', () => {
  expect(shape({ on: null, names: 1, later: 1 }, []).map(({ isQuiet }) => isQuiet)).toEqual([true, false, true]);
});
