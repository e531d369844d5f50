import { expect, test } from 'vitest';
import { didYouMean, formatCount, formatList, nearest, pathText, quote, shellWord } from '../../src/base/text';

test('quote writes JSON, masks credentials and shortens a long value', () => {
  expect(['a"b', ['a'], Number.NaN, undefined].map(quote)).toEqual(['"a\\"b"', '["a"]', 'NaN', 'undefined']);
  expect(quote('https://bot:pw@example.com')).toBe('"https://***@example.com"');
  expect(quote('a'.repeat(200))).toBe(`"${'a'.repeat(116)}...`);
});

test('formatCount uses the singular only for 1', () => {
  expect([0, 1, 2].map((amount) => formatCount(amount, 'step'))).toEqual(['0 steps', '1 step', '2 steps']);
  expect(formatCount(2, 'entry', 'entries')).toBe('2 entries');
});

test('formatList never says "and 1 more"', () => {
  expect(formatList([...'abc'], 2)).toBe('a, b, c');
  expect(formatList([...'abcd'], 2)).toBe('a, b and 2 more');
});

test('pathText puts indexes and keys with special characters in brackets', () => {
  expect(pathText(['spec', 'sources', 0, 'a.b', 'c-d'])).toBe('spec.sources[0]["a.b"].c-d');
  expect(pathText([])).toBe('');
});

test('nearest ignores case, and suggests nothing that is too different', () => {
  expect(nearest('REPOUR', ['repo', 'repoURL'])).toBe('repoURL');
  expect(nearest('chart', ['repoURL'])).toBeUndefined();
  expect(nearest('qa', ['eu'])).toBeUndefined();
  expect(didYouMean('prd', ['prod'])).toBe('did you mean "prod"? ');
  expect(didYouMean('prd', [])).toBe('');
});

test('shellWord quotes only when that is needed', () => {
  expect(['apps/web-1.yaml', '', 'a $b', "it's"].map(shellWord)).toEqual([
    'apps/web-1.yaml',
    "''",
    "'a $b'",
    "'it'\\''s'",
  ]);
});
