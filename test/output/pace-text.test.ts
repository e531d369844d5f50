import { expect, test } from 'vitest';
import { fixedLimit, NO_LIMIT } from '../../src/model/limit';
import { DEFAULT_WORDS } from '../../src/model/words';
import { paceText } from '../../src/output/pace-text';

const unit = { type: { words: DEFAULT_WORDS }, targets: {} };

test.each([
  ['all at once', {}],
  ['2 at a time', { limit: fixedLimit(2) }],
  ['0 at a time, so no update starts', { limit: fixedLimit(0) }],
  ['gate: a person syncs it', { limit: fixedLimit(0), isGate: true }],
  ['skipped', { targets: [] }],
])('%s', (text, step) => {
  expect(paceText(unit, { targets: ['a'], limit: NO_LIMIT, ...step })).toBe(text);
});

test('a step is not called skipped while its targets are unknown', () => {
  const unknown = { ...unit, targets: { unknown: { reason: 'there is no inventory' } } };
  expect(paceText(unknown, { targets: [], limit: NO_LIMIT })).toBe('all at once');
});
