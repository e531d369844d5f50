import { isData, type Path } from '../../../base/data';
import { quote } from '../../../base/text';
import { type Dict, fromData } from '../../../template/values';
import { parseFirst } from '../../../yaml/read';
import type { ListGenerator } from '../types/application-set';
import type { Context } from './context';
import { Failure } from './failure';

function dictOf(element: unknown, path: Path): Dict {
  if (element !== null && !isData(element))
    throw new Failure(`a list element must be a map, and is ${quote(element)}`, path);
  return fromData(element ?? {}) as Dict;
}

/** Without Go templates an element holds only text, and a `values` map of text. */
function legacyElement(element: Dict, path: Path): Dict {
  const flat: Dict = new Map();
  for (const [key, value] of element) {
    if (key === 'values' && !(value instanceof Map))
      throw new Failure('without goTemplate, `values` in a list element must be a map', [...path, key]);
    for (const [name, item] of key === 'values' ? (value as Dict) : [[key, value] as const]) {
      const field = key === 'values' ? [key, name] : [name];
      if (typeof item !== 'string')
        throw new Failure(
          `without goTemplate, ${quote(field.join('.'))} in a list element must be text; put it in quotes`,
          [...path, ...field],
        );
      flat.set(field.join('.'), item);
    }
  }
  return flat;
}

export function listParameters(
  { elements = [], elementsYaml }: ListGenerator,
  path: Path,
  { templater }: Context,
): Dict[] {
  const own = elements.map((element, index) => {
    const at = [...path, 'elements', index];
    return templater.go ? dictOf(element, at) : legacyElement(dictOf(element, at), at);
  });
  if (!elementsYaml) return own;
  const at = [...path, 'elementsYaml'];
  const { value, fault } = parseFirst(elementsYaml);
  const hint = elementsYaml.includes('{{') ? '; it is rendered only as the second child of a matrix' : '';
  if (fault || (value !== null && !Array.isArray(value)))
    throw new Failure(`elementsYaml is no YAML list${fault ? ` (${fault.message})` : ''}${hint}`, at);
  return [...own, ...(value ?? []).map((element) => dictOf(element, at))];
}
