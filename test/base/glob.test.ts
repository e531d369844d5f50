import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyNameGlob, fileGlob, goGlob, nameGlob, pathspec, urlGlob } from '../../src/base/glob';
import { checkProperty, textFrom } from '../support/properties';

test.each([
  // Pattern, text, and whether it matches as a name glob, as a Go glob and as a pathspec.
  ['apps/*', 'apps/web', true, true, true],
  ['apps/*', 'apps/web/prod', true, false, true],
  ['apps', 'apps/web', false, false, true],
  ['apps', 'apps-old', false, false, false],
  ['.', 'apps', false, false, true],
  ['{dev,qa-{1,2}}', 'qa-2', true, false, false],
  ['[!a]', 'b', true, false, true],
  ['[^a]', 'b', false, true, true],
  ['[a-c]', 'b', true, true, true],
  ['\\*', '*', true, true, true],
  ['\\*', 'a', false, false, false],
  ['?', '😀', true, true, true],
])('%s against %s', (pattern, text, ...expected) => {
  expect([nameGlob, goGlob, pathspec].map((compile) => compile(pattern)(text))).toEqual(expected);
});

test.each(['[a', '[]', '{a,b', 'a\\'])('the malformed glob %s matches nothing', (pattern) => {
  expect([pattern, 'a', ''].filter(nameGlob(pattern))).toEqual([]);
});

test.each([
  // Pattern, text, and whether it matches as a glob for URLs and as one for files.
  ['a/*', 'a/b/c', false, false],
  ['a/**', 'a/b/c', true, true],
  ['a/**/*.yaml', 'a/b.yaml', false, true],
  ['a/**/*.yaml', 'a/b/c/d.yaml', true, true],
  ['**/b*c', 'b/x/bxc', true, true],
  ['**/b*c', 'b/x/b/c', false, false],
])('%s against %s, with a double star', (pattern, text, ...expected) => {
  expect([urlGlob, fileGlob].map((compile) => compile(pattern)(text))).toEqual(expected);
});

test('anyNameGlob needs one glob that matches', () => {
  expect(['dev-1', 'qa', 'prod'].filter(anyNameGlob(['dev-*', 'qa']))).toEqual(['dev-1', 'qa']);
  expect(anyNameGlob()('dev')).toBe(false);
});

test.each([
  ['nameGlob', nameGlob, '.'],
  ['goGlob', goGlob, '[^/]'],
])('%s agrees with the equivalent regular expression', (_, compile, anyCharacter) => {
  const input = fc.tuple(textFrom([...'ab/**?'], 5), textFrom([...'aab/'], 6));
  checkProperty(
    input,
    ([pattern, text]) => {
      const expression = pattern.replaceAll('*', '?*').replaceAll('?', anyCharacter);
      expect(compile(pattern)(text)).toBe(new RegExp(`^${expression}$`).test(text));
    },
    2000,
  );
});
