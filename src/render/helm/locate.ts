// Helm does not say where a value in its output comes from. This finds the most likely place.

import { cached, canonical, type Data, dig, digText, groupBy, isData, nodesIn, type Path } from '../../base/data';
import { keyOf, type Position, positionOf } from '../../base/position';
import { escapeRegExp } from '../../base/text';
import type { Document } from '../../kube/manifest';
import type { ValuesLayer } from '../../model/rendering';
import { parseFirst } from '../../yaml/read';
import { siteInLayer, valuesOfLayer } from './values';

/** A template of this repository. */
export interface Template {
  readonly file: string;
  readonly lines: () => readonly string[];
}

type Rendered = Pick<Document, 'raw' | 'kind' | 'name'>;

const keysOf = (path: Path): string[] => path.filter((key) => typeof key === 'string');

/** The item with the highest score. Of several, it is the first. */
function best<T>(items: readonly T[], score: (item: T) => number): T | undefined {
  const scores = items.map(score);
  return items[scores.indexOf(scores.reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY))];
}

function keyPattern(key: string): RegExp {
  return new RegExp(`(?<=^|[\\s{,])["']?${escapeRegExp(key)}["']?:(?=\\s|$)`);
}

interface KeyLine {
  readonly position: Position;
  /** The place of the value, if it is written in the template. */
  readonly valuePosition?: Position;
  readonly isComputed: boolean;
  /** The last key of each value that the line reads, such as `wave` for `.app.wave`. */
  readonly keysRead: readonly string[];
}

/** The line of a template that has the last key of a path. */
function findKey({ file, lines }: Template, { raw, kind }: Rendered, path: Path): KeyLine | undefined {
  const [key, ...outerKeys] = keysOf(path).reverse();
  if (key === undefined) return undefined;
  const value = dig(raw, ...path);
  const text = typeof value === 'object' ? undefined : String(value);
  const pattern = keyPattern(key);
  const candidates = lines().flatMap((line, index) => {
    const match = /^\s*#/.test(line) ? null : pattern.exec(line);
    return match ? [{ line, index, start: match.index, end: match.index + match[0].length }] : [];
  });
  const scored = candidates.map((candidate) => {
    const above = [...lines().slice(0, candidate.index), candidate.line.slice(0, candidate.start)];
    const inDocument = above.slice(above.findLastIndex((line) => line.startsWith('---')) + 1);
    const hasParent = outerKeys.length === 0 || inDocument.some((line) => keyPattern(outerKeys[0]).test(line));
    const parentsAbove = outerKeys.filter((outer) => inDocument.some((line) => keyPattern(outer).test(line))).length;
    const hasKind = inDocument.some((line) => /^kind:/.test(line) && line.includes(kind));
    const valueStart = text ? candidate.line.indexOf(text, candidate.end) : -1;
    return {
      ...candidate,
      hasParent,
      valueStart,
      score: parentsAbove + (hasKind ? 10 : 0) + (valueStart >= 0 ? 0.5 : 0),
    };
  });
  const found = best(
    scored.filter(({ hasParent }) => hasParent),
    ({ score }) => score,
  );
  if (!found) return undefined;
  const { line, index, start, end, valueStart } = found;
  return {
    position: { file, line: index + 1, column: start + 1, length: end - start - 1 },
    valuePosition: valueStart < 0 ? undefined : { file, line: index + 1, column: valueStart + 1, length: text?.length },
    isComputed: line.includes('{{', end),
    keysRead: [...line.slice(end).matchAll(/\.(\w+)(?![\w.])/g)].map(([, name]) => name),
  };
}

/** The paths in a layer of each scalar, by its text, and of each map and list, by its key. */
const indexOf = cached((layer: ValuesLayer) => {
  const values = valuesOfLayer(layer);
  const nodes = nodesIn(values).map(([value, path]) => ({ value, path }));
  return { values, byText: groupBy(nodes, ({ value, path }) => indexKey(value, path)) };
});

function indexKey(value: unknown, path: Path): string {
  return typeof value === 'object' && value !== null ? `key ${path.at(-1)}` : `text ${value}`;
}

/** Values as common as these say little about where they come from, unless their keys match too. */
const COMMON_VALUE = /^text (true|false|null|-?\d{1,2}|.?)$/;

/** Values often have an entry for each object. It is 2 if an entry on the path has the object's name, and 1 for a part of it. */
function ownershipOf(values: unknown, path: Path, name: string): number {
  const entryNames = path.flatMap((step, depth) => [step, dig(values, ...path.slice(0, depth), 'name')]);
  if (entryNames.includes(name)) return 2;
  return entryNames.some((entry) => typeof entry === 'string' && `-${name}-`.includes(`-${entry}-`)) ? 1 : 0;
}

/** The place in the values that has the same value, under the most similar keys. */
function findValue(
  layers: readonly ValuesLayer[],
  { raw, name }: Rendered,
  path: Path,
  part?: 'key',
  keysRead: readonly string[] = [],
): Position | undefined {
  const value = dig(raw, ...path);
  if (value === undefined) return undefined;
  const key = indexKey(value, path);
  // The name of a release is in many values, and in many places of its output.
  const needsSameKey = part === 'key' || COMMON_VALUE.test(key) || (typeof value === 'string' && name.includes(value));
  const wanted = keysOf(path).reverse();
  const candidates = layers.toReversed().flatMap((layer) => {
    const { values, byText } = indexOf(layer);
    const nodes = layer.site ? (byText.get(key) ?? []) : [];
    return nodes
      .filter((node) => typeof value !== 'object' || canonical(node.value) === canonical(value))
      .map((node) => {
        const keys = keysOf(node.path).reverse();
        const firstDifference = keys.findIndex((own, index) => own !== wanted[index]);
        const sameKeys = (firstDifference < 0 ? keys.length : firstDifference) + Number(keysRead.includes(keys[0]));
        return { layer, path: node.path, sameKeys, ownership: ownershipOf(values, node.path, name) };
      });
  });
  const found = best(
    candidates.filter(({ sameKeys }) => sameKeys > 0 || !needsSameKey),
    ({ sameKeys, ownership }) => sameKeys + ownership * 100,
  );
  const site = found && siteInLayer(found.layer, found.path);
  return site && positionOf({ ...site, part: found.layer.path ? undefined : part });
}

/**
 * The entry of the values that a template makes an object from: a map with its name as key, or as `name`.
 * `isMeant` gets that entry and those beside it.
 */
function findEntry(
  layers: readonly ValuesLayer[],
  { name }: Rendered,
  isMeant: (entry: Data, all: readonly unknown[]) => boolean,
): Position | undefined {
  for (const layer of layers.toReversed()) {
    const { values, byText } = indexOf(layer);
    const byName = (byText.get(`text ${name}`) ?? []).filter(({ path }) => path.at(-1) === 'name');
    for (const { path, value } of [...(byText.get(`key ${name}`) ?? []), ...byName]) {
      const entryPath = isData(value) ? path : path.slice(0, -1);
      const entry = dig(values, ...entryPath);
      const all = Object.values(dig(values, ...entryPath.slice(0, -1)) ?? {});
      const site = entryPath.length > 1 && isData(entry) && isMeant(entry, all) && siteInLayer(layer, path);
      if (site) return positionOf(isData(value) && !layer.path ? keyOf(site) : site);
    }
  }
  return undefined;
}

/** For a line whose value is not among the values: the entry that gives the name, or that alone lacks what it reads. */
function findOwnEntry(
  layers: readonly ValuesLayer[],
  rendered: Rendered,
  path: Path,
  { keysRead }: KeyLine,
): Position | undefined {
  if (path.join('.') === 'metadata.name')
    return keysRead.length === 0 ? findEntry(layers, rendered, () => true) : undefined;
  if (dig(rendered.raw, ...path) !== null) return undefined;
  // If no entry has the key, it is more likely misspelt in the template.
  return findEntry(layers, rendered, (entry, all) =>
    keysRead.some((key) => dig(entry, key) === undefined && all.some((other) => dig(other, key) !== undefined)),
  );
}

/** For a line of a block of YAML, such as the `values` of an Application: the same key and value in the values. */
function findBlockLine(layers: readonly ValuesLayer[], rendered: Rendered, path: Path): Position | undefined {
  const line = digText(rendered.raw, ...path.slice(0, -1))?.split('\n')[Number(path.at(-1))];
  const entry = line === undefined ? undefined : parseFirst(line.replace(/^[\s-]*/, '')).value;
  const [key] = isData(entry) ? Object.keys(entry) : [];
  return key === undefined ? undefined : findValue(layers, { ...rendered, raw: entry }, [key]);
}

/** Where the value at `path` of a rendered object is written: in its template, or in the values. */
export function locateRendered(
  template: Template | undefined,
  layers: readonly ValuesLayer[],
  rendered: Rendered,
  path: Path,
  part?: 'key',
): Position | undefined {
  const inBlock = findBlockLine(layers, rendered, path);
  if (inBlock) return inBlock;
  const key = template && findKey(template, rendered, path);
  const isItemOfList = typeof path.at(-1) === 'number';
  if (key && !isItemOfList && part === 'key') return key.position;
  if (key?.valuePosition && !key.isComputed) return key.valuePosition;
  const isWritten = key && !key.isComputed && !isItemOfList;
  const inValues = isWritten || path.length === 0 ? undefined : findValue(layers, rendered, path, part, key?.keysRead);
  const inEntry = key?.isComputed && !inValues ? findOwnEntry(layers, rendered, path, key) : undefined;
  if (inValues || key) return inValues ?? inEntry ?? key?.position;
  if (path.length > 0) return locateRendered(template, layers, rendered, path.slice(0, -1));
  return template && (findKey(template, rendered, ['kind'])?.position ?? { file: template.file, line: 1, column: 1 });
}
