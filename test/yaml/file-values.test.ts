import { expect, test } from 'vitest';
import { valuesInFile } from '../../src/yaml/file-values';

test('gives the values of the documents that are not empty', () => {
  expect(valuesInFile('a.yml', 'a: 1\n---\n---\n- b\n')).toEqual([{ a: 1 }, ['b']]);
  expect(valuesInFile('a.json', Buffer.from('{"a": 1}'))).toEqual([{ a: 1 }]);
});

test.each([
  ['another type of file', 'a.txt', 'a: 1'],
  ['a file with one broken document', 'a.yaml', 'a: 1\n---\nb: ['],
  ['bytes that are not UTF-8', 'a.yaml', Buffer.of(0x61, 0xff)],
])('gives nothing for %s', (_, path, content) => {
  expect(valuesInFile(path, content)).toBeUndefined();
});
