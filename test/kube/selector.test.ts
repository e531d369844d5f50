import { expect, test } from 'vitest';
import { matcher, requirementsOf, selectorFaults, selectorOf, selectorText } from '../../src/kube/selector';

const requirement = (key: string, operator: string, ...values: string[]) => ({ key, operator, values });

test.each([
  // The requirement, and whether it matches env=dev, env=prod and no labels.
  [requirement('env', 'In', 'dev'), [true, false, false]],
  [requirement('env', 'NotIn', 'dev'), [false, true, true]],
  [requirement('env', 'Exists'), [true, true, false]],
  [requirement('env', 'DoesNotExist'), [false, false, true]],
  [requirement('env', 'in', 'dev'), [false, false, false]],
  [requirement('constructor', 'Exists'), [false, false, false]],
])('matcher with %j', (expression, expected) => {
  const matches = matcher({ matchExpressions: [expression] });
  expect([{ env: 'dev' }, { env: 'prod' }, undefined].map(matches)).toEqual(expected);
});

test('an empty selector matches everything', () => {
  expect(matcher({})(undefined)).toBe(true);
  expect(selectorText([])).toBe('everything');
});

test('selectorOf uses matchLabels once for each key, and loses no requirement', () => {
  const requirements = [requirement('env', 'In', 'dev'), requirement('env', 'In', 'qa')];
  const selector = selectorOf(requirements);
  expect(selector).toEqual({ matchLabels: { env: 'dev' }, matchExpressions: [requirements[1]] });
  expect(requirementsOf(selector)).toEqual(requirements);
});

test('selectorFaults gives the path of each invalid requirement', () => {
  const selector = {
    matchLabels: { env: 'a b' },
    matchExpressions: [requirement('a', 'Exists'), requirement('b', 'In'), requirement('c', 'Exists', 'x')],
  };
  const expressions = [
    ['matchExpressions', 1],
    ['matchExpressions', 2],
  ];
  expect(selectorFaults(selector).map(({ path }) => path)).toEqual([['matchLabels', 'env'], ...expressions]);
  expect(selectorFaults(selector, 'any').map(({ path }) => path)).toEqual(expressions);
});

test('selectorText uses the syntax of kubectl', () => {
  const requirements = [
    requirement('a', 'In', 'x'),
    requirement('b', 'NotIn', 'x'),
    requirement('c', 'NotIn', 'x', 'y'),
    requirement('d', 'Exists'),
    requirement('e', 'DoesNotExist'),
  ];
  expect(selectorText(requirements)).toBe('a=x, b!=x, c notin (x, y), d, !e');
});
