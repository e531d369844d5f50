import { fail } from './errors';
import { spend } from './meter';
import { type Dict, isDict, isNil, isTrue, listOf, StringMap } from './values';

/** Merges `source` into `target` as the mergo library does: maps join deeply and in place, and are shared, not copied. */
export function mergeInto(target: Dict, source: Dict, overwrite: boolean): Dict {
  spend(source.size);
  for (const [key, value] of source) {
    const old = target.get(key);
    if (value instanceof Map && old instanceof Map) mergeInto(old, value, overwrite);
    const keeps = isTrue(old) && (Array.isArray(old) || (value instanceof Map && old instanceof Map));
    const replaces =
      isNil(value) || Array.isArray(value)
        ? overwrite || (!isNil(value) && !isTrue(old))
        : !keeps && (overwrite || !isTrue(old));
    if (!replaces) continue;
    if (target instanceof StringMap && isDict(source))
      fail('a map of text values cannot be merged with a map of any values');
    target.set(key, Array.isArray(value) ? listOf(value.type, [...value]) : value);
  }
  return target;
}
