import { afterEach, expect, test, vi } from 'vitest';
import { paletteOf, wholeNumber } from '../../src/cli/options';

afterEach(() => vi.unstubAllEnvs());

test.each([
  { NO_COLOR: '', FORCE_COLOR: '1', color: undefined, expected: true },
  { NO_COLOR: '', FORCE_COLOR: '0', color: undefined, expected: false },
  { NO_COLOR: '1', FORCE_COLOR: '1', color: undefined, expected: false },
  { NO_COLOR: '1', FORCE_COLOR: '', color: true, expected: true },
  { NO_COLOR: '', FORCE_COLOR: '1', color: false, expected: false },
])('colour with NO_COLOR=$NO_COLOR, FORCE_COLOR=$FORCE_COLOR and the flag $color', (given) => {
  vi.stubEnv('NO_COLOR', given.NO_COLOR);
  vi.stubEnv('FORCE_COLOR', given.FORCE_COLOR);
  expect(paletteOf({ format: 'text', color: given.color }).isColorSupported).toBe(given.expected);
});

test('a count must be a whole number', () => {
  expect(['0', '12'].map(wholeNumber)).toEqual([0, 12]);
  for (const text of ['', '-1', '1.5', 'ten']) expect(() => wholeNumber(text)).toThrow('Write a whole number.');
});
