import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import {
  cached,
  cachedLast,
  cachedRecent,
  canonical,
  compareText,
  dig,
  digList,
  digText,
  groupBy,
  once,
  put,
  sortedBy,
  stringsIn,
  unlessEmpty,
} from '../../src/base/data';
import { checkProperty, textFrom } from '../support/properties';

test('dig follows keys and indexes, and ignores inherited properties', () => {
  const data = { a: [{ b: 'text' }], empty: null };
  expect(dig(data, 'a', 0, 'b')).toBe('text');
  expect(dig(data, 'empty', 'b')).toBeUndefined();
  expect(dig(data, 'constructor')).toBeUndefined();
  expect(digText(data, 'a')).toBeUndefined();
  expect(digList(data, 'a', 0)).toEqual([]);
});

test('put treats __proto__ as an ordinary key', () => {
  const map = {};
  put(map, '__proto__', { a: 1 });
  expect(JSON.stringify(map)).toBe('{"__proto__":{"a":1}}');
  expect(Object.getPrototypeOf(map)).toBe(Object.prototype);
});

test('unlessEmpty ignores only undefined entries', () => {
  expect(unlessEmpty({ a: undefined })).toBeUndefined();
  expect(unlessEmpty([])).toBeUndefined();
  expect(unlessEmpty({ a: false })).toEqual({ a: false });
});

test('compareText orders texts as their UTF-8 bytes are ordered', () => {
  const text = textFrom(['a', 'B', 'é', '\uff5e', '😀', '😁'], 3);
  checkProperty(fc.tuple(text, text), ([a, b]) => {
    expect(Math.sign(compareText(a, b))).toBe(Buffer.compare(Buffer.from(a), Buffer.from(b)));
  });
});

test('sortedBy and groupBy keep the order of items that have the same key', () => {
  const items = ['b2', 'a9', 'b1'];
  expect(sortedBy(items, (item) => item[0])).toEqual(['a9', 'b2', 'b1']);
  expect([...groupBy(items, (item) => item[0])]).toEqual([
    ['b', ['b2', 'b1']],
    ['a', ['a9']],
  ]);
});

test('canonical sorts keys at every level, and leaves out undefined', () => {
  expect(canonical({ b: [{ y: 1, x: null }], a: 'text', c: undefined })).toBe('{"a":"text","b":[{"x":null,"y":1}]}');
});

test('stringsIn gives each string with its path', () => {
  expect([...stringsIn({ a: ['x', 1, { b: 'y' }] }, ['spec'])]).toEqual([
    ['x', ['spec', 'a', 0]],
    ['y', ['spec', 'a', 2, 'b']],
  ]);
});

test('once and cached do not compute again, even if the result is undefined', () => {
  const compute = vi.fn();
  const computeOnce = once(compute);
  computeOnce();
  computeOnce();
  expect(compute).toHaveBeenCalledTimes(1);

  const computeForKey = vi.fn();
  const key = {};
  [key, key, {}].forEach(cached(computeForKey));
  expect(computeForKey).toHaveBeenCalledTimes(2);
});

test('cachedLast and cachedRecent compute again only what they have forgotten', () => {
  const [a, b] = [{}, {}];
  const ofObject = vi.fn((key) => key);
  expect([a, a, b, a].map(cachedLast(ofObject))).toEqual([a, a, b, a]);
  expect(ofObject).toHaveBeenCalledTimes(3);

  const ofText = vi.fn((text) => text.toUpperCase());
  expect([...'ababca'].map(cachedRecent(2, ofText)).join('')).toBe('ABABCA');
  expect(ofText.mock.calls.join('')).toBe('abca');
});
