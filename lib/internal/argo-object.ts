import type { Construct } from 'constructs';
import { ARGO_API, RESOURCES_FINALIZER, SYNC_WAVE } from '../../src/argocd/kinds';
import { parseWave } from '../../src/argocd/sync-order';
import { cached, defined, sorted, toList, unique, unlessEmpty } from '../../src/core/data';
import { identity } from '../../src/core/declared';
import { at } from '../../src/core/position';
import type { ApplicationDependency } from '../dependency';
import type { ObjectProps } from '../object-props';
import type { GraphNode } from './argo-graph';
import { ARGO_NODE, type ArgoNode, argoGraph, ROOT } from './argo-graph';
import { Declaration } from './declaration';
import { ManifestObject, type Rendered, requireChart } from './manifest-object';
import { Pass } from './pass';
import { guardStockApp } from './synthesize';

export interface ArgoProps extends ObjectProps {
  /** What must be synced and healthy first. Both must be under one root. */
  readonly dependsOn?: readonly ApplicationDependency[];
}

/** The props that are left for the spec. */
export function specProps<P extends ArgoProps>(props: P): Omit<P, keyof ArgoProps> {
  const { name, namespace, labels, annotations, finalizers, suppress, dependsOn, ...rest } = props;
  return rest;
}

interface ArgoObject {
  readonly kind: string;
  readonly declaration: Declaration;
  readonly cascades?: boolean;
  readonly lower: (pass: Pass, node: ArgoNode) => Omit<Rendered, 'value'> & { readonly spec: object };
}

const identityOf = cached((node: GraphNode) =>
  identity(node.kind, 'wait' in node ? node.wait.namespace : node.object.metadata.namespace || undefined, node.name),
);

/** Gives `construct` its manifest and its place in the graph. */
export function declareArgoObject(
  construct: Construct,
  props: ArgoProps,
  { kind, declaration, cascades, lower }: ArgoObject,
): ArgoNode {
  const { name = construct.node.id, labels, annotations, suppress, dependsOn = [] } = props;
  const root = ROOT.nearest(construct.node.scope);
  const chart = requireChart(construct, declaration);
  const namespace = props.namespace ?? chart.namespace ?? 'argocd';
  const finalizers = unique([
    ...(props.finalizers ?? []),
    ...(kind === 'Application' && (cascades ?? root?.cascades) ? [RESOURCES_FINALIZER] : []),
  ]);
  const object = new ManifestObject(construct, 'Resource', {
    declaration,
    suppress,
    apiVersion: ARGO_API,
    kind,
    metadata: { name, namespace, labels, annotations: annotations && { ...annotations }, finalizers },
    render: (pass, object): Rendered => {
      const { waves, dependencies } = argoGraph(pass);
      const { spec, intent, originOf } = lower(pass, node);
      const metadata = object.finalMetadata(pass);
      const waved = root
        ? { ...metadata, annotations: { [SYNC_WAVE]: String(waves.get(node) ?? 0), ...metadata.annotations } }
        : metadata;
      const edges = unlessEmpty(sorted((dependencies.get(node) ?? []).map(identityOf)));
      return { value: object.manifest(pass, spec, waved), intent: defined({ ...intent, dependsOn: edges }), originOf };
    },
  });
  const dependencies = toList(dependsOn).map((target) => ({ target, site: at(declaration) }));
  const node: ArgoNode = {
    name,
    kind,
    root,
    construct,
    object,
    dependencies,
    cascades,
    floor: parseWave(annotations?.[SYNC_WAVE]),
  };
  guardStockApp(construct);
  return ARGO_NODE.set(construct, node);
}

export function addArgoDependencies(construct: Construct, targets: readonly ApplicationDependency[]): void {
  const node = ARGO_NODE.of(construct);
  const site = at(new Declaration(node?.object.declaration.subject ?? ''));
  for (const target of targets) node?.dependencies.push({ target, site });
  Pass.invalidate(construct);
}
