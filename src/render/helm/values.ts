// The values that a release is given, and what Helm makes of them.
import { cached, type Data, deepMerge, dig, isData, once, type Path, put, sorted, startsWith } from '../../base/data';
import { decodeText } from '../../base/decode';
import type { Site } from '../../base/position';
import { childPath } from '../../base/tree';
import { type Checkout, ownPath, valueIn } from '../../model/checkout';
import type { ValuesLayer } from '../../model/rendering';
import { parseChunk, splitDocuments } from '../../yaml/read';
import type { Chart } from './chart';

/** What `--values` passes. */
export interface ValuesFile {
  readonly name: string;
  readonly content: string | Uint8Array;
  /** The top of the values, if they are in this repository. */
  readonly site: () => Site | undefined;
  /** Its documents, if they have been parsed anyway. */
  readonly parsed?: () => readonly unknown[];
  /** Its path in this repository. */
  readonly file?: string;
}

/** What `--set`, `--set-string` or `--set-file` passes. For `set-file`, the value is the content of the file. */
export interface Parameter {
  readonly flag: 'set' | 'set-string' | 'set-file';
  readonly name: string;
  readonly value: string | Uint8Array;
  readonly site: Site;
}

export interface GivenValues {
  readonly files: readonly ValuesFile[];
  /** In the order in which Helm applies them. */
  readonly parameters: readonly Parameter[];
  /** Where the values come from, if the controller has already merged them into one file. */
  readonly origins?: () => readonly ValuesLayer[];
}

const valuesFiles = cached((_: Checkout) => new Map<string, ValuesFile | undefined>());

/** A file of a checkout as a values file. Undefined if it does not exist. */
export function valuesFileIn(checkout: Checkout, path: string, name = path): ValuesFile | undefined {
  const known = valuesFiles(checkout).get(path);
  const content = known?.content ?? checkout.tree.bytes(path);
  if (!content) return undefined;
  const file = ownPath(checkout, path);
  const parsed = (): unknown[] => checkout.parse(path).documents.map(({ raw }) => raw);
  const made = known ?? { name: file ?? name, content, file, parsed, site: once(() => valueIn(checkout, path)) };
  valuesFiles(checkout).set(path, made);
  return made;
}

export function contentText(content: string | Uint8Array): string {
  return typeof content === 'string' ? content : decodeText(content);
}

/** Helm merges the documents of a values file. */
const layerOfFile = cached(({ name, content, site, parsed }: ValuesFile): ValuesLayer => {
  const documents = parsed?.() ?? splitDocuments(contentText(content)).map((chunk) => parseChunk(chunk).value);
  return { name, values: documents.filter(isData).reduce(deepMerge, {}), site: site() };
});

const withoutEscapes = (text: string): string => text.replace(/\\(.)/gs, '$1');

/** The path in a name such as `a.b[0].c\.d`. */
function pathOfName(name: string): Path {
  return [...name.matchAll(/\[(\d{1,5})\]|((?:\\.|[^.[\\])+)/g)].map(([, index, key]) =>
    index === undefined ? withoutEscapes(key) : Number(index),
  );
}

function typedValue(text: string): unknown {
  const words: Data = { true: true, false: false, null: null };
  const word = dig(words, text.toLowerCase());
  if (word !== undefined) return word;
  return /^(0|[1-9]\d{0,17}|[-+]\d{1,18})$/.test(text) ? Number(text) : text;
}

function valueOfParameter({ flag, value }: Parameter): unknown {
  const text = contentText(value);
  if (flag === 'set-file') return text;
  const read = (item: string): unknown => (flag === 'set' ? typedValue(withoutEscapes(item)) : withoutEscapes(item));
  const list = /^\{(.*)\}$/s.exec(text)?.[1];
  return list === undefined ? read(text) : list.split(/(?<!\\),/).map(read);
}

const defaultsOf = cached(({ checkout, folder, files }: Chart): ValuesLayer[] => {
  const name = "the chart's values.yaml";
  const file = files.has('values.yaml') ? valuesFileIn(checkout, childPath(folder, 'values.yaml'), name) : undefined;
  return file ? [{ ...layerOfFile(file), isDefaults: true }] : [];
});

export function layersOf(chart: Chart | undefined, { files, parameters, origins }: GivenValues): ValuesLayer[] {
  return [
    ...(chart ? defaultsOf(chart) : []),
    ...(origins?.() ?? files.map(layerOfFile)),
    ...parameters.map((parameter) => ({
      name: `the parameter ${parameter.name}`,
      values: valueOfParameter(parameter),
      path: pathOfName(parameter.name),
      site: parameter.site,
    })),
  ];
}

function withValueAt(container: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const item = withValueAt(dig(container, key), rest, value);
  if (typeof key === 'number') {
    const list = Array.isArray(container) ? container : [];
    return Array.from({ length: Math.max(list.length, key + 1) }, (_, index) =>
      index === key ? item : (list[index] ?? null),
    );
  }
  const map = isData(container) ? { ...container } : {};
  put(map, key, item);
  return map;
}

/** The values of a layer, from the top. */
export function valuesOfLayer({ values, path }: ValuesLayer): unknown {
  return path ? withValueAt({}, path, values) : values;
}

/** Adds the chart's defaults. A null removes the default that it replaces. */
function overDefaults(defaults: Data, given: Data): Data {
  const result = { ...defaults };
  for (const [key, value] of Object.entries(given)) {
    const fallback = dig(defaults, key);
    if (value === null && fallback !== undefined) delete result[key];
    else put(result, key, isData(value) && isData(fallback) ? overDefaults(fallback, value) : value);
  }
  return result;
}

/** What the templates see as `.Values`, apart from the defaults of subcharts. */
function mergedValues(layers: readonly ValuesLayer[]): Data {
  let given: Data = {};
  for (const { values, path, isDefaults } of layers) {
    if (isDefaults) continue;
    const merged = path ? withValueAt(given, path, values) : deepMerge(given, isData(values) ? values : {});
    if (isData(merged)) given = merged;
  }
  const defaults = layers.find(({ isDefaults }) => isDefaults)?.values;
  return overDefaults(isData(defaults) ? defaults : {}, given);
}

/** The layer that decides the value at a path, and the place in it. */
export function originOf(layers: readonly ValuesLayer[], path: Path): { layer: ValuesLayer; site?: Site } | undefined {
  const layer = layers.findLast((item) =>
    item.path ? startsWith(path, item.path) || startsWith(item.path, path) : dig(item.values, ...path) !== undefined,
  );
  return layer && { layer, site: siteInLayer(layer, path) };
}

export function siteInLayer({ site, path: parameterPath }: ValuesLayer, path: Path): Site | undefined {
  return site && (parameterPath ? site : { ...site, path: [...site.path, ...path] });
}

/** Where one value of a release comes from. A list counts as one value. */
export interface ValueOrigin {
  readonly path: Path;
  readonly source: string;
  readonly site?: Site;
}

function* leafPaths(value: unknown, path: Path): Generator<Path> {
  if (isData(value) && Object.keys(value).length > 0)
    for (const key of sorted(Object.keys(value))) yield* leafPaths(value[key], [...path, key]);
  else if (path.length > 0) yield path;
}

export function explainValues(layers: readonly ValuesLayer[]): { values: Data; origins: ValueOrigin[] } {
  const values = mergedValues(layers);
  const origins = [...leafPaths(values, [])].map((path) => {
    const { layer, site } = originOf(layers, path) ?? {};
    return { path, source: layer?.name ?? '', site };
  });
  return { values, origins };
}
