import { dig, digText, isData } from '../../base/data';
import type { Document } from '../../kube/manifest';
import { groupKindOf, type ScopeTest } from '../../kube/scope';
import type { Rendering } from '../../model/rendering';

/** The namespace that a resource ends up in. It is empty for a kind that has none. */
export function namespaceOf(
  document: Document,
  { forcedNamespace, defaultNamespace }: Rendering,
  scopes: ScopeTest,
): string {
  return scopes(document) ? '' : (forcedNamespace ?? (document.namespace || defaultNamespace) ?? '');
}

/** The same for two documents that are one object on a cluster. Undefined for one that gets a generated name. */
export function identityOf(document: Document, rendering: Rendering, scopes: ScopeTest): string | undefined {
  if (!digText(document.raw, 'metadata', 'name')) return undefined;
  return `${groupKindOf(document)}/${namespaceOf(document, rendering, scopes)}/${document.name}`;
}

/** A hook is created and deleted around a sync, and nothing keeps it. */
export function isHook({ raw }: Document): boolean {
  const annotations = dig(raw, 'metadata', 'annotations');
  return isData(annotations) && Object.keys(annotations).some((key) => key.endsWith('/hook'));
}
