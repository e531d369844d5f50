import type { IConstruct } from 'constructs';
import type { WaveNode } from '../../src/engines/argocd/lower/waves';
import type { Wait } from '../../src/engines/argocd/wait-job';
import type { DeclaredDependency } from '../internal/dependencies';
import type { ManifestObject } from '../internal/manifest-object';
import { Role } from '../internal/pass';

/** An Application, a root or an ApplicationSet. */
export interface ArgoNode extends WaveNode {
  readonly root: ArgoNode | undefined;
  readonly construct: IConstruct;
  readonly object: ManifestObject;
  readonly dependencies: DeclaredDependency[];
  /** Set on a root: whether deleting it, or one of its children, deletes what they deployed. */
  readonly cascades?: boolean;
}

/** The Job with which a root waits for an Application that is defined elsewhere. */
export interface WaitNode extends WaveNode {
  readonly root: ArgoNode;
  readonly wait: Wait;
}

export type GraphNode = ArgoNode | WaitNode;

/** On an Application, an AppOfApps, an ApplicationSet or an ApplicationStack. */
export const ARGO_NODE = new Role<ArgoNode>('argo-node');

/** On an AppOfApps. */
export const ROOT = new Role<ArgoNode>('root');

export function namespaceOfRoot(root: ArgoNode): string {
  return root.object.metadata.namespace || 'argocd';
}
