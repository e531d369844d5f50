import { expect, test } from 'vitest';
import { completionText, verdictOf } from '../../src/output/simulation-verdict';

const holds = [{ message: 'a step has no free slot' }];

test.each([
  ['complete', { outcome: 'complete', holds: [] }],
  ['unknown', { outcome: 'unknown', holds }],
  ['awaits approval', { outcome: 'stalled', holds, awaitsApproval: 'qa' }],
  ['stalled', { outcome: 'stalled', holds }],
  ['ends unhealthy', { outcome: 'stalled', holds: [] }],
])('the verdict "%s"', (verdict, simulation) => {
  expect(verdictOf(simulation)).toBe(verdict);
});

test('a complete rollout takes as many rounds as its last number says', () => {
  expect(completionText({ roundNumbers: [1, 4] })).toBe('complete in 4 rounds');
  expect(completionText({ roundNumbers: [] })).toBe('complete, with no steps to go through');
});
