import type {
  Integer,
  IntOrString,
  KubernetesObject,
  LabelSelector,
  Labels,
  LabelsAndAnnotations,
  NameReference,
} from '../../../kube/types';
import type { ApplicationSpec } from './application';
import type { PullRequestProviders, ScmProviders } from './providers';

export interface TemplateMetadata extends LabelsAndAnnotations {
  name?: string;
  namespace?: string;
  finalizers?: string[];
}
export interface ApplicationTemplate {
  metadata: TemplateMetadata;
  spec: ApplicationSpec;
}

export interface ListGenerator {
  elements?: unknown[];
  elementsYaml?: string;
  template?: ApplicationTemplate;
}
export interface ClusterGenerator {
  selector?: LabelSelector;
  flatList?: boolean;
  values?: Labels;
  template?: ApplicationTemplate;
}

export interface PollingGenerator {
  requeueAfterSeconds?: Integer;
  values?: Labels;
  template?: ApplicationTemplate;
}
export interface GitPattern {
  path: string;
  exclude?: boolean;
}

export interface GitGenerator extends PollingGenerator {
  repoURL: string;
  revision: string;
  directories?: GitPattern[];
  files?: {
    path: string;
    /** @since 3.1.0 */
    exclude?: boolean;
  }[];
  pathParamPrefix?: string;
}

export interface ClusterDecisionGenerator extends PollingGenerator {
  configMapRef: string;
  name?: string;
  labelSelector?: LabelSelector;
}
export interface PluginGenerator extends PollingGenerator {
  configMapRef: NameReference;
  input?: { parameters?: Record<string, unknown> };
}

export interface PullRequestGenerator extends PollingGenerator, PullRequestProviders {
  filters?: {
    branchMatch?: string;
    targetBranchMatch?: string;
    /** @since 3.2.0 */
    titleMatch?: string;
  }[];
  /** @since 3.2.0 */
  continueOnRepoNotFoundError?: boolean;
}

export interface ScmProviderGenerator extends PollingGenerator, ScmProviders {
  cloneProtocol?: string;
  filters?: {
    repositoryMatch?: string;
    branchMatch?: string;
    labelMatch?: string;
    pathsExist?: string[];
    pathsDoNotExist?: string[];
  }[];
}

export interface MatrixGenerator {
  generators: Generator[];
  template?: ApplicationTemplate;
}
export interface MergeGenerator extends MatrixGenerator {
  mergeKeys: string[];
}

export interface Generator {
  list?: ListGenerator;
  clusters?: ClusterGenerator;
  git?: GitGenerator;
  scmProvider?: ScmProviderGenerator;
  clusterDecisionResource?: ClusterDecisionGenerator;
  pullRequest?: PullRequestGenerator;
  matrix?: MatrixGenerator;
  merge?: MergeGenerator;
  plugin?: PluginGenerator;
  /** Keeps only the parameter sets that match. */
  selector?: LabelSelector;
}

export interface RollingSyncStep {
  matchExpressions?: { key?: string; operator?: string; values?: string[] }[];
  maxUpdate?: IntOrString;
}

export interface ApplicationSetStrategy {
  type?: string;
  rollingSync?: { steps?: RollingSyncStep[] };
  /** @since 3.2.0 */
  deletionOrder?: string;
}

export interface ApplicationSetSyncPolicy {
  preserveResourcesOnDeletion?: boolean;
  applicationsSync?: 'create-only' | 'create-update' | 'create-delete' | 'sync';
}

export interface ApplicationSetOptions {
  goTemplate?: boolean;
  goTemplateOptions?: string[];
  /** @since 2.10.0 */
  templatePatch?: string;
  applyNestedSelectors?: boolean;
  preservedFields?: { annotations?: string[]; labels?: string[] };
  ignoreApplicationDifferences?: { name?: string; jsonPointers?: string[]; jqPathExpressions?: string[] }[];
}

export interface ApplicationSetSpec extends ApplicationSetOptions {
  generators: Generator[];
  template: ApplicationTemplate;
  /** @since 2.6.0 */
  strategy?: ApplicationSetStrategy;
  syncPolicy?: ApplicationSetSyncPolicy;
}

export interface ApplicationSetManifest extends KubernetesObject {
  spec: ApplicationSetSpec;
}
