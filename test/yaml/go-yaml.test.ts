import fc from 'fast-check';
import { expect, test } from 'vitest';
import { goYaml } from '../../src/yaml/go-yaml';
import { parseFirst } from '../../src/yaml/read';
import { checkProperty, textFrom } from '../support/properties';

test.each([
  ['numbers in keys in the order of their value', { a10: 1, a2: 1 }, 'a2: 1\na10: 1'],
  ['a list without indentation', { a: [{ b: 1, c: [] }] }, 'a:\n- b: 1\n  c: []'],
  [
    'double quotes around text that looks like another type',
    ['on', '1', '2024-02-28'],
    '- "on"\n- "1"\n- "2024-02-28"',
  ],
  ['single quotes around text that looks like syntax', ["it's: x", '*'], "- 'it''s: x'\n- '*'"],
  ['several lines as a block', { a: 'x\ny\n' }, 'a: |\n  x\n  y'],
  ['a long line in two parts', { a: `${'x'.repeat(80)} y z` }, `a: ${'x'.repeat(80)}\n  y z`],
])('writes %s', (_, value, text) => {
  expect(goYaml(value)).toBe(text);
});

test('any text is read back unchanged', () => {
  const text = textFrom([...'a1:#-? \n\t"\'é', 'on', 'word '.repeat(10)], 6);
  checkProperty(fc.record({ list: fc.array(text, { maxLength: 2 }), text }), (value) => {
    expect(parseFirst(`${goYaml(value)}\n`)).toEqual({ value });
  });
});
