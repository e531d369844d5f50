// Finds what the resources of one target need from those of another.
import { append, cached, digText, type Path, remember } from '../../base/data';
import { at, type Site } from '../../base/position';
import { ENGINES } from '../../engines';
import type { Document } from '../../kube/manifest';
import { podNeeds } from '../../kube/pod-needs';
import { definedBy, groupKindOf, isBuiltIn, isDefinition, type ScopeTest } from '../../kube/scope';
import { hasEngineApiVersion } from '../../model/engine';
import type { Rendering } from '../../model/rendering';
import type { Repository } from '../../model/repository';
import { type Placement, placementsWithResources, scopesOf } from '../../repository/placements';
import { isHook, namespaceOf } from './identity';

/** Something that must exist before a resource can work. */
export interface Need {
  /** The same as the key of what provides it. */
  readonly key: string;
  readonly resource: Document;
  readonly site: Site;
  /** What is needed is the resource's own kind. */
  readonly isKind: boolean;
}

export interface Provider {
  readonly placement: Placement;
  /** Undefined for a namespace that the controller creates. */
  readonly resource?: Document;
}

/** A need that its own target does not meet, and the other targets that meet it on one of its clusters. */
export interface Supply {
  readonly consumer: Placement;
  readonly cluster: string;
  readonly need: Need;
  readonly providers: readonly Provider[];
}

const NEEDED_BY_PODS = ['ServiceAccount', 'ConfigMap', 'Secret', 'PersistentVolumeClaim'];
/** These exist on every cluster. */
const SYSTEM_NAMESPACE = /^(default|kube-(system|public|node-lease)|openshift(-.*)?)$/;

function providedKey(document: Document, rendering: Rendering, scopes: ScopeTest): string | undefined {
  if (isDefinition(document)) return `kind ${definedBy(document)}`;
  if (document.group !== '') return undefined;
  if (document.kind === 'Namespace') return `Namespace ${document.name}`;
  return NEEDED_BY_PODS.includes(document.kind)
    ? `${document.kind} ${namespaceOf(document, rendering, scopes)}/${document.name}`
    : undefined;
}

/** The controller's own kinds and namespace exist before it deploys anything. */
const isOfAnEngine = ({ raw }: Document): boolean => hasEngineApiVersion(ENGINES, digText(raw, 'apiVersion') ?? '');

function needsOf(resource: Document, rendering: Rendering, scopes: ScopeTest): Need[] {
  const namespace = namespaceOf(resource, rendering, scopes);
  const need = (key: string, path: Path, isKind = false): Need => ({
    key,
    resource,
    site: at(resource, ...path),
    isKind,
  });
  const isCustom = !isBuiltIn(resource);
  const ofPods = podNeeds(resource, isCustom ? [resource.kind] : []);
  if (isCustom && isOfAnEngine(resource) && ofPods.length === 0) return [];
  const isCertainlyNamespaced = scopes(resource) === false;
  return [
    ...(isCustom ? [need(`kind ${groupKindOf(resource)}`, ['kind'], true)] : []),
    ...(isCertainlyNamespaced && namespace && !SYSTEM_NAMESPACE.test(namespace)
      ? [need(`Namespace ${namespace}`, ['metadata', 'namespace'])]
      : []),
    ...ofPods.map(({ kind, name, path }) => need(`${kind} ${namespace}/${name}`, path)),
  ];
}

interface Summary {
  readonly provided: ReadonlyMap<string, Document | undefined>;
  /** The first need for each thing that it does not provide itself. */
  readonly needs: readonly Need[];
}

function summarize(rendering: Rendering, scopes: ScopeTest): Summary {
  const { resources, createdNamespace } = rendering;
  const provided = new Map<string, Document | undefined>(
    createdNamespace ? [[`Namespace ${createdNamespace}`, undefined]] : [],
  );
  for (const document of resources) {
    const key = providedKey(document, rendering, scopes);
    if (key) provided.set(key, document);
  }
  const needs = new Map<string, Need>();
  // A hook may never run, as with a test.
  for (const document of resources.filter((resource) => !isHook(resource)))
    for (const need of needsOf(document, rendering, scopes))
      if (!provided.has(need.key) && !needs.has(need.key)) needs.set(need.key, need);
  return { provided, needs: [...needs.values()] };
}

export function suppliesOf(repository: Repository): Supply[] {
  const scopes = scopesOf(repository);
  const summaries = cached((_: readonly Document[]) => new Map<string, Summary>());
  const summaryOf = ({ rendering }: Placement): Summary => {
    const key = `${rendering.defaultNamespace} ${rendering.forcedNamespace} ${rendering.createdNamespace}`;
    return remember(summaries(rendering.resources), key, () => summarize(rendering, scopes));
  };
  const placements = placementsWithResources(repository);
  const needed = new Set(placements.flatMap((placement) => summaryOf(placement).needs.map(({ key }) => key)));
  const providers = new Map<string, Map<string, Provider[]>>();
  for (const placement of placements) {
    for (const [key, resource] of summaryOf(placement).provided) {
      if (!needed.has(key)) continue;
      const byCluster = remember(providers, key, () => new Map<string, Provider[]>());
      for (const cluster of placement.clusters.keys()) append(byCluster, cluster, { placement, resource });
    }
  }
  return placements.flatMap((consumer) =>
    summaryOf(consumer).needs.flatMap((need) => {
      const byCluster = providers.get(need.key);
      if (!byCluster) return [];
      return [...consumer.clusters.keys()].flatMap((cluster) => {
        const found = byCluster.get(cluster);
        return found ? { consumer, cluster, need, providers: found } : [];
      });
    }),
  );
}
