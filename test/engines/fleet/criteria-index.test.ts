import fc from 'fast-check';
import { expect, test } from 'vitest';
import { criteriaMatcher, membersOf } from '../../../build/src/engines/fleet/clusters';
import { EntryIndex } from '../../../build/src/engines/fleet/criteria-index';
import { matchingMembers } from '../../../build/src/engines/fleet/targeting';
import { requirementsOf } from '../../../build/src/kube/selector';
import { implies } from '../../../build/src/kube/selector-logic';

const SEEDED = { seed: 1, numRuns: 300 };
const DISPLAY_NAME = 'management.cattle.io/cluster-display-name';

const WORKSPACE = membersOf(
  {
    clusters: [
      { name: 'c-1', labels: { env: 'a', tier: 'a' } },
      { name: 'c-2', labels: { env: 'a', tier: 'b', [DISPLAY_NAME]: 'shop' } },
      { name: 'c-3', labels: { env: 'b', [DISPLAY_NAME]: 'c-1' } },
      { name: 'c-4' },
    ],
    groups: [{ name: 'edge', selector: { matchLabels: { env: 'a' } } }],
  },
  undefined,
);

const key = fc.constantFrom('env', 'tier');
const value = fc.constantFrom('a', 'b', 'c');
const requirement = fc.oneof(
  fc.record({ key, operator: fc.constantFrom('In', 'In', 'NotIn'), values: fc.array(value, { maxLength: 2 }) }),
  fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
);
const rarely = (arbitrary) => fc.oneof(fc.constant(undefined), fc.constant(undefined), arbitrary);
const entry = fc.record({
  clusterName: rarely(fc.constantFrom('c-1', 'c-2', 'shop', 'other')),
  clusterGroup: rarely(fc.constantFrom('edge', 'other')),
  clusterSelector: fc.record({
    matchLabels: fc.dictionary(key, value, { maxKeys: 1 }),
    matchExpressions: fc.array(requirement, { maxLength: 2 }),
  }),
});

test('the clusters that are found by their traits are those that an entry matches', () => {
  fc.assert(
    fc.property(entry, (one) => {
      expect([...matchingMembers(WORKSPACE, one)]).toEqual(WORKSPACE.filter(criteriaMatcher(one)));
    }),
    SEEDED,
  );
});

const isWider = (wide, narrow) =>
  ['clusterName', 'clusterGroup'].every((field) => !wide[field] || wide[field] === narrow[field]) &&
  implies(requirementsOf(narrow.clusterSelector), requirementsOf(wide.clusterSelector));

test('the index leaves out no earlier entry that is wider, is narrower, or matches a cluster', () => {
  fc.assert(
    fc.property(fc.array(entry, { minLength: 4, maxLength: 8 }), (entries) => {
      const index = new EntryIndex(entries);
      const last = entries.length - 1;
      const expectAll = (found, passes) =>
        expect(found.filter((at) => passes(entries[at]))).toEqual(
          [...Array(last).keys()].filter((at) => passes(entries[at])),
        );
      expectAll(index.mayBeWider(last), (other) => isWider(other, entries[last]));
      expectAll(index.mayBeNarrower(last), (other) => isWider(entries[last], other));
      for (const member of WORKSPACE)
        expectAll(index.mayMatch(member, last), (other) => criteriaMatcher(other)(member));
    }),
    SEEDED,
  );
});
