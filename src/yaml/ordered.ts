import { compareText, type Data, isData, put } from '../base/data';

/** Keys that a person looks for first. The others follow in code point order. */
const FIRST_KEYS = ['apiVersion', 'kind', 'name', 'namespace', 'metadata', 'type'];
const RANKS = new Map(FIRST_KEYS.map((key, rank) => [key, rank]));

function compareKeys(a: string, b: string): number {
  return (RANKS.get(a) ?? RANKS.size) - (RANKS.get(b) ?? RANKS.size) || compareText(a, b);
}

/** A copy whose keys are in a fixed order, without those that are `undefined`. */
export function ordered<T>(value: T): T {
  if (Array.isArray(value)) return value.map(ordered) as T;
  if (!isData(value)) return value;
  const result: Data = {};
  const keys = Object.keys(value).sort(compareKeys);
  for (const key of keys) {
    if (value[key] !== undefined) put(result, key, ordered(value[key]));
  }
  return result as T;
}
