import { expect, test } from 'vitest';
import { hasAutomatedSync, rollingStepsOf, selects, stepLimit } from '../../../src/engines/argocd/rolling-sync';

test('steps count only if the type is exactly RollingSync', () => {
  const rollingSync = { steps: [{}] };
  expect(rollingStepsOf({ strategy: { type: 'RollingSync', rollingSync } })).toEqual([{}]);
  expect(rollingStepsOf({ strategy: { type: 'rollingSync', rollingSync } })).toEqual([]);
  expect(rollingStepsOf({ strategy: { rollingSync } })).toEqual([]);
});

test.each([
  ['In', { env: 'dev' }, true],
  ['In', { env: 'prod' }, false],
  ['In', {}, false],
  ['NotIn', { env: 'dev' }, false],
  ['NotIn', { env: 'prod' }, true],
  ['NotIn', {}, true],
  ['Exists', { env: 'dev' }, false],
  ['Exists', {}, true],
])('env %s [dev], on the labels %j, gives %s', (operator, labels, isSelected) => {
  expect(selects({ matchExpressions: [{ key: 'env', operator, values: ['dev'] }] }, labels)).toBe(isSelected);
});

test('a step without expressions selects everything', () => {
  expect(selects({}, undefined)).toBe(true);
});

test.each([
  [undefined, null],
  [0, 0],
  [3, 3],
  ['25%', 2],
  ['1%', 1],
  ['0%', 0],
  ['3', 1],
  ['2.5%', 1],
])('maxUpdate: %j, of 10 Applications, is a limit of %s', (maxUpdate, value) => {
  expect(stepLimit(maxUpdate, 10).value).toBe(value);
});

test('a limit records how the controller got it', () => {
  expect(stepLimit('1%', 10).derivation).toEqual({ type: 'percentage', of: 10, isRaised: true });
  expect(stepLimit('3', 10).derivation).toEqual({ type: 'misread' });
});

test.each([
  [undefined, false],
  [{}, false],
  [{ automated: {} }, true],
  [{ automated: { enabled: false } }, false],
])('with the sync policy %j, automated sync is %s', (syncPolicy, isAutomated) => {
  expect(hasAutomatedSync({ syncPolicy })).toBe(isAutomated);
});
