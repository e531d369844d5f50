import type { Labels } from '../src/kube/types';

/** The prop that hides findings. */
export interface Suppressible {
  /**
   * The rules that must not report on this construct's manifest: each rule's id, with the reason.
   * An error that keeps the manifest from being built cannot be suppressed.
   * @default every rule applies
   */
  readonly suppress?: Readonly<Record<string, string>>;
}

/** The props of every construct that becomes a Kubernetes object. */
export interface ObjectProps extends Suppressible {
  /**
   * The name of the object.
   * @default the construct's id
   */
  readonly name?: string;
  /**
   * The namespace of the object. `''` leaves it out of the manifest.
   * @default the Chart's namespace; without one, `argocd` for Argo CD's objects and none for a Rollout
   */
  readonly namespace?: string;
  /**
   * The labels of the object.
   * @default only the Chart's labels
   */
  readonly labels?: Labels;
  /**
   * The annotations of the object.
   * @default only those that waves adds, such as the sync wave under an `AppOfApps`
   */
  readonly annotations?: Labels;
  /**
   * The finalizers of the object.
   * @default none, except the one that `deletion: 'cascade'` on an `AppOfApps` adds
   */
  readonly finalizers?: readonly string[];
}
