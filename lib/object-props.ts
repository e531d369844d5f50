import type { Labels } from '../src/kube/types';

export interface Suppressible {
  /** Rules that must not report on this construct's manifest, each with the reason. */
  readonly suppress?: Readonly<Record<string, string>>;
}

/** What every construct that becomes a Kubernetes object takes. */
export interface ObjectProps extends Suppressible {
  /** @default the construct's id */
  readonly name?: string;
  /**
   * `''` leaves it out of the manifest.
   * @default the Chart's, else `argocd` for Argo CD and `fleet-default` for Fleet
   */
  readonly namespace?: string;
  readonly labels?: Labels;
  readonly annotations?: Labels;
  readonly finalizers?: readonly string[];
}
