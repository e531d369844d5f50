import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isMisspeltName, misspellingFinder } from '../../src/base/misspelt-names';

test('the index finds the same names as a comparison with each', () => {
  const word = fc.string({ unit: fc.constantFrom(...'aaabbcB1'), minLength: 2, maxLength: 5 });
  const name = fc.oneof(
    word,
    fc.tuple(fc.constantFrom('a', 'team'), fc.constantFrom('-', '_', ''), word).map((parts) => parts.join('')),
  );
  let foundCount = 0;
  fc.assert(
    fc.property(fc.array(name, { minLength: 20, maxLength: 40 }), name, (known, written) => {
      const expected = known.filter((other) => isMisspeltName(written, other, 4));
      foundCount += expected.length;
      expect(misspellingFinder(known, 4)(written)).toEqual(expected);
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(foundCount).toBeGreaterThan(100);
});
