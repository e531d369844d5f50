import { expect, test } from 'vitest';
import { locateInYaml } from '../../src/yaml/locate';

const text = `base: &base
  region: eu
spec:
  <<: *base
  name: first
  name: second
  items: [a, bb]
  script: |
    one
      two
`;
const locate = (path, part?: 'key') => locateInYaml({ text, linesAbove: 100 }, 'web.yaml', path, part);

test.each([
  ['the last of two equal keys', ['spec', 'name'], 106, 9, 6],
  ['a key in another case', ['spec', 'NAME'], 106, 9, 6],
  ['a merged value', ['spec', 'region'], 102, 11, 2],
  ['an item of a list', ['spec', 'items', 1], 107, 14, 2],
  ['a list at its key', ['spec', 'items'], 107, 3, 5],
  ['a missing field at the key of its parent', ['spec', 'missing', 'deeper'], 103, 1, 4],
  ['a line of a block of text', ['spec', 'script', 1], 110, 7, 3],
])('locates %s', (_, path, line, column, length) => {
  expect(locate(path)).toEqual({ file: 'web.yaml', line, column, length });
});

test('locates a key instead of its value', () => {
  expect(locate(['spec', 'name'], 'key')).toMatchObject({ line: 106, column: 3, length: 4 });
});
