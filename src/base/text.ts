import { distance } from 'fastest-levenshtein';
import { maskCredentials } from './credentials';
import type { Path } from './data';

const MAX_QUOTED_LENGTH = 120;

/** Formats a user's value for a message: as JSON, with credentials masked, and shortened if it is long. */
export function quote(value: unknown): string {
  // JSON would print NaN and Infinity as null.
  const json = typeof value === 'number' ? undefined : JSON.stringify(value);
  const text = maskCredentials(json ?? String(value));
  return text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH - 3)}...` : text;
}

/** "1 cluster", "2 clusters". */
export function formatCount(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** Lists the first few names, and says how many more there are. */
export function formatList(names: readonly string[], shown = 5): string {
  if (names.length <= shown + 1) return names.join(', ');
  return `${names.slice(0, shown).join(', ')} and ${names.length - shown} more`;
}

/** Formats a path such as `spec.sources[0]["a.b"]`. */
export function pathText(path: Path): string {
  const formatKey = (key: string | number): string => {
    if (typeof key === 'number') return `[${key}]`;
    return /^[\w-]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  };
  return path.map(formatKey).join('').replace(/^\./, '');
}

/**
 * The candidate that is most similar to `word`, if `word` could be a misspelling of it. Of candidates that are equally
 * similar, one with the same letters is preferred.
 */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const maxEdits = Math.max(2, Math.floor(word.length / 3));
  let best: string | undefined;
  let lowestCost = Infinity;
  for (const candidate of candidates) {
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits > maxEdits || edits >= word.length) continue;
    const cost = sortLetters(candidate) === sortLetters(word) ? edits - 0.5 : edits;
    if (cost < lowestCost) {
      best = candidate;
      lowestCost = cost;
    }
  }
  return best;
}

export function sortLetters(word: string): string {
  return [...word].sort().join('');
}

/** `did you mean "x"? `, or an empty string if no candidate is similar. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const suggestion = nearest(word, candidates);
  return suggestion === undefined ? '' : `did you mean ${quote(suggestion)}? `;
}

/** Quotes a user's text, if needed, so that it is one argument of a shell command. */
export function shellWord(text: string): string {
  if (/^[\w./-]+$/.test(text)) return text;
  const escaped = text.replaceAll("'", "'\\''");
  return `'${escaped}'`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The JSON escape of one UTF-16 unit, such as `\u003c`. */
export function unicodeEscape(character: string): string {
  const hex = character.charCodeAt(0).toString(16);
  return `\\u${hex.padStart(4, '0')}`;
}

/** A pattern that matches exactly `text`, for a regular expression without the `u` flag. */
export function escapeRegExp(text: string): string {
  return text.replace(/\W/g, '\\$&');
}

export function withoutFinalSlash(url: string): string {
  return url.replace(/\/+$/, '');
}
