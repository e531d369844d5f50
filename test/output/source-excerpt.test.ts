import { expect, test } from 'vitest';
import { excerptLines } from '../../src/output/source-excerpt';

const excerpt = (line: string, mark: object) =>
  excerptLines([line], { file: 'a.yaml', line: 1, column: 1, ...mark }, '^', (text) => text);

test('underlines the marked text, and puts the note after it', () => {
  expect(excerpt('name: web # old', { column: 7, length: 3, note: 'here' })).toEqual([
    '   1 | name: web # old',
    '     |       ^^^ here',
  ]);
});

test('without a length, underlines to the end of the text', () => {
  expect(excerpt('name: web  ', { column: 7 })[1]).toBe('     |       ^^^');
});

test('cuts off the start of a long line, so that the mark stays visible', () => {
  expect(excerpt(`${'a'.repeat(300)}web`, { column: 301, length: 3 })).toEqual([
    `   1 | ${'a'.repeat(19)}web`,
    `     | ${' '.repeat(19)}^^^`,
  ]);
});

test('shows only the note if the line is not available', () => {
  expect(excerpt('', { line: 5, note: 'here' })).toEqual(['    here']);
  expect(excerpt('', { line: 5 })).toEqual([]);
});
