import { distance } from 'fastest-levenshtein';
import { append, unique } from './data';
import { sortLetters } from './text';

const wordsOf = (name: string): string[] => name.toLowerCase().split(/[-_.]/);

/**
 * Whether a name is `known` with a typing mistake. `team-a` is not a misspelling of `team-b`, `tenant1` of
 * `tenant2`, nor `web-prod` of `web-test`. So only one word may differ, by one letter or by two swapped letters. That
 * word needs `shortest` letters, or one fewer if letters are swapped.
 */
export function isMisspeltName(name: string, known: string, shortest: number): boolean {
  const words = wordsOf(name);
  const knownWords = wordsOf(known);
  if (words.join('') === knownWords.join('')) return true;
  const differing = [...words.keys()].filter((index) => words[index] !== knownWords[index]);
  if (words.length !== knownWords.length || differing.length !== 1) return false;
  const word = words[differing[0]];
  const knownWord = knownWords[differing[0]];
  const hasSameLetters = sortLetters(word) === sortLetters(knownWord);
  const isLongWord =
    Math.max(word.length, knownWord.length) >= (hasSameLetters ? shortest - 1 : shortest) &&
    !/\d/.test(word + knownWord);
  return isLongWord && distance(word, knownWord) <= (hasSameLetters ? 2 : 1);
}

/** No file or Kubernetes object has a longer name. */
const LONGEST_NAME = 255;

/** A name and each misspelling of it have one of these in common. */
function keysOf(name: string): string[] {
  const words = wordsOf(name);
  const keys = [words.join('')];
  for (const [index, word] of name.length > LONGEST_NAME ? [] : words.entries()) {
    if (/\d/.test(word)) continue;
    const shortened = word.split('').map((_, at) => word.slice(0, at) + word.slice(at + 1));
    for (const form of [word, sortLetters(word), ...shortened]) keys.push(words.with(index, form).join('-'));
  }
  return unique(keys);
}

/** Returns a function that lists the names among `known` that a name may be a misspelling of, in their order. */
export function misspellingFinder(known: readonly string[], shortest: number): (name: string) => string[] {
  const indexesByKey = new Map<string, number[]>();
  for (const [index, name] of known.entries()) for (const key of keysOf(name)) append(indexesByKey, key, index);
  return (name) =>
    unique(keysOf(name).flatMap((key) => indexesByKey.get(key) ?? []))
      .sort((a, b) => a - b)
      .map((index) => known[index])
      .filter((other) => isMisspeltName(name, other, shortest));
}
