import { type Data, dig, isData, type Path, put, unique } from '../../../base/data';
import { messageOf, pathText } from '../../../base/text';
import { conform } from '../../../kube/schema';
import { spendText } from '../../../template/meter';
import { parseFirst } from '../../../yaml/read';
import { APPLICATION } from '../kinds';
import { Failure } from './failure';

export const PATCH_PATH = ['spec', 'templatePatch'];

function refuse(message: string): never {
  throw new Failure(`the rendered templatePatch ${message}`, PATCH_PATH);
}

function parse(text: string): unknown {
  if (text.trimStart().startsWith('{')) {
    try {
      return JSON.parse(text);
    } catch (error) {
      refuse(`opens with {, so it must be JSON, and is not: ${messageOf(error)}`);
    }
  }
  const { value, fault } = parseFirst(text);
  return fault ? refuse(`is not valid YAML at its line ${fault.line}: ${fault.message}`) : value;
}

/** Kubernetes' strategic merge, for an Application: maps join, null deletes, and lists other than finalizers are replaced. */
function merged(original: unknown, patch: unknown, path: Path): unknown {
  const alike = Array.isArray(original) ? Array.isArray(patch) : isData(original) && isData(patch);
  if (alike && path.at(-2) === 'valuesObject')
    refuse(`and the template both hold a map or list at ${pathText(path)}, which the controller cannot merge`);
  if (alike && Array.isArray(patch) && pathText(path) === 'metadata.finalizers')
    return unique([...patch, ...(original as unknown[])]);
  if (!isData(patch)) return patch;
  const result: Data = alike && patch.$patch === undefined ? { ...(original as Data) } : {};
  for (const [key, value] of patch.$patch === 'delete' ? [] : Object.entries(patch)) {
    if (value === null) delete result[key];
    else if (key !== '$patch') put(result, key, merged(dig(result, key), value, [...path, key]));
  }
  return result;
}

export function applyPatch(application: Data, text: string): Data {
  spendText(4 * text.length);
  const patch = parse(text) ?? {};
  if (!isData(patch)) refuse('is no map');
  const { value, faults } = conform<Data & { spec: Data }>(APPLICATION.schema, merged(application, patch, []));
  const wrong = faults.find((fault) => fault.kind === 'type');
  if (wrong?.kind === 'type') refuse(`sets ${pathText(wrong.path)} to something that is not ${wrong.expected}`);
  return { ...value, spec: { ...value.spec, project: dig(application, 'spec', 'project') } };
}
