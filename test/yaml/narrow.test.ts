import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { nodesIn } from '../../src/base/data';
import { locateInYaml } from '../../src/yaml/locate';
import { narrowTo } from '../../src/yaml/narrow';
import { checkProperty } from '../support/properties';

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(1, 'text', 'a: b\n- c\n'),
    fc.array(tie('value'), { maxLength: 3 }),
    tie('map'),
  ),
  map: fc.dictionary(fc.constantFrom('a', 'b', 'ab'), tie('value')),
}));

test('a position in a long document is the same as in a short one', () => {
  checkProperty(
    fc.tuple(value, fc.boolean()),
    ([data, indentSeq]) => {
      // The second entry is an alias of the first.
      const lines = stringify({ first: data, second: data }, { indentSeq }).split('\n');
      const short = { text: lines.join('\n'), linesAbove: 0 };
      const long = { text: `${short.text}${'\n'.repeat(300)}`, linesAbove: 0 };
      expect(narrowTo(long, ['second'])).toBeDefined();
      for (const [, path] of nodesIn({ second: data, first: data }))
        expect(locateInYaml(long, 'a', path)).toEqual(locateInYaml(short, 'a', path));
    },
    100,
  );
});

test('it goes down to the item of a long list', () => {
  const text = stringify({ other: 1, apps: Array.from({ length: 400 }, (_, index) => ({ name: `app-${index}` })) });
  expect(narrowTo({ text, linesAbove: 0 }, ['apps', 7, 'name'])).toEqual({
    chunk: { text: '  - name: app-7', linesAbove: 9 },
    path: [0, 'name'],
  });
  expect(locateInYaml({ text, linesAbove: 0 }, 'a', ['apps', 7, 'name'])).toMatchObject({ line: 10, column: 11 });
});
