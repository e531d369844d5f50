import fc from 'fast-check';
import { expect, test } from 'vitest';
import { durationText, parseDuration } from '../../src/base/duration';
import { checkProperty } from '../support/properties';

test.each([
  ['0', 0],
  ['1h30m', 5400],
  ['1.5m', 90],
  ['.5s', 0.5],
  ['500ms', 0.5],
  ['-2m', -120],
  ['+2m', 120],
])('%s is %d seconds', (text, seconds) => {
  expect(parseDuration(text)).toBe(seconds);
});

test.each(['', '-', '5', '1d', '1h 30m', 'h', '1h-5m'])('%j is not a duration', (text) => {
  expect(parseDuration(text)).toBeUndefined();
});

test('durationText writes every unit below the largest one, as Go does', () => {
  expect([0, 59, 60, 3605, -90].map(durationText)).toEqual(['0s', '59s', '1m0s', '1h0m5s', '-1m30s']);
});

test('parseDuration reads what durationText writes', () => {
  checkProperty(fc.integer({ min: -1e6, max: 1e6 }), (seconds) => {
    expect(parseDuration(durationText(seconds))).toBe(seconds);
  });
});
