import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ordered } from '../../src/yaml/ordered';
import { parseFirst } from '../../src/yaml/read';
import { writeYaml } from '../../src/yaml/write';
import { checkProperty, textFrom } from '../support/properties';

test('ordered puts the identifying keys first, sorts the others, and leaves out undefined', () => {
  const value = { spec: [{ b: 1, a: 2, name: 'x' }], data: undefined, kind: 'K', apiVersion: 'v1' };
  expect(JSON.stringify(ordered(value))).toBe('{"apiVersion":"v1","kind":"K","spec":[{"name":"x","a":2,"b":1}]}');
});

test('separates documents, and repeats a shared object instead of using an alias', () => {
  const shared = { a: 1 };
  expect(writeYaml([shared, shared], { b: 'on' })).toBe('- a: 1\n- a: 1\n---\nb: "on"\n');
});

test('any text is read back unchanged, as a key and as a value', () => {
  const text = textFrom([...'01xo_.e+-:#=~ \n\t"\'', 'on', '<<', '{{', '---', '\u2028'], 4);
  checkProperty(fc.tuple(text, text), ([key, value]) => {
    const document = { [key]: [value], value };
    expect(parseFirst(writeYaml(document))).toEqual({ value: document });
  });
});
