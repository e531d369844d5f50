import type { Settings } from '../../../model/settings';
import type { DirectorySource, HelmSource, KustomizeSource } from './application';

/** A chart or folder that is installed from outside this repository. waves reads it as an Application that prunes. */
export interface DeclaredRoot {
  /** The name of that Application, which is also the default name of a Helm release. */
  name: string;
  /** The folder of the chart, the kustomization or the manifests. */
  path: string;
  /**
   * The namespace that it is installed in.
   * @default argocd
   */
  namespace?: string;
  /**
   * The options for a chart, as in the source of an Application.
   * @default the chart's own values
   */
  helm?: HelmSource;
  /**
   * The options for a kustomization, as in the source of an Application.
   * @default the kustomization is built as it is
   */
  kustomize?: KustomizeSource;
  /**
   * The options for a folder of manifests, as in the source of an Application.
   * @default the files in the folder itself
   */
  directory?: DirectorySource;
}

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
    /**
     * The value of `kustomize.buildOptions` in argocd-cm, such as `--enable-helm`.
     * @default waves looks for it in the repository. Without an argocd-cm there, any kustomization may use these options
     */
    kustomizeBuildOptions?: string;
  };
  /**
   * The charts and folders that make Applications, and that nothing in this repository deploys.
   * @default the Applications that such a chart makes are not checked
   */
  roots?: DeclaredRoot[];
  /**
   * Example results for generators that need a server, by the name of an ApplicationSet or by a glob.
   * @default the Applications of such generators are unknown
   */
  samples?: Record<string, Samples>;
}
