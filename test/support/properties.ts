import fc from 'fast-check';

/** Checks a property on the same random inputs in every run. */
export function checkProperty<T>(input: fc.Arbitrary<T>, check: (value: T) => void, numRuns = 300): void {
  fc.assert(fc.property(input, check), { seed: 1, numRuns });
}

/** Short texts that are built from the given pieces. */
export const textFrom = (pieces: readonly string[], maxLength = 8) =>
  fc.array(fc.constantFrom(...pieces), { maxLength }).map((parts) => parts.join(''));
