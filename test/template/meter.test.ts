import { expect, test } from 'vitest';
import { LIMITS } from '../../src/base/limits';
import { spend, spendItems, spendText, withBudget } from '../../src/template/meter';

const limitError = expect.objectContaining({ kind: 'limit' });

test('all work inside one budget counts together, and a failure does not affect later work', () => {
  const spendTooMuch = () => {
    spend(LIMITS.templateSteps);
    spend(1);
  };
  expect(() => withBudget(spendTooMuch)).toThrow(limitError);
  expect(() => withBudget(() => spend(LIMITS.templateSteps))).not.toThrow();
  expect(spendTooMuch).not.toThrow();
});

test.each([
  ['text', spendText, LIMITS.templateText],
  ['list', spendItems, LIMITS.templateItems],
])('a %s may be as long as its limit, but not longer', (_, spendLength, limit) => {
  expect(() => spendLength(limit)).not.toThrow();
  expect(() => spendLength(limit + 1)).toThrow(limitError);
});
