// What Argo CD does with the objects of all sources, whatever made them.
import { cached, dig, digText, groupBy, isData, remember } from '../../../base/data';
import { at } from '../../../base/position';
import { quote } from '../../../base/text';
import { Document } from '../../../kube/manifest';
import { groupKindOf, isDefinition, scopeTest } from '../../../kube/scope';
import type { RenderFault } from '../../../model/rendering';
import { quotingAdvice } from '../../../model/schema-faults';

/** An object with `items` stands for those, whatever its kind. */
function itemsOf(document: Document): Document[] {
  const { raw, file, isFromTemplate } = document;
  const items = dig(raw, 'items');
  if (items === null && !dig(raw, 'spec') && !dig(raw, 'status')) return [];
  if (!Array.isArray(items)) return [document];
  return items.map(
    (item, index) =>
      new Document(file, item, (path, part) => document.locate(['items', index, ...path], part), { isFromTemplate }),
  );
}

function annotationFault(document: Document, key: string, value: unknown): RenderFault {
  const path = ['metadata', 'annotations', key];
  const isEmpty = value === null;
  return {
    rule: 'render/failed',
    ...(isEmpty
      ? { site: at(document, ...path), fix: 'give it a value, or leave the annotation out' }
      : quotingAdvice(document, path, 'put its value in quotes')),
    message: `the annotation ${quote(key)} of ${document.subject} ${isEmpty ? 'has no value' : 'is not text'}`,
    cause: key,
  };
}

function faultsOf(document: Document): RenderFault[] {
  if (!digText(document.raw, 'kind'))
    return [{ rule: 'render/failed', site: at(document), message: 'the output has a document with no `kind`' }];
  const annotations = dig(document.raw, 'metadata', 'annotations');
  if (!isData(annotations) || isDefinition(document)) return [];
  return Object.keys(annotations)
    .filter((key) => typeof annotations[key] !== 'string')
    .map((key) => annotationFault(document, key, annotations[key]));
}

const checked = cached((documents: readonly Document[]) => {
  const resources = documents.flatMap(itemsOf);
  const sameName = groupBy(resources, (document) => `${groupKindOf(document)}/${document.name}`);
  return { resources, faults: resources.flatMap(faultsOf), hasRepeatedName: sameName.size < resources.length };
});

/** Of resources with the same kind, namespace and name, Argo CD keeps the last. */
function withoutRepeats(resources: readonly Document[], defaultNamespace = ''): Document[] {
  const isClusterScoped = scopeTest(resources);
  const keyOf = (document: Document): string | Document => {
    if (!digText(document.raw, 'metadata', 'name')) return document;
    const namespace = isClusterScoped(document) ? '' : document.namespace || defaultNamespace;
    return `${groupKindOf(document)}/${namespace}/${document.name}`;
  };
  return [...groupBy(resources, keyOf).values()].flatMap((same) => same.slice(-1));
}

const byNamespace = cached((_: readonly Document[]) => new Map<string | undefined, Document[]>());

const NO_FAULTS: readonly RenderFault[] = [];

export function finishResources(
  documents: readonly Document[],
  namespace: string | undefined,
): { resources: readonly Document[]; faults: readonly RenderFault[] } {
  if (documents.length === 0) return { resources: documents, faults: NO_FAULTS };
  const { resources, faults, hasRepeatedName } = checked(documents);
  if (!hasRepeatedName) return { resources, faults };
  return { resources: remember(byNamespace(resources), namespace, () => withoutRepeats(resources, namespace)), faults };
}
