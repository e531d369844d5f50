import type { Site } from '../base/position';
import type { Document, Kind } from '../kube/manifest';
import type { KubernetesObject } from '../kube/types';
import type { Owner } from './deployment';
import type { Repository } from './repository';
import type { Rollout } from './rollout';
import type { Selectable } from './strategy';

/** A rollout, with what only its engine knows about it. */
export interface Model {
  readonly rollout: Rollout;
  readonly document: Document;
  /** Other files that declare it, such as its GitRepo or its children. Naming one of them selects the rollout. */
  readonly files?: readonly string[];
  /** A target as a declared step would see it. */
  readonly candidate?: (target: string) => Selectable;
  /** Where a target is declared, if it has a manifest of its own. */
  readonly siteOf?: (target: string) => Site | undefined;
  /** The cluster that a target deploys to. */
  readonly clusterOf?: (target: string) => string | undefined;
  /** The rollout as it runs once a person has passed some of its gates. A gate may go by several names. */
  readonly approved?: (isApproved: (names: readonly string[]) => boolean) => Rollout;
}

/** A target as a cluster reports it. */
export interface Live {
  /** Healthy on the version that it was given. */
  readonly done: boolean;
  /** It takes one of its step's slots. */
  readonly inFlight: boolean;
  /** In the engine's own words. */
  readonly state: string;
  readonly detail?: string;
}

export type LiveReader = (rollout: Rollout<unknown>, target: string) => Live | undefined;

export interface Engine {
  /** The Kubernetes kinds that it reads. */
  readonly kinds: readonly Kind<KubernetesObject>[];
  readonly models: (repository: Repository) => readonly Model[];
  /** What it keeps running, for `diff`. */
  readonly owners: (repository: Repository) => readonly Owner[];
  /** Reads what `kubectl get` printed. It answers only for the engine's own rollouts. */
  readonly live?: (documents: readonly Document[]) => LiveReader;
}
