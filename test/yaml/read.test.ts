import { expect, test } from 'vitest';
import { plainScalar } from '../../src/yaml/plain-scalar';
import { parseChunk, parseFirst, splitDocuments } from '../../src/yaml/read';

test.each([
  ['Yes', true],
  ['OFF', false],
  ['~', null],
  ['0777', 511],
  ['-0x1F', -31],
  ['1_000', 1000],
  ['1e3', 1000],
])('the unquoted scalar %s is %j', (text, value) => {
  expect(plainScalar(text)).toBe(value);
});

test.each(['yEs', '1:30', '2024-02-28', '1.2.3', '1e999'])('the unquoted scalar %s stays text', (text) => {
  expect(plainScalar(text)).toBe(text);
});

test('splitDocuments counts the lines above each document, and leaves out a header of comments', () => {
  expect(splitDocuments('# header\n---\na: 1\n----: 2\n--- # next\nb: 1\n')).toEqual([
    { text: '---\na: 1\n----: 2\n', linesAbove: 1 },
    { text: '--- # next\nb: 1\n', linesAbove: 4 },
  ]);
});

test('parseFirst ignores later documents, and reads an empty text as null', () => {
  expect(parseFirst('a: 1\n---\nb: [')).toEqual({ value: { a: 1 } });
  expect(parseFirst('')).toEqual({ value: null });
});

test('an unquoted template is a fault, at its position in the file', () => {
  const { fault } = parseChunk({ text: 'a: 1\nname: {{ name }}\n', linesAbove: 10 });
  expect(fault).toMatchObject({ line: 12, column: 7, unquotedTemplate: true });
});

test('deep nesting is marked as a limit, and a syntax error is not', () => {
  expect(parseFirst('['.repeat(200) + ']'.repeat(200)).fault).toMatchObject({ limit: true });
  expect(parseFirst('a: [').fault).toEqual({ message: expect.any(String), line: 1, column: 5 });
});

test('a fault does not quote a password that YAML reads as an alias', () => {
  expect(parseFirst('password: *example').fault?.message).toBe('unidentified alias');
});
