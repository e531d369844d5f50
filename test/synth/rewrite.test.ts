import { expect, test } from 'vitest';
import { rewrite } from '../../src/synth/rewrite';

const apply = (text: string, edits, asJson = false) => rewrite({ text, linesAbove: 0 }, edits, asJson);

test('keeps comments and the spelling of values, and creates missing parents', () => {
  const edits = [{ path: ['old'] }, { path: ['spec', 'limit'], value: 2 }];
  expect(apply('# web\nmode: 0755 # octal\nold: 1\n', edits)).toBe('# web\nmode: 0755 # octal\nspec:\n  limit: 2\n');
});

test('deletes several items of one list by their original positions', () => {
  expect(apply('list:\n  - a\n  - b\n  - c\n', [{ path: ['list', 0] }, { path: ['list', 1] }])).toBe('list:\n  - c\n');
});

test('an edit to an anchored value does not change its aliases', () => {
  expect(apply('a: &shared { x: 1 }\nb: *shared\n', [{ path: ['a', 'x'], value: 2 }])).toBe('a:\n  x: 2\nb:\n  x: 1\n');
});

test('writes JSON as JSON, and a deleted document as nothing', () => {
  expect(apply('{"a":1}', [{ path: ['a'], value: 2 }], true)).toBe('{\n  "a": 2\n}\n');
  expect(apply('a: 1\n', [{ path: [] }])).toBe('');
});
