import fc from 'fast-check';
import { expect, test } from 'vitest';
import { meetsAll } from '../../src/kube/selector';
import { exclude, implies, satisfiable } from '../../src/kube/selector-logic';
import { checkProperty } from '../support/properties';

const key = fc.constantFrom('env', 'tier');
const requirement = fc.oneof(
  fc.record({ key, operator: fc.constantFrom('In', 'NotIn'), values: fc.subarray(['a', 'b'], { minLength: 1 }) }),
  fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
);
const selector = fc.array(requirement, { maxLength: 3 });

/** Every set of labels that these selectors can distinguish. */
const VALUES = [undefined, 'a', 'b', 'other'];
const ALL_LABELS = VALUES.flatMap((env) => VALUES.map((tier) => ({ ...(env && { env }), ...(tier && { tier }) })));
const matchesOf = (requirements) => ALL_LABELS.filter((labels) => meetsAll(requirements, labels));

test('satisfiable and implies agree with trying every set of labels', () => {
  checkProperty(fc.tuple(selector, selector), ([given, wanted]) => {
    expect(satisfiable(given)).toBe(matchesOf(given).length > 0);
    expect(implies(given, wanted)).toBe(matchesOf(given).every((labels) => meetsAll(wanted, labels)));
  });
});

test('exclude removes exactly what the earlier selectors match, except for those that it reports', () => {
  checkProperty(
    fc.tuple(selector, fc.array(selector, { maxLength: 3 }), selector),
    ([own, earlier, scope]) => {
      const { requirements, stuck } = exclude(own, earlier, scope);
      const excluded = earlier.filter((_, index) => !stuck.includes(index));
      const expected = matchesOf([...scope, ...own]).filter(
        (labels) => !excluded.some((item) => meetsAll(item, labels)),
      );
      expect(matchesOf([...scope, ...requirements])).toEqual(expected);
    },
    1000,
  );
});

test('excluding one selector can make it possible to exclude an earlier one', () => {
  const hasEnv = { key: 'env', operator: 'Exists' };
  const hasTier = { key: 'tier', operator: 'Exists' };
  expect(exclude([], [[hasEnv, hasTier]], []).stuck).toEqual([0]);
  expect(exclude([], [[hasEnv, hasTier], [{ key: 'env', operator: 'DoesNotExist' }]], [])).toEqual({
    requirements: [hasEnv, { key: 'tier', operator: 'DoesNotExist' }],
    stuck: [],
  });
});
