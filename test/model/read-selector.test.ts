import { expect, test } from 'vitest';
import { readSelector } from '../../src/model/read-selector';
import { isIn, notIn, withMessages } from '../support/problems';

const read = (selector) => withMessages((site, complain) => readSelector(selector, 'clusters', site, complain));

test('the Kubernetes form comes first, and then the short form sorted by key', () => {
  expect(read({ z: ['a', 'a'], b: { not: 'x' }, matchLabels: { m: '1' } })).toEqual({
    result: [isIn('m', '1'), notIn('b', 'x'), isIn('z', 'a')],
    messages: [],
  });
});

test.each([
  ['prod', 'a selector must be a map of labels'],
  [{ env: 1 }, 'the value of "env" must be text'],
  [{ env: undefined }, 'the value of "env" must be text'],
  [{ env: { not: 'a', is: 'b' } }, 'the value of "env" must be text'],
])('%j is reported once, and gives no requirements', (selector, message) => {
  expect(read(selector)).toEqual({ result: [], messages: [expect.stringContaining(message)] });
});
