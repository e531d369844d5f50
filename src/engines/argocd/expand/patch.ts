import { type Data, dig, isData, type Path, put, unique } from '../../../base/data';
import { messageOf, pathText } from '../../../base/text';
import { conform } from '../../../kube/schema';
import { spendText } from '../../../template/meter';
import { parseFirst } from '../../../yaml/read';
import { APPLICATION } from '../kinds';
import { Failure } from './failure';

export const PATCH_PATH = ['spec', 'templatePatch'];

/** `field` is the field of the Application that the failure is about. */
function failPatch(problem: string, field: Path = []): never {
  throw new Failure(`the rendered templatePatch ${problem}`, PATCH_PATH, { names: field.map(String) });
}

function parsePatch(text: string): unknown {
  if (text.trimStart().startsWith('{')) {
    try {
      return JSON.parse(text);
    } catch (error) {
      failPatch(`starts with {, so it must be JSON, but it is not: ${messageOf(error)}`);
    }
  }
  const { value, fault } = parseFirst(text);
  if (fault) failPatch(`is not valid YAML at its line ${fault.line}: ${fault.message}`);
  return value;
}

/**
 * Kubernetes' strategic merge, for an Application. Maps are merged, null deletes a key,
 * and every list except the finalizers is replaced.
 */
function strategicMerge(original: unknown, patch: unknown, path: Path): unknown {
  const areLists = Array.isArray(original) && Array.isArray(patch);
  const areMaps = isData(original) && isData(patch);
  if ((areLists || areMaps) && path.at(-2) === 'valuesObject') {
    failPatch(`and the template both have a map or list at ${pathText(path)}, which the controller cannot merge`, path);
  }
  if (areLists && pathText(path) === 'metadata.finalizers') return unique([...patch, ...original]);
  if (!isData(patch)) return patch;
  if (patch.$patch === 'delete') return {};
  // Any other `$patch` directive replaces the map.
  const result: Data = areMaps && patch.$patch === undefined ? { ...original } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else if (key !== '$patch') put(result, key, strategicMerge(dig(result, key), value, [...path, key]));
  }
  return result;
}

/** Applies a rendered `templatePatch`. As in the controller, it cannot change the project. */
export function applyPatch(application: Data, text: string): Data {
  spendText(4 * text.length);
  const patch = parsePatch(text) ?? {};
  if (!isData(patch)) failPatch('is not a map');
  const merged = strategicMerge(application, patch, []);
  const { value, faults } = conform<Data & { spec: Data }>(APPLICATION.schema, merged);
  const wrongType = faults.find((fault) => fault.kind === 'type');
  if (wrongType) {
    failPatch(`sets ${pathText(wrongType.path)} to something that is not ${wrongType.expected}`, wrongType.path);
  }
  return { ...value, spec: { ...value.spec, project: dig(application, 'spec', 'project') } };
}
