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

/** The metadata of the Applications that a set generates. Every string is a template. */
export interface TemplateMetadata extends LabelsAndAnnotations {
  /**
   * The name of each Application. It must differ for each target.
   * @default an `ApplicationSet` construct uses `SET-TARGET`; in a manifest it is required
   */
  name?: string;
  /**
   * It has no effect, because the Applications are always in the namespace of their set.
   * @default the namespace of the set
   */
  namespace?: string;
  /**
   * The finalizers of each Application.
   * @default the one that deletes its resources, unless `preserveResourcesOnDeletion` is set
   */
  finalizers?: string[];
}

/** The Application that a set generates for each result of its generators. */
export interface ApplicationTemplate {
  /** The name, labels and annotations of each Application. */
  metadata: TemplateMetadata;
  /** The spec of each Application. */
  spec: ApplicationSpec;
}

/** Gives one result for each element of a list. */
export interface ListGenerator {
  /**
   * The elements. Each is a map of parameters.
   * @default only those of `elementsYaml`
   */
  elements?: unknown[];
  /**
   * More elements, as YAML text.
   * @default only those of `elements`
   */
  elementsYaml?: string;
  /**
   * Overrides parts of the set's template for the results of this generator.
   * @default the set's template is used unchanged
   */
  template?: ApplicationTemplate;
}

/** Gives one result for each cluster that Argo CD knows. */
export interface ClusterGenerator {
  /**
   * Selects clusters by the labels of their Secrets.
   * @default every cluster, including the one that runs Argo CD
   */
  selector?: LabelSelector;
  /**
   * Gives one result with a list `clusters`, instead of one for each cluster.
   * @default false
   */
  flatList?: boolean;
  /**
   * More parameters, which templates read below `values`.
   * @default no more parameters
   */
  values?: Labels;
  /**
   * Overrides parts of the set's template for the results of this generator.
   * @default the set's template is used unchanged
   */
  template?: ApplicationTemplate;
}

/** What the generators that ask a server have in common. */
export interface PollingGenerator {
  /**
   * How often the generator looks for changes.
   * @default every 3 minutes for Git and cluster decisions, and every 30 minutes for the others
   */
  requeueAfterSeconds?: Integer;
  /**
   * More parameters, which templates read below `values`.
   * @default no more parameters
   */
  values?: Labels;
  /**
   * Overrides parts of the set's template for the results of this generator.
   * @default the set's template is used unchanged
   */
  template?: ApplicationTemplate;
}

/** A pattern for the folders of a Git generator. */
export interface GitPattern {
  /** A glob, in which `*` stays within one level. */
  path: string;
  /**
   * Leaves out the folders that match, even if another pattern includes them.
   * @default false
   */
  exclude?: boolean;
}

/** Gives one result for each matching folder or file in a Git repository. */
export interface GitGenerator extends PollingGenerator {
  /** The URL of the repository. */
  repoURL: string;
  /** The branch, tag or commit to read. */
  revision: string;
  /**
   * Patterns for folders. Each folder gives one result.
   * @default it uses `files`
   */
  directories?: GitPattern[];
  /**
   * Patterns for JSON or YAML files. The content of each file becomes parameters.
   * @default it uses `directories`
   */
  files?: {
    /** A glob. */
    path: string;
    /**
     * Leaves out the files that match.
     * @default false
     * @since 3.1.0
     */
    exclude?: boolean;
  }[];
  /**
   * Puts the `path` parameters below this name, so that two Git generators in a matrix do not conflict.
   * @default no prefix
   */
  pathParamPrefix?: string;
}

/** Gives one result for each cluster that the status of another resource lists. */
export interface ClusterDecisionGenerator extends PollingGenerator {
  /** The ConfigMap that says which kind of resource to read, and where its list is. */
  configMapRef: string;
  /**
   * The name of that resource.
   * @default it uses `labelSelector`
   */
  name?: string;
  /**
   * Selects those resources by their labels.
   * @default it uses `name`
   */
  labelSelector?: LabelSelector;
}

/** Gets its results from an HTTP service of your own. */
export interface PluginGenerator extends PollingGenerator {
  /** The ConfigMap that has the URL and token of the service. */
  configMapRef: NameReference;
  /**
   * What is sent to the service.
   * @default no parameters are sent
   */
  input?: {
    /**
     * The parameters for the service.
     * @default no parameters are sent
     */
    parameters?: Record<string, unknown>;
  };
}

/** Gives one result for each open pull request. Give it one provider. */
export interface PullRequestGenerator extends PollingGenerator, PullRequestProviders {
  /**
   * A pull request must pass every test of at least one filter.
   * @default every open pull request
   */
  filters?: {
    /**
     * A regular expression for its source branch.
     * @default any branch
     */
    branchMatch?: string;
    /**
     * A regular expression for the branch that it would be merged into.
     * @default any branch
     */
    targetBranchMatch?: string;
    /**
     * A regular expression for its title.
     * @default any title
     * @since 3.2.0
     */
    titleMatch?: string;
  }[];
  /**
   * Gives no results if the repository does not exist.
   * @default false, so the generator fails
   * @since 3.2.0
   */
  continueOnRepoNotFoundError?: boolean;
}

/** Gives one result for each repository of an organization. Give it one provider. */
export interface ScmProviderGenerator extends PollingGenerator, ScmProviders {
  /**
   * The form of the `url` parameter: `ssh` or `https`.
   * @default the provider's usual form
   */
  cloneProtocol?: string;
  /**
   * A repository must pass every test of at least one filter.
   * @default every repository
   */
  filters?: {
    /**
     * A regular expression for its name.
     * @default any name
     */
    repositoryMatch?: string;
    /**
     * A regular expression for the branch.
     * @default any branch
     */
    branchMatch?: string;
    /**
     * A regular expression that one of its labels must match.
     * @default any labels
     */
    labelMatch?: string;
    /**
     * Paths that it must contain.
     * @default no path is required
     */
    pathsExist?: string[];
    /**
     * Paths that it must not contain.
     * @default no path is forbidden
     */
    pathsDoNotExist?: string[];
  }[];
}

/** Gives every combination of the results of two generators. */
export interface MatrixGenerator {
  /** The generators to combine. A matrix takes exactly two, and a merge takes two or more. */
  generators: Generator[];
  /**
   * Overrides parts of the set's template for the results of this generator.
   * @default the set's template is used unchanged
   */
  template?: ApplicationTemplate;
}

/** Gives the results of its first generator, overridden by the matching results of the later ones. */
export interface MergeGenerator extends MatrixGenerator {
  /** The parameters that must be equal for two results to match. */
  mergeKeys: string[];
}

/** One of Argo CD's generators. Give it one field, and optionally `selector`. */
export interface Generator {
  /**
   * One result for each element of a list.
   * @default it is another kind of generator
   */
  list?: ListGenerator;
  /**
   * One result for each cluster.
   * @default it is another kind of generator
   */
  clusters?: ClusterGenerator;
  /**
   * One result for each folder or file in Git.
   * @default it is another kind of generator
   */
  git?: GitGenerator;
  /**
   * One result for each repository of an organization.
   * @default it is another kind of generator
   */
  scmProvider?: ScmProviderGenerator;
  /**
   * One result for each cluster that another resource lists.
   * @default it is another kind of generator
   */
  clusterDecisionResource?: ClusterDecisionGenerator;
  /**
   * One result for each open pull request.
   * @default it is another kind of generator
   */
  pullRequest?: PullRequestGenerator;
  /**
   * Every combination of the results of two generators.
   * @default it is another kind of generator
   */
  matrix?: MatrixGenerator;
  /**
   * The results of one generator, overridden by those of others.
   * @default it is another kind of generator
   */
  merge?: MergeGenerator;
  /**
   * The results of an HTTP service of your own.
   * @default it is another kind of generator
   */
  plugin?: PluginGenerator;
  /**
   * Keeps only the results whose parameters match.
   * @default every result is kept
   */
  selector?: LabelSelector;
}

/** Applications that RollingSync syncs together. */
export interface RollingSyncStep {
  /**
   * Tests on the labels of the Applications. All must pass.
   * @default every Application
   */
  matchExpressions?: {
    /**
     * The label to test.
     * @default an empty name, which no label has
     */
    key?: string;
    /**
     * `In` or `NotIn`.
     * @default empty, which is not a valid operator
     */
    operator?: string;
    /**
     * The values to compare the label with.
     * @default no values
     */
    values?: string[];
  }[];
  /**
   * How many of the step's Applications may be syncing at the same time. With 0, a person must sync each one.
   * @default the whole step at once
   */
  maxUpdate?: IntOrString;
}

/** The order in which a set updates its Applications, in Argo CD's own form. */
export interface ApplicationSetStrategy {
  /**
   * `RollingSync` or `AllAtOnce`.
   * @default `AllAtOnce`
   */
  type?: string;
  /**
   * The settings for `RollingSync`.
   * @default no steps
   */
  rollingSync?: {
    /**
     * The steps, in order. An Application that is in no step is never synced automatically.
     * @default no steps
     */
    steps?: RollingSyncStep[];
  };
  /**
   * `Reverse` deletes the Applications of the last step first. The other choice is `AllAtOnce`.
   * @default `AllAtOnce`
   * @since 3.2.0
   */
  deletionOrder?: string;
}

/** What a set may do to its Applications. */
export interface ApplicationSetSyncPolicy {
  /**
   * Leaves the workloads running when their Application is deleted.
   * @default false
   */
  preserveResourcesOnDeletion?: boolean;
  /**
   * Whether the controller may update and delete Applications, as well as create them. `sync` allows all three.
   * @default the controller's own policy, which is normally `sync`
   */
  applicationsSync?: 'create-only' | 'create-update' | 'create-delete' | 'sync';
}

/** The fields of a set's spec that a construct passes on unchanged. */
export interface ApplicationSetOptions {
  /**
   * Reads templates as Go templates.
   * @default false, so they use the older `{{name}}` syntax
   */
  goTemplate?: boolean;
  /**
   * Options for Go's template engine, such as `missingkey=error`.
   * @default no options, so a missing key is not an error
   */
  goTemplateOptions?: string[];
  /**
   * A Go template for a patch, in YAML or JSON, that is applied to each Application. It can set fields that are not
   * text.
   * @default no patch
   * @since 2.10.0
   */
  templatePatch?: string;
  /**
   * Before Argo CD 3.0, it made the `selector` of a deeply nested generator apply. Now that always applies.
   * @default false
   */
  applyNestedSelectors?: boolean;
  /**
   * The labels and annotations that others put on the Applications, and that the controller must keep.
   * @default it keeps only a few of Argo CD's own
   */
  preservedFields?: {
    /**
     * The keys of the annotations to keep.
     * @default it keeps only a few of Argo CD's own
     */
    annotations?: string[];
    /**
     * The keys of the labels to keep.
     * @default no labels are kept
     */
    labels?: string[];
  };
  /**
   * Fields of the Applications that the controller does not reset to the template.
   * @default every field is reset
   */
  ignoreApplicationDifferences?: {
    /**
     * The Application that this entry applies to.
     * @default every Application of the set
     */
    name?: string;
    /**
     * The fields as JSON pointers, such as `/spec/syncPolicy`.
     * @default no fields are named in this way
     */
    jsonPointers?: string[];
    /**
     * The fields as jq expressions.
     * @default no fields are named in this way
     */
    jqPathExpressions?: string[];
  }[];
}

/** Which Applications a set generates, and how it updates them. */
export interface ApplicationSetSpec extends ApplicationSetOptions {
  /** The generators. Each of their results becomes one Application. */
  generators: Generator[];
  /** The Application to generate. The parameters of each result are filled into it. */
  template: ApplicationTemplate;
  /**
   * The order in which the Applications are updated.
   * @default all at once
   * @since 2.6.0
   */
  strategy?: ApplicationSetStrategy;
  /**
   * What the set may do to its Applications.
   * @default it creates, updates and deletes them, with their workloads
   */
  syncPolicy?: ApplicationSetSyncPolicy;
}

/** An Argo CD ApplicationSet. */
export interface ApplicationSetManifest extends KubernetesObject {
  /** Which Applications it generates, and how it updates them. */
  spec: ApplicationSetSpec;
}
