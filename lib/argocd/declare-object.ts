import type { Construct, IConstruct } from 'constructs';
import { type Data, toList, unique } from '../../src/base/data';
import { at } from '../../src/base/position';
import { ARGO_API, RESOURCES_FINALIZER, SYNC_WAVE } from '../../src/engines/argocd/kinds';
import { rollingSetAnnotations } from '../../src/engines/argocd/lower/waves';
import { parseWave } from '../../src/engines/argocd/sync-order';
import { addManifestChecks } from '../internal/checks';
import { Declaration } from '../internal/declaration';
import { ManifestObject, type Rendered, requireChart } from '../internal/manifest-object';
import { METADATA_FIELDS } from '../internal/object-options';
import { Pass } from '../internal/pass';
import { snapshot } from '../internal/props';
import { WRONG_SCOPE, type WrongScope } from '../internal/roles';
import { requireTypes } from '../internal/type-mistakes';
import type { ObjectProps } from '../object-props';
import type { AppProject } from './app-project';
import type { ApplicationDependency } from './dependency';
import { argoGraph } from './graph';
import { ARGO_NODE, type ArgoNode, ROOT } from './nodes';

/** The props that Applications, roots, sets and stacks share. */
export interface ArgoProps extends ObjectProps {
  /**
   * What must be synced and healthy first. This construct and its dependencies must be under one outermost root.
   * @default it waits for nothing
   */
  readonly dependsOn?: readonly ApplicationDependency[];
}

/** The prop that Applications, roots, sets and components share. */
export interface InProject {
  /**
   * The project that its Applications belong to: an `AppProject`, or the name of one.
   * @default `default`
   */
  readonly project?: string | AppProject;
}

/** The props that belong in the spec, and not in the metadata. */
export function specProps<P extends ArgoProps>(props: P): Omit<P, keyof ArgoProps> {
  const { name, namespace, labels, annotations, finalizers, suppress, dependsOn, ...rest } = props;
  return rest;
}

interface LoweredSpec extends Omit<Rendered, 'value'> {
  readonly spec: object;
  readonly isRollingSet?: boolean;
}

interface ArgoObjectOptions {
  readonly kind: string;
  readonly declaration: Declaration;
  /** Set for a root. */
  readonly root?: Pick<ArgoNode, 'omitted'> & { readonly cascades: boolean; readonly syncsOwnFolder: () => boolean };
  readonly lower: (pass: Pass, node: ArgoNode) => LoweredSpec;
  readonly deployments: ArgoNode['deployments'];
}

/** Under a root, adds the annotations that place an object in its sync wave. Those that the user wrote are kept. */
function metadataOf(pass: Pass, node: ArgoNode, isRollingSet = false): Data {
  const metadata = node.object.finalMetadata();
  if (!node.root) return metadata;
  const wave = argoGraph(pass).waves.get(node) ?? 0;
  const { omitted = [] } = node.root;
  const goesLast = isRollingSet && !omitted.includes('rollingSetWave');
  if (!goesLast && wave === 0 && omitted.includes('waveZero')) return metadata;
  const added = goesLast ? rollingSetAnnotations(node) : { [SYNC_WAVE]: String(wave) };
  metadata.annotations = { ...added, ...metadata.annotations };
  return metadata;
}

function wrongScope(declaration: Declaration): WrongScope {
  return {
    declaration,
    deploysOnly: 'its source or its workload',
    consequence: (file) => `It is written to ${file}, and so goes to the cluster that runs Argo CD.`,
    fix: 'create it in the `workload`, or put it in the chart or folder that `source` names. If it is meant for the cluster that runs Argo CD, create it in the root or the Chart',
  };
}

/** cdk8s adds the same dependencies again whenever it validates, and only a new one changes the app. */
function watchNodeDependencies(construct: Construct): void {
  const hasNewDependency = (...others: IConstruct[]): boolean =>
    others.some((other) => !construct.node.dependencies.includes(other));
  Pass.invalidateOn(construct, construct.node, 'addDependency', hasNewDependency);
}

/** Gives `construct` its manifest and its place in the dependency graph. */
export function declareArgoObject(construct: Construct, props: ArgoProps, options: ArgoObjectOptions): ArgoNode {
  const { kind, declaration, root: asRoot, lower, deployments } = options;
  requireTypes(declaration, props, METADATA_FIELDS);
  const { name = construct.node.id, labels, annotations, dependsOn } = props;
  const parent = ROOT.nearest(construct.node.scope);
  const chart = requireChart(construct, declaration);
  const namespace = props.namespace ?? chart.namespace ?? 'argocd';
  const deletesResources = kind === 'Application' && (asRoot ?? parent)?.cascades;
  const finalizers = unique([...(props.finalizers || []), ...(deletesResources ? [RESOURCES_FINALIZER] : [])]);

  const render = (pass: Pass): Rendered => {
    const edges = argoGraph(pass).stored.get(node);
    const { spec, intent, originOf, isRollingSet } = lower(pass, node);
    const value = object.manifest(pass, spec, metadataOf(pass, node, isRollingSet));
    return { value, intent: { ...intent, ...edges }, originOf };
  };
  const object = new ManifestObject(construct, 'Resource', {
    declaration,
    apiVersion: ARGO_API,
    kind,
    metadata: { name, namespace, labels, annotations, finalizers },
    hasShortFileName: kind === 'Application',
    render,
  });
  const node: ArgoNode = {
    name,
    kind,
    root: parent,
    construct,
    object,
    dependencies: toList(dependsOn).map((target) => ({ target, site: at(declaration) })),
    deployments,
    cascades: asRoot?.cascades,
    omitted: asRoot?.omitted,
    writtenWave: parseWave(annotations?.[SYNC_WAVE]),
    syncsOwnFolder: asRoot?.syncsOwnFolder,
  };
  if (!asRoot) WRONG_SCOPE.set(construct, wrongScope(declaration));
  watchNodeDependencies(construct);
  addManifestChecks(construct);
  return ARGO_NODE.set(construct, node);
}

export function addArgoDependencies(construct: Construct, targets: readonly ApplicationDependency[]): void {
  const node = ARGO_NODE.of(construct);
  const { subject = '', suppress } = node?.object.declaration ?? {};
  const site = at(new Declaration(subject, suppress));
  for (const target of snapshot(targets)) node?.dependencies.push({ target, site });
  Pass.invalidate(construct);
}
