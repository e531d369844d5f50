import { distance } from 'fastest-levenshtein';
import { maskCredentials } from './credentials';
import type { Path } from './data';

/** A user's value as it appears in a message. */
export function quote(value: unknown): string {
  const text = maskCredentials((typeof value === 'number' ? String(value) : JSON.stringify(value)) ?? String(value));
  return text.length > 120 ? `${text.slice(0, 117)}...` : text;
}

/** "1 cluster", "2 clusters". */
export function formatCount(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** The first few names, and how many follow. */
export function formatList(names: readonly string[], most = 5): string {
  if (names.length <= most + 1) return names.join(', ');
  return `${names.slice(0, most).join(', ')} and ${names.length - most} more`;
}

export function pathText(path: Path): string {
  const part = (key: string | number): string => {
    if (typeof key === 'number') return `[${key}]`;
    return /^[\w-]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
  };
  return path.map(part).join('').replace(/^\./, '');
}

/** The candidate that `word` is most likely a slip for, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let least = Math.max(2, Math.floor(word.length / 3)) + 1;
  for (const candidate of candidates) {
    const gap = distance(word.toLowerCase(), candidate.toLowerCase());
    if (gap < least && gap < word.length) [best, least] = [candidate, gap];
  }
  return best;
}

/** `did you mean "x"? `, or nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const near = nearest(word, candidates);
  return near === undefined ? '' : `did you mean ${quote(near)}? `;
}

/** A user's text as one argument of a shell command. */
export function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
