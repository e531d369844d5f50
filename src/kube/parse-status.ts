import { dig, digText } from '../base/data';
import { Document } from './manifest';
import { parseOrThrow } from './parse-file';

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The objects in what `kubectl get` printed. A large list is read as JSON, which is several times faster than as YAML. */
export function parseStatus(file: string, text: string): readonly Document[] {
  const list = parseJson(text);
  const items = digText(list, 'kind')?.endsWith('List') ? dig(list, 'items') : undefined;
  if (!Array.isArray(items)) return parseOrThrow(file, text);
  const locate: Document['locate'] = () => ({ file, line: 1, column: 1 });
  return items.map((item) => new Document(file, item, locate));
}
