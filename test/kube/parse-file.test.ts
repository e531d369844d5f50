import { expect, test } from 'vitest';
import { parseFile, parseOrThrow } from '../../src/kube/parse-file';

test('a broken document does not hide the others', () => {
  const { documents, broken, first } = parseFile('a.yaml', 'a: [\n---\n---\nb: 1\n');
  expect(documents.map(({ raw }) => raw)).toEqual([{ b: 1 }]);
  expect(broken).toMatchObject([{ fault: { line: 1 } }]);
  expect(first).toBe('broken');
});

test('each item of a List is a document that knows its position', () => {
  const { documents } = parseFile('a.yaml', 'kind: PodList\nitems:\n- name: a\n- name: b\n');
  expect(documents.map((document) => document.locate(['name']).line)).toEqual([3, 4]);
});

test.each(['\n', '\r\n', '\r'])('lines may end with %j', (ending) => {
  const { documents } = parseFile('a.yaml', ['a: 1', '---', 'a: 2'].join(ending));
  expect(documents.map((document) => document.locate(['a']).line)).toEqual([1, 3]);
});

test('parseOrThrow throws if any document is broken', () => {
  expect(() => parseOrThrow('a.yaml', 'a: 1\n---\nb: [')).toThrow('this is not valid YAML');
});
