import type { Settings } from '../../../model/settings';

/** Parameter sets that stand in for the generators that cannot run offline. */
export interface Samples {
  pullRequest?: Record<string, unknown>[];
  scmProvider?: Record<string, unknown>[];
  plugin?: Record<string, unknown>[];
  clusterDecisionResource?: Record<string, unknown>[];
}

/** waves.yaml, with the keys that only Argo CD has. */
export interface ArgoSettings extends Settings {
  /** Settings of Argo CD that are made outside this repository. */
  installed?: {
    /** Whether the ApplicationSet controller runs with progressive syncs. */
    progressiveSyncs?: boolean;
    /** Whether argocd-cm has a sound health check for Applications. */
    applicationHealthCheck?: boolean;
  };
  /** By the name of an ApplicationSet, or a glob. */
  samples?: Record<string, Samples>;
}
