import fc from 'fast-check';
import { expect, test } from 'vitest';
import { goQuote } from '../../src/template/format';
import { numberOf, parseInteger, unquote } from '../../src/template/literals';
import { checkProperty } from '../support/properties';

const string = (text: string) => ({ type: 'string' as const, text, offset: 0 });

test('unquote reads what goQuote writes', () => {
  checkProperty(fc.tuple(fc.string({ unit: 'binary' }), fc.boolean()), ([text, asciiOnly]) => {
    expect(unquote(string(goQuote(text, asciiOnly)))).toBe(text);
  });
});

test('hexadecimal and octal escapes are bytes, and a raw string has no escapes', () => {
  expect(unquote(string('"\\xc3\\251"'))).toBe('é');
  expect(unquote(string('`\\n`'))).toBe('\\n');
  expect(() => unquote(string('"\\d"'))).toThrow('is not a valid escape');
});

test('parseInteger reads every base of Go, within the range of an int64', () => {
  expect(['0x1F', '0b11', '017', '0o17', '-1_000'].map(parseInteger)).toEqual([31n, 3n, 15n, 15n, -1000n]);
  expect(parseInteger('-9223372036854775808')).toBe(-(2n ** 63n));
  expect(['9223372036854775808', '09', '1_', ''].filter((text) => parseInteger(text) !== undefined)).toEqual([]);
});

test('a number is an int unless it is written as a float', () => {
  expect(['1', '1.0', '1e3'].map((text) => numberOf({ type: 'number', text, offset: 0 }))).toEqual([1n, 1, 1000]);
  expect(numberOf({ type: 'character', text: "'a'", offset: 0 })).toBe(97n);
});
