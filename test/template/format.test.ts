import { expect, test } from 'vitest';
import { goQuote, sprint, sprintf, textOf } from '../../src/template/format';
import { fromData } from '../../src/template/values';

test('textOf sorts the keys of a map, and uses an exponent where Go does', () => {
  expect(textOf(fromData({ b: [1, null], a: true }))).toBe('map[a:true b:[1 <nil>]]');
  expect([1e21, 0.00001, 2.5].map(textOf)).toEqual(['1e+21', '1e-05', '2.5']);
});

test('goQuote escapes control characters, and other characters only on request', () => {
  expect(goQuote('é"\n\x01')).toBe('"é\\"\\n\\x01"');
  expect(goQuote('é', true)).toBe('"\\u00e9"');
});

test('sprint puts a space only between two values that are not strings', () => {
  expect(sprint(['a', 1n, 2n, 'b'])).toBe('a1 2b');
});

test.each([
  ['%05d|%-3s|%x', [-42n, 'a', 'hi'], '-0042|a  |6869'],
  ['%[2]s %[1]s', ['a', 'b'], 'b a'],
  ['%*d', [3n, 1n], '  1'],
  ['%.2f%%', [12.5], '12.50%'],
  ['%d', [1.5], '%!d(float64=1.5)'],
  ['%s %s', ['a'], 'a %!s(MISSING)'],
  ['%s', ['a', 1n], 'a%!(EXTRA int=1)'],
])('sprintf %s', (format, values, text) => {
  expect(sprintf(format, values)).toBe(text);
});
