import { textOf } from '../../../template/format';
import { spend } from '../../../template/meter';
import type { Dict, Value } from '../../../template/values';

/**
 * Converts nested parameters to text under keys with dots, such as `a.b.0`.
 * A list with a specific Go type, such as `path.segments`, is not split into its items.
 */
export function flatten(parameters: Dict): Map<string, string> {
  const flat = new Map<string, string>();
  const visit = (key: string, value: Value): void => {
    spend(1);
    if (value instanceof Map || (Array.isArray(value) && !value.type)) {
      for (const [name, item] of value.entries()) visit(`${key}.${name}`, item);
    } else {
      flat.set(key, textOf(value));
    }
  };
  for (const [key, value] of parameters) visit(key, value);
  return flat;
}
