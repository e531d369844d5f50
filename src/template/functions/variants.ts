import type { Functions } from '../values';

/** The same functions under names with a prefix: with `os`, `base` becomes `osBase`. */
export function withPrefix(prefix: string, functions: Functions): Functions {
  const entries = Object.entries(functions).map(([name, callable]) => {
    const capitalized = name[0].toUpperCase() + name.slice(1);
    return [prefix + capitalized, callable];
  });
  return Object.fromEntries(entries);
}

/** Sprig's variants such as `mustFirst`. They differ from the plain functions only in how Go reports a failure. */
export function mustVariants(functions: Functions): Functions {
  return withPrefix('must', functions);
}
