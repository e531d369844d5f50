import { expect, test } from 'vitest';
import { hanging, headingText, PLAIN, printable, table } from '../../src/output/terminal';

test('printable escapes what a terminal would act on, and keeps other text', () => {
  expect(printable('a\nb\u001b[31m\u202e\u007f')).toBe('a\\nb\\u001b[31m\\u202e\\u007f');
  expect(printable('größe "日本"')).toBe('größe "日本"');
});

test('hanging wraps after 110 characters, and indents by the width of the label', () => {
  const first = 'a'.repeat(100);
  expect(hanging('fix: ', `${first} bbbb`)).toEqual([`fix: ${first} bbbb`]);
  expect(hanging('fix: ', `${first} bbbbb c`)).toEqual([`fix: ${first}`, '     bbbbb c']);
});

test('hanging never splits a word', () => {
  const word = 'a'.repeat(200);
  expect(hanging('- ', word)).toEqual([`- ${word}`]);
});

test('table aligns its columns, and leaves out an empty one', () => {
  const rows = [
    ['a', '', 'one'],
    ['long', '', ''],
  ];
  expect(table(rows, '  ')).toEqual(['  a     one', '  long']);
  expect(table([])).toEqual([]);
});

test('a heading names its file', () => {
  expect(headingText(PLAIN, 'Rollout web', 'web.yaml:3')).toBe('Rollout web (web.yaml:3)');
});
