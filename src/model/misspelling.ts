// Finds the field that an unknown key was meant to be.

import { distance } from 'fastest-levenshtein';
import { sortLetters } from '../base/text';

/** A name without its case, dashes and underscores. */
function normalize(name: string): string {
  return name.toLowerCase().replace(/[-_]/g, '');
}

function toSingular(word: string): string {
  return word.replace(/ies$/, 'y');
}

/** Parts of a word that turn it into its opposite. */
const OPPOSING_PART = /(?=(no|un|in|ex|de|min|max))/g;

/** A name, and what is left of it without each of those parts. */
function stemsOf(name: string): string[] {
  const matches = [...name.matchAll(OPPOSING_PART)];
  return [name, ...matches.map(({ index, 1: part }) => name.slice(0, index) + name.slice(index + part.length))];
}

/** Whether two names differ only by such a part, as `secure` and `insecure` or `minSurge` and `maxSurge` do. */
function areOpposites(one: string, other: string): boolean {
  const stems = new Set(stemsOf(one));
  return distance(one, other) === 2 && stemsOf(other).some((stem) => stems.has(stem));
}

/** Whether `key` is `field` with a typing mistake. Names that only share a word, such as `…Namespace`, are not. */
function isMisspelling(key: string, field: string): boolean {
  const written = normalize(key);
  const correct = normalize(field);
  if (areOpposites(written, correct)) return false;
  const edits = distance(written, correct);
  const hasSwappedLetters = edits === 2 && sortLetters(written) === sortLetters(correct);
  const isCutShort = edits <= 3 && written.length >= 4 && correct.startsWith(written);
  const differsInPlural = toSingular(written) === toSingular(correct);
  const allowedEdits = written.length >= 6 ? 2 : 1;
  return hasSwappedLetters || isCutShort || differsInPlural || edits <= allowedEdits;
}

/** The candidate that differs least from `name`. */
function closest(name: string, candidates: readonly string[]): string | undefined {
  const editsTo = (other: string): number => distance(normalize(name), normalize(other));
  return candidates.toSorted((a, b) => editsTo(a) - editsTo(b))[0];
}

/**
 * The only one of `known` that `word` can be a misspelling of. If one differs only in case, dashes and underscores,
 * it is that one.
 */
export function onlyMatch(word: string, known: readonly string[]): string | undefined {
  const same = known.filter((name) => normalize(name) === normalize(word));
  const matches = same.length > 0 ? same : known.filter((name) => isMisspelling(word, name));
  return matches.length === 1 ? matches[0] : undefined;
}

/** The count or the percentage that was meant, if only quotes around a number or a space are in the way. */
export function amountMeantBy(text: string): number | string | undefined {
  const [, digits, percent] = /^\s*(\d{1,9})\s*(%?)\s*$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  return percent ? `${digits}%` : Number(digits);
}

/** The field that the unknown `key` of a map was meant to be. It is never one that the map already has. */
export function intendedField(key: string, known: readonly string[], map: object): string | undefined {
  const similarFields = known.filter((name) => isMisspelling(key, name));
  const field = closest(key, similarFields);
  if (field === undefined || Object.hasOwn(map, field)) return undefined;
  // If several unknown keys look like the field, only the closest can be renamed to it.
  const similarKeys = Object.keys(map).filter((other) => !known.includes(other) && isMisspelling(other, field));
  return closest(field, similarKeys) === key ? field : undefined;
}
