import { fail } from './errors';
import { spend } from './meter';
import { type Dict, isDict, isNil, isTrue, listOf, StringMap, type Value } from './values';

/** Whether `value` takes the place of `existing`, which has the same key. */
function shouldReplace(existing: Value, value: Value, overwrite: boolean): boolean {
  if (isNil(value)) return overwrite;
  if (!isTrue(existing)) return true;
  if (Array.isArray(value)) return overwrite;
  // Only another list replaces a list that has items, and two maps have already been merged.
  if (Array.isArray(existing)) return false;
  if (existing instanceof Map && value instanceof Map) return false;
  return overwrite;
}

/**
 * Merges `source` into `target` as Go's mergo library does. Nested maps are merged in place.
 * A map that only `source` has is shared with `target`, and is not copied.
 */
export function mergeInto(target: Dict, source: Dict, overwrite: boolean): Dict {
  spend(source.size);
  for (const [key, value] of source) {
    const existing = target.get(key);
    if (value instanceof Map && existing instanceof Map) mergeInto(existing, value, overwrite);
    if (!shouldReplace(existing, value, overwrite)) continue;
    if (target instanceof StringMap && isDict(source)) {
      fail('a map of text values cannot be merged with a map whose values may have any type');
    }
    target.set(key, Array.isArray(value) ? listOf(value.type, [...value]) : value);
  }
  return target;
}
