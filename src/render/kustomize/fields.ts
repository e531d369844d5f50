// The fields with which a kustomization, or the configuration of a built-in plugin, makes kustomize load something.
import { type Data, isData, type Path, put, sorted, stringsIn } from '../../base/data';

/** What kustomize does with the text in a field. */
export type Use =
  | 'resource' // a file of objects, or a folder with a kustomization
  | 'file'
  | 'keyed-file' // `PATH` or `KEY=PATH`
  | 'patch' // a file, or the patch itself
  | 'plugin'; // the configuration of a generator or transformer: a file, a folder, or the text itself

/** For a map, its fields that load something. A list has the shape of its items. */
export type Shape = Use | { readonly [field: string]: Shape };

const GENERATOR = { files: 'keyed-file', envs: 'file', env: 'file' } as const;
const WITH_PATH = { path: 'file' } as const;

export const KUSTOMIZATION: Shape = {
  resources: 'resource',
  bases: 'resource',
  components: 'resource',
  crds: 'file',
  configurations: 'file',
  generators: 'plugin',
  transformers: 'plugin',
  validators: 'plugin',
  openapi: WITH_PATH,
  patches: WITH_PATH,
  patchesJson6902: WITH_PATH,
  patchesStrategicMerge: 'patch',
  replacements: WITH_PATH,
  configMapGenerator: GENERATOR,
  secretGenerator: GENERATOR,
  helmCharts: { valuesFile: 'file', additionalValuesFiles: 'file' },
};

/** The other fields of a kustomization in kustomize 5.8. */
const OTHER_FIELDS =
  `apiVersion kind metadata namePrefix nameSuffix namespace commonLabels labels commonAnnotations images
imageTags replicas vars sortOptions generatorOptions buildMetadata helmGlobals helmChartInflationGenerator`.split(
    /\s+/,
  );

export const KUSTOMIZATION_FIELDS = [...Object.keys(KUSTOMIZATION), ...OTHER_FIELDS];

/** The built-in plugins that waves runs, by kind. */
export const BUILT_IN_PLUGINS: Readonly<Record<string, Shape>> = {
  ConfigMapGenerator: GENERATOR,
  SecretGenerator: GENERATOR,
  PatchTransformer: WITH_PATH,
  PatchJson6902Transformer: WITH_PATH,
  PatchStrategicMergeTransformer: { paths: 'patch' },
  ReplacementTransformer: { replacements: WITH_PATH },
  ValueAddTransformer: { targetFilePath: 'file' },
  AnnotationsTransformer: {},
  HashTransformer: {},
  IAMPolicyGenerator: {},
  ImageTagTransformer: {},
  LabelTransformer: {},
  NamespaceTransformer: {},
  PrefixSuffixTransformer: {},
  PrefixTransformer: {},
  ReplicaCountTransformer: {},
  SuffixTransformer: {},
};

/** Go matches a key to a field whatever its case, and even reads `ſ` as `s`. */
const folded = (key: string): string => key.normalize('NFKC').toLowerCase();

/** A copy in which each key that Go reads as one of `fields` is spelt as that field is. */
export function withFieldNames(map: Data, fields: readonly string[]): Data {
  const result: Data = {};
  for (const key of sorted(Object.keys(map)))
    put(result, fields.find((field) => folded(field) === folded(key)) ?? key, map[key]);
  return result;
}

/** A text that makes kustomize load something. `replace` changes it in the copy that `referencesIn` returns. */
export interface Reference {
  readonly use: Use;
  readonly text: string;
  readonly path: Path;
  readonly replace: (text: string) => void;
}

/** Returns a copy of `value`, and adds each reference in it to `found`. */
export function referencesIn(value: Data, shape: Shape, found: Reference[]): Data {
  const copy = (item: unknown, own: Shape, path: Path, replace: (text: string) => void): unknown => {
    if (Array.isArray(item)) {
      const list: unknown[] = [];
      for (const [index, entry] of item.entries())
        list.push(
          copy(entry, own, [...path, index], (text) => {
            list[index] = text;
          }),
        );
      return list;
    }
    if (typeof own === 'string') {
      // The configuration of a plugin is read in a way that turns a number into text.
      const isScalar = item !== undefined && item !== null && typeof item !== 'object';
      if (isScalar && item !== '') found.push({ use: own, text: String(item), path, replace });
      return item;
    }
    if (!isData(item)) return item;
    const map = withFieldNames(item, Object.keys(own));
    for (const [field, inner] of Object.entries(own)) {
      if (field in map) map[field] = copy(map[field], inner, [...path, field], (text) => put(map, field, text));
    }
    return map;
  };
  return copy(value, shape, [], () => {}) as Data;
}

/** The first field that waves does not know, and that a later kustomize might load a URL or an outside file with. */
export function suspectField(kustomization: Data): string | undefined {
  const leadsOutside = (value: unknown): boolean => [...stringsIn(value)].some(([text]) => /\.\.|^[/\\]|:/.test(text));
  return Object.keys(kustomization).find(
    (key) => !KUSTOMIZATION_FIELDS.includes(key) && leadsOutside(kustomization[key]),
  );
}
