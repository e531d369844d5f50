import type { Settings } from '../../../model/settings';

/** Example results for the generators that cannot run offline. Each result is a map of parameters. */
export interface Samples {
  /**
   * The results of a pull request generator.
   * @default its Applications are unknown
   */
  pullRequest?: Record<string, unknown>[];
  /**
   * The results of an SCM provider generator.
   * @default its Applications are unknown
   */
  scmProvider?: Record<string, unknown>[];
  /**
   * The results of a plugin generator.
   * @default its Applications are unknown
   */
  plugin?: Record<string, unknown>[];
  /**
   * The results of a cluster decision resource generator.
   * @default its Applications are unknown
   */
  clusterDecisionResource?: Record<string, unknown>[];
}

/** waves.yaml, with the keys that only Argo CD has. */
export interface ArgoSettings extends Settings {
  /**
   * Settings of Argo CD that are made outside this repository.
   * @default waves looks for them in the repository
   */
  installed?: {
    /**
     * Whether the ApplicationSet controller runs with progressive syncs.
     * @default waves looks for the setting in the repository
     */
    progressiveSyncs?: boolean;
    /**
     * Whether argocd-cm has a health check for Applications that waits for their syncs.
     * @default waves looks for the check in the repository
     */
    applicationHealthCheck?: boolean;
  };
  /**
   * Example results for generators that need a server, by the name of an ApplicationSet or by a glob.
   * @default the Applications of such generators are unknown
   */
  samples?: Record<string, Samples>;
}
