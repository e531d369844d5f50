import { quote } from '../../../base/text';
import type { Dict } from '../../../template/values';

/** The parameters that most likely distinguish an element from the others, the best first. */
const IDENTIFYING_KEYS = ['name', 'cluster', 'path', 'branch'];

/** The text parameter by which messages refer to an element, if it has one. */
export function identifyingParameter(parameters: Dict): { key: string; value: string } | undefined {
  const keys = [...IDENTIFYING_KEYS, ...parameters.keys()];
  for (const key of keys) {
    let value = parameters.get(key);
    // With Go templates, a git generator's `path` is a map that contains the path.
    if (key === 'path' && value instanceof Map) value = value.get('path');
    if (typeof value === 'string') return { key, value };
  }
  return undefined;
}

/** Refers to an element in a message, as in `the element with name "dev"`. */
export function elementText(parameters: Dict): string {
  const parameter = identifyingParameter(parameters);
  if (!parameter) return 'an element with no text parameter';
  return `the element with ${parameter.key} ${quote(parameter.value)}`;
}
