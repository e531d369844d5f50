// Kustomize does not say where a value in its output comes from. This finds the most likely place.

import { canonical, dig, groupBy, once, type Path, stringsIn } from '../../base/data';
import { type Position, positionOf, type Site } from '../../base/position';
import { escapeRegExp } from '../../base/text';
import { isKustomization } from '../../kube/kustomize';
import { Document } from '../../kube/manifest';
import type { Printed } from '../../model/job';
import { countLines } from '../../yaml/chunk';
import type { Copy } from './copy';

/** The documents of the inputs that are in this repository, from the outermost to the innermost. */
export function inputDocuments({ inputs }: Copy): Document[] {
  const own = inputs.filter(
    ({ checkout, path }) => checkout.folder !== undefined && /\.(ya?ml|json)$|Kustomization$/.test(path),
  );
  return own.flatMap(({ checkout, path }) => checkout.parse(path).documents);
}

/** The line of an inline patch, a JSON patch or a kustomization's own option that has a text. */
export function findText(documents: readonly Document[], wanted: string): Position | undefined {
  const asWord = new RegExp(`(?<![\\w./-])${escapeRegExp(wanted)}(?![\\w./-])`);
  for (const document of documents.filter(({ file, kind }) => isKustomization(file) || !kind)) {
    for (const [text, path] of stringsIn(document.raw)) {
      if (/^(resources|bases|components)$/.test(String(path[0])) || path.includes('target')) continue;
      const offset = text.includes('\n') ? text.search(asWord) : -1;
      if (offset >= 0) return document.locate([...path, countLines(text, offset)]);
      if (text === wanted) return document.locate(path);
    }
  }
  return undefined;
}

/** Values that are this short are found in too many places. */
const SHORTEST_TEXT = 3;

/** Makes the documents for the output of a build. `fallback` is for what no file of this repository has. */
export function documentsOfBuild(copy: Copy, objects: readonly Printed[], fallback: Site): Document[] {
  const inputs = once(() => inputDocuments(copy));
  const byKind = once(() => groupBy(inputs(), ({ kind }) => kind));
  return objects.map(({ raw, kind, name }) => {
    // Kustomize may add a prefix or suffix to a name, so the longest name that it contains is the best match.
    const candidates = (byKind().get(kind) ?? [])
      .filter((input) => kind !== '' && input.name !== '' && name.includes(input.name))
      .sort((a, b) => b.name.length - a.name.length);
    const base = candidates.findLast((input) => input.name === candidates[0].name);
    const locate = (path: Path, part?: 'key'): Position => {
      const value = dig(raw, ...path);
      const written = candidates.find((input) => canonical(dig(input.raw, ...path)) === canonical(value));
      if (written && value !== undefined) return written.locate(path, part);
      const text = part === 'key' ? path.at(-1) : value;
      const isRenamed = base !== undefined && path.join('.') === 'metadata.name';
      const isSearched = typeof text === 'string' && text.length >= SHORTEST_TEXT && !isRenamed;
      // A map or list may be merged from several patches. The base is then the best place to show.
      return (isSearched ? findText(inputs(), text) : undefined) ?? base?.locate(path, part) ?? positionOf(fallback);
    };
    return new Document(base?.file ?? fallback.source.file, raw, locate);
  });
}
