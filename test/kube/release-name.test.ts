import { expect, test } from 'vitest';
import { toReleaseName } from '../../src/kube/release-name';

test('joins the words of a name with dashes, in lower case', () => {
  expect(toReleaseName('/Apps/web_API.v2/')).toBe('apps-web-api-v2');
});

test('leaves a name of 53 characters alone', () => {
  expect(toReleaseName('a'.repeat(53))).toBe('a'.repeat(53));
});

test('longer names that differ only at the end stay different', () => {
  const names = ['b', 'c'].map((end) => toReleaseName('a'.repeat(53) + end));
  for (const name of names) expect(name).toMatch(/^a{47}-[0-9a-f]{5}$/);
  expect(names[0]).not.toBe(names[1]);
});
