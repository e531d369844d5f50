import { isData, type Path } from '../../../base/data';
import { quote } from '../../../base/text';
import { type Dict, fromData, type Value } from '../../../template/values';
import { parseFirst } from '../../../yaml/read';
import type { ListGenerator } from '../types/application-set';
import type { Context } from './context';
import { Failure } from './failure';

function dictOf(element: unknown, path: Path): Dict {
  if (element !== null && !isData(element))
    throw new Failure(`a list element must be a map, but is ${quote(element)}`, path);
  return fromData(element ?? {}) as Dict;
}

/** Without Go templates, an element may contain only text, and a `values` map of text. */
function legacyElement(element: Dict, path: Path): Dict {
  const flat: Dict = new Map();
  const addText = (field: string[], value: Value): void => {
    const name = field.join('.');
    if (typeof value !== 'string') {
      const message = `without goTemplate, ${quote(name)} in a list element must be text; put it in quotes`;
      throw new Failure(message, [...path, ...field], { names: field });
    }
    flat.set(name, value);
  };
  for (const [key, value] of element) {
    if (key !== 'values') {
      addText([key], value);
    } else if (value instanceof Map) {
      for (const [name, item] of value) addText([key, name], item);
    } else {
      throw new Failure('without goTemplate, `values` in a list element must be a map', [...path, key]);
    }
  }
  return flat;
}

function parseElementsYaml(text: string, path: Path): Dict[] {
  const { value, fault } = parseFirst(text);
  if (value === null) return [];
  if (Array.isArray(value)) return value.map((element) => dictOf(element, path));
  const reason = fault ? ` (${fault.message})` : '';
  const hint = text.includes('{{') ? '; it is rendered only as the second child of a matrix' : '';
  throw new Failure(`elementsYaml is not a YAML list${reason}${hint}`, path);
}

export function listParameters(
  { elements = [], elementsYaml }: ListGenerator,
  path: Path,
  { templater }: Context,
): Dict[] {
  const sets = elements.map((element, index) => {
    const elementPath = [...path, 'elements', index];
    const parameters = dictOf(element, elementPath);
    return templater.goTemplate ? parameters : legacyElement(parameters, elementPath);
  });
  if (!elementsYaml) return sets;
  return [...sets, ...parseElementsYaml(elementsYaml, [...path, 'elementsYaml'])];
}
