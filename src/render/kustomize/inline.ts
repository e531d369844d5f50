// Reads the YAML of patches and plugins as kustomize does.

import { dig, isData } from '../../base/data';
import { parseFile } from '../../kube/parse-file';
import { yamlLibrary } from '../../yaml/library';

/** Where kustomize takes a path or the YAML itself, text that holds a map is the YAML itself. */
export function inlineObjects(text: string): unknown[] | undefined {
  const { documents, broken } = parseFile('', text);
  const isInline = text.includes('\n') || (broken.length === 0 && documents.some(({ raw }) => isData(raw)));
  return isInline ? documents.map(({ raw }) => raw) : undefined;
}

/** Kustomize reads the configuration of a plugin as YAML 1.2, in which `yes` and `off` are text. */
export function asYaml12(text: string, objects: readonly unknown[]): readonly unknown[] {
  const documents = yamlLibrary().parseAllDocuments(text, { merge: true, uniqueKeys: false, logLevel: 'silent' });
  const values = [...documents]
    .map((document) => document.toJS({ maxAliasCount: -1 }))
    .filter((value) => value !== null);
  // The two readers differ on a `List`, whose items are not read again.
  const isSameShape =
    values.length === objects.length &&
    values.every((value, index) => dig(value, 'kind') === dig(objects[index], 'kind'));
  return isSameShape ? values : objects;
}
