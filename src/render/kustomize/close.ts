import { type Data, dig, digText, isData } from '../../base/data';
import { at, below, type Site, type Source } from '../../base/position';
import { quote } from '../../base/text';
import { baseName, childPath, hasFile } from '../../base/tree';
import { KUSTOMIZATION_NAMES } from '../../kube/kustomize';
import { type Document, documentAt } from '../../kube/manifest';
import { parseFile } from '../../kube/parse-file';
import { documentsOrStop, standIn } from '../../model/fault-sites';
import type { Work } from '../../model/job';
import { PLUGIN, stopAsUnknown, stopWith } from '../../model/rendering';
import type { Copy, Place } from './copy';
import { findFile, findResource } from './entries';
import {
  BUILT_IN_PLUGINS,
  KUSTOMIZATION,
  KUSTOMIZATION_FIELDS,
  type Reference,
  referencesIn,
  type Shape,
  suspectField,
  withFieldNames,
} from './fields';
import { closeHelmCharts } from './helm-charts';
import { asYaml12, inlineObjects } from './inline';

/** Builds the kustomization in a folder by itself, and returns its objects. */
export type Builder = (folder: Place, site: Site) => Work<readonly unknown[]>;

/** Changes the outermost kustomization before it is read. It may give an entry that it adds a site of its own. */
export interface Edit {
  apply(kustomization: Data): Data;
  siteOf?(text: string): Site | undefined;
}

/** What the findings about a document of a file point at. `site` is the entry that leads to the file. */
function sourceOf({ checkout }: Place, document: Document, site: Site): Source {
  return checkout.folder === undefined ? standIn(site, document) : document;
}

function kustomizationFileIn({ checkout, path }: Place, site: Site): Place {
  const names = KUSTOMIZATION_NAMES.filter((name) => hasFile(checkout.tree, path, name));
  if (names.length === 1) return { checkout, path: childPath(path, names[0]) };
  const problem = names.length === 0 ? 'has no kustomization.yaml' : `has both ${names.join(' and ')}`;
  return stopWith({ rule: 'render/failed', site, message: `the folder ${quote(path || '.')} ${problem}` });
}

export class Closer {
  constructor(
    private readonly copy: Copy,
    private readonly build: Builder,
  ) {}

  /** `site` is the entry that leads to the folder. */
  *addKustomization(folder: Place, site: Site, edit?: Edit): Work<void> {
    const { copy } = this;
    if (copy.entered.has(copy.pathOf(folder))) return;
    copy.entered.add(copy.pathOf(folder));
    const file = kustomizationFileIn(folder, site);
    copy.inputs.push(file);
    const [document] = documentsOrStop(file.checkout, file.path, site);
    const source = document ? sourceOf(file, document, site) : documentAt(site, {});
    const written = withFieldNames(isData(document?.raw) ? document.raw : {}, KUSTOMIZATION_FIELDS);
    const suspect = dig(written, 'helmChartInflationGenerator') ? 'helmChartInflationGenerator' : suspectField(written);
    if (suspect)
      stopAsUnknown({
        reason: `waves cannot tell what the field ${quote(suspect)} of a kustomization loads`,
        remedy: 'check its spelling, or run `kustomize edit fix` if it is an old field',
      });
    const siteOf = ({ text, path }: Reference): Site => edit?.siteOf?.(text) ?? at(source, ...path);
    const closed = yield* this.close(folder, edit?.apply(written) ?? written, KUSTOMIZATION, siteOf);
    copy.write(copy.pathOf(file), { ...closed, ...closeHelmCharts(copy, folder, closed, at(source)) });
  }

  /** A copy of `value` in which each reference names a path of the copy. */
  private *close(folder: Place, value: Data, shape: Shape, siteOf: (reference: Reference) => Site): Work<Data> {
    const references: Reference[] = [];
    const closed = referencesIn(value, shape, references);
    // Patches come first, so that the inputs are listed from the outermost to the innermost.
    references.sort((a, b) => Number(a.use === 'resource') - Number(b.use === 'resource'));
    for (const reference of references) reference.replace(yield* this.entryFor(folder, reference, siteOf(reference)));
    return closed;
  }

  /** Adds what a reference names to the copy, and returns the text that names it there. */
  private *entryFor(folder: Place, { use, text }: Reference, site: Site): Work<string> {
    const { copy } = this;
    const fileEntry = (path: string): string => {
      const file = findFile(copy, folder, path, site);
      return file ? copy.entryFor(folder, copy.addFile(file)) : '';
    };
    if (use === 'file') return fileEntry(text);
    if (use === 'keyed-file') {
      const [, key, path] = /^(?:([^=]+)=)?(.*)$/s.exec(text) ?? [];
      return `${key ?? baseName(path)}=${fileEntry(path)}`;
    }
    if (use === 'patch')
      return inlineObjects(text) ? copy.entryFor(folder, copy.addText(folder, text)) : fileEntry(text);
    if (use === 'plugin') return copy.entryFor(folder, yield* this.addPlugins(folder, text, site));
    const found = findResource(copy, folder, text, site);
    if (!found) return '';
    if (found.isFolder) yield* this.addKustomization(found, site);
    return copy.entryFor(folder, found.isFolder ? copy.pathOf(found) : copy.addFile(found));
  }

  /** The configurations in an entry of `generators`, `transformers` or `validators`, each with its site. */
  private *configurationsIn(folder: Place, entry: string, site: Site): Work<[unknown, Site][]> {
    const elsewhere = (objects: readonly unknown[]): [unknown, Site][] =>
      objects.map((raw) => [raw, at(documentAt(site, raw))]);
    const inline = inlineObjects(entry);
    if (inline && parseFile('', entry).broken.length > 0)
      stopWith({ rule: 'render/failed', site, message: 'the configuration of a plugin is not valid YAML' });
    if (inline) return elsewhere(asYaml12(entry, inline));
    const found = findResource(this.copy, folder, entry, site);
    if (!found) return [];
    // The kustomization in a folder may patch any path into a configuration, so it is built first.
    if (found.isFolder) return elsewhere(yield* this.build(found, site));
    const documents = documentsOrStop(found.checkout, found.path, site);
    this.copy.inputs.push(found);
    const objects = asYaml12(
      found.checkout.tree.read(found.path) ?? '',
      documents.map(({ raw }) => raw),
    );
    return objects.map((raw, index) => [raw, at(sourceOf(found, documents[index], site))]);
  }

  /** Writes the configurations of an entry to one new file, and returns its path in the copy. */
  private *addPlugins(folder: Place, entry: string, entrySite: Site): Work<string> {
    const closed: Data[] = [];
    for (const [raw, site] of yield* this.configurationsIn(folder, entry, entrySite)) {
      const shape = dig(BUILT_IN_PLUGINS, digText(raw, 'kind') ?? '') as Shape | undefined;
      if (!isData(raw) || raw.apiVersion !== 'builtin' || !shape) return stopAsUnknown(PLUGIN);
      closed.push(yield* this.close(folder, raw, shape, ({ path }) => below(site, ...path)));
    }
    const path = this.copy.addText(folder, '');
    this.copy.write(path, ...closed);
    return path;
  }
}
