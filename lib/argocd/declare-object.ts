import type { Construct, IConstruct } from 'constructs';
import { toList, unique } from '../../src/base/data';
import { at } from '../../src/base/position';
import { ARGO_API, RESOURCES_FINALIZER, SYNC_WAVE } from '../../src/engines/argocd/kinds';
import { rollingSetAnnotations } from '../../src/engines/argocd/lower/waves';
import { parseWave } from '../../src/engines/argocd/sync-order';
import type { ApplicationDependency } from '../dependency';
import { Declaration } from '../internal/declaration';
import { ManifestObject, type Rendered, requireChart } from '../internal/manifest-object';
import { Pass } from '../internal/pass';
import { snapshot } from '../internal/snapshot';
import { guardApp } from '../internal/synthesize';
import type { ObjectProps } from '../object-props';
import { ARGO_NODE, type ArgoNode, argoGraph, ROOT } from './graph';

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
  readonly syncsOwnFolder?: boolean;
  readonly lower: (
    pass: Pass,
    node: ArgoNode,
  ) => Omit<Rendered, 'value'> & { readonly spec: object; readonly isRollingSet?: boolean };
}

/** Gives `construct` its manifest and its place in the graph. */
export function declareArgoObject(
  construct: Construct,
  props: ArgoProps,
  { kind, declaration, cascades, syncsOwnFolder, lower }: ArgoObject,
): ArgoNode {
  const { name = construct.node.id, labels, annotations, dependsOn = [] } = props;
  const root = ROOT.nearest(construct.node.scope);
  const chart = requireChart(construct, declaration);
  const namespace = props.namespace ?? chart.namespace ?? 'argocd';
  const finalizers = unique([
    ...(props.finalizers ?? []),
    ...(kind === 'Application' && (cascades ?? root?.cascades) ? [RESOURCES_FINALIZER] : []),
  ]);
  const object = new ManifestObject(construct, 'Resource', {
    declaration,
    apiVersion: ARGO_API,
    kind,
    metadata: { name, namespace, labels, annotations, finalizers },
    render: (pass, object): Rendered => {
      const { waves, stored } = argoGraph(pass);
      const { spec, intent, originOf, isRollingSet } = lower(pass, node);
      const metadata = object.finalMetadata();
      const added = { [SYNC_WAVE]: String(waves.get(node) ?? 0), ...(isRollingSet && rollingSetAnnotations(node)) };
      const waved = root ? { ...metadata, annotations: { ...added, ...metadata.annotations } } : metadata;
      return { value: object.manifest(pass, spec, waved), intent: { ...intent, ...stored.get(node) }, originOf };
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
    syncsOwnFolder,
    floor: parseWave(annotations?.[SYNC_WAVE]),
  };
  // cdk8s adds the same dependencies again whenever it validates.
  const isNew = (...others: IConstruct[]): boolean =>
    others.some((other) => !construct.node.dependencies.includes(other));
  Pass.invalidateOn(construct, construct.node, 'addDependency', isNew);
  guardApp(construct);
  return ARGO_NODE.set(construct, node);
}

export function addArgoDependencies(construct: Construct, targets: readonly ApplicationDependency[]): void {
  const node = ARGO_NODE.of(construct);
  const { subject = '', suppress } = node?.object.declaration ?? {};
  const site = at(new Declaration(subject, suppress));
  for (const target of snapshot(targets)) node?.dependencies.push({ target, site });
  Pass.invalidate(construct);
}
