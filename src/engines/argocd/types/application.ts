import type { Integer, IntOrString, KubernetesObject, Labels, LabelsAndAnnotations } from '../../../kube/types';

/** A name with a value. */
export interface NameValue {
  /** The name. */
  name: string;
  /** The value. */
  value: string;
}

/** A variable that is passed to Jsonnet. */
export interface JsonnetVariable extends NameValue {
  /**
   * Evaluates `value` as Jsonnet code.
   * @default false, so it is a string
   */
  code?: boolean;
}

/** Options for a folder of plain YAML, JSON or Jsonnet files. */
export interface DirectorySource {
  /**
   * Also reads the subfolders.
   * @default false
   */
  recurse?: boolean;
  /**
   * A glob. Only the files whose path below `path` matches it are read.
   * @default every manifest file is read
   */
  include?: string;
  /**
   * A glob. The files whose path below `path` matches it are skipped, even if they match `include`.
   * @default no file is skipped
   */
  exclude?: string;
  /**
   * Also reads files that do not have the extension of a manifest.
   * @default false
   * @since 3.6.0
   */
  disableExtensionFilter?: boolean;
  /**
   * Options for `.jsonnet` files.
   * @default they are evaluated without variables or libraries
   */
  jsonnet?: {
    /**
     * The variables that `std.extVar` reads.
     * @default no variables
     */
    extVars?: JsonnetVariable[];
    /**
     * The arguments for a file that is a function.
     * @default no arguments
     */
    tlas?: JsonnetVariable[];
    /**
     * Folders to search for imports, relative to the root of the repository.
     * @default no more folders are searched
     */
    libs?: string[];
  };
}

/** Options for `helm template`. Later values win: those of the chart, `valueFiles`, inline values, and `parameters`. */
export interface HelmSource {
  /**
   * The name of the release, of at most 53 characters. Changing it renames what the chart deploys.
   * @default the name of the Application
   */
  releaseName?: string;
  /**
   * The namespace that the chart's templates see.
   * @default the namespace of the destination
   */
  namespace?: string;
  /**
   * Files of values, relative to `path`. `$NAME/…` refers to the source whose `ref` is NAME.
   * @default only the chart's own values.yaml
   */
  valueFiles?: string[];
  /**
   * Skips an entry of `valueFiles` that does not exist.
   * @default false, so it is an error
   */
  ignoreMissingValueFiles?: boolean;
  /**
   * Values as YAML text. Argo CD ignores them if there is a `valuesObject`.
   * @default no inline values
   */
  values?: string;
  /**
   * Values as a map.
   * @default `values` is used
   */
  valuesObject?: Record<string, unknown>;
  /**
   * Single values, as with `--set`.
   * @default no parameters
   */
  parameters?: {
    /**
     * The path of the value, such as `image.tag`.
     * @default empty, which sets nothing useful
     */
    name?: string;
    /**
     * The value.
     * @default empty text
     */
    value?: string;
    /**
     * Keeps the value as text, as with `--set-string`.
     * @default false, so Helm chooses its type
     */
    forceString?: boolean;
  }[];
  /**
   * Values that are read from files, as with `--set-file`.
   * @default no such values
   */
  fileParameters?: {
    /**
     * The path of the value.
     * @default empty, which sets nothing useful
     */
    name?: string;
    /**
     * The file, which is found like an entry of `valueFiles`.
     * @default empty, which is not a file
     */
    path?: string;
  }[];
  /**
   * Sends the repository's credentials also to other hosts that the chart is downloaded from.
   * @default false
   */
  passCredentials?: boolean;
  /**
   * Leaves out the chart's `crds/` folder.
   * @default false
   */
  skipCrds?: boolean;
  /**
   * Does not check the values against the chart's schema.
   * @default false
   */
  skipSchemaValidation?: boolean;
  /**
   * Leaves out the chart's tests.
   * @default false
   */
  skipTests?: boolean;
  /**
   * The major version of Helm, such as `v3`.
   * @default the Helm that comes with Argo CD
   */
  version?: string;
  /**
   * The Kubernetes version that the chart's templates see.
   * @default the version of the destination cluster
   */
  kubeVersion?: string;
  /**
   * The APIs that the chart's templates see.
   * @default the APIs of the destination cluster
   */
  apiVersions?: string[];
}

/** A patch that is added to those of a kustomization. */
export interface KustomizePatch {
  /**
   * The text of a strategic merge patch or a JSON patch.
   * @default the patch is read from `path`
   */
  patch?: string;
  /**
   * The file that contains the patch.
   * @default the patch is in `patch`
   */
  path?: string;
  /**
   * Kustomize's options for the patch, such as `allowNameChange`.
   * @default every option is off
   */
  options?: Record<string, boolean>;
  /**
   * Selects the resources to patch.
   * @default the resource that the patch itself names
   */
  target?: {
    /**
     * The API group of the resources.
     * @default any group
     */
    group?: string;
    /**
     * The API version of the resources.
     * @default any version
     */
    version?: string;
    /**
     * The kind of the resources.
     * @default any kind
     */
    kind?: string;
    /**
     * The name of the resources, or a regular expression.
     * @default any name
     */
    name?: string;
    /**
     * The namespace of the resources.
     * @default any namespace
     */
    namespace?: string;
    /**
     * A selector over their labels, such as `app=web`.
     * @default any labels
     */
    labelSelector?: string;
    /**
     * A selector over their annotations, in the same syntax.
     * @default any annotations
     */
    annotationSelector?: string;
  };
}

/** Changes that Argo CD makes to a kustomization before it builds it. */
export interface KustomizeSource {
  /**
   * A prefix for the name of every resource.
   * @default the kustomization's own prefix
   */
  namePrefix?: string;
  /**
   * A suffix for the name of every resource.
   * @default the kustomization's own suffix
   */
  nameSuffix?: string;
  /**
   * The namespace for every resource.
   * @default the kustomization's own namespace
   */
  namespace?: string;
  /**
   * Replacements for images, such as `web=registry.example.com/web:2`.
   * @default no image is replaced
   */
  images?: string[];
  /**
   * Replica counts for workloads.
   * @default no count is changed
   */
  replicas?: {
    /** The name of the workload. */
    name: string;
    /** Its number of replicas. */
    count: IntOrString;
  }[];
  /**
   * Patches to add to those of the kustomization.
   * @default no more patches
   */
  patches?: KustomizePatch[];
  /**
   * The folders of components to add to those of the kustomization.
   * @default no more components
   */
  components?: string[];
  /**
   * Skips an entry of `components` that does not exist.
   * @default false, so it is an error
   */
  ignoreMissingComponents?: boolean;
  /**
   * Labels for every resource.
   * @default no labels are added
   */
  commonLabels?: Labels;
  /**
   * Lets `commonLabels` replace a label that the kustomization already sets.
   * @default false, so that is an error
   */
  forceCommonLabels?: boolean;
  /**
   * With `labelWithoutSelector`, still adds `commonLabels` to pod templates.
   * @default false
   */
  labelIncludeTemplates?: boolean;
  /**
   * Keeps `commonLabels` out of selectors and pod templates.
   * @default false
   */
  labelWithoutSelector?: boolean;
  /**
   * Annotations for every resource.
   * @default no annotations are added
   */
  commonAnnotations?: Labels;
  /**
   * Replaces variables such as `$ARGOCD_APP_NAME` in `commonAnnotations`.
   * @default false
   */
  commonAnnotationsEnvsubst?: boolean;
  /**
   * Lets `commonAnnotations` replace an annotation that the kustomization already sets.
   * @default false, so that is an error
   */
  forceCommonAnnotations?: boolean;
  /**
   * One of the versions of Kustomize that are registered in argocd-cm.
   * @default the Kustomize that comes with Argo CD
   */
  version?: string;
  /**
   * The Kubernetes version that the kustomization's Helm charts see.
   * @default the version of the destination cluster
   */
  kubeVersion?: string;
  /**
   * The APIs that the kustomization's Helm charts see.
   * @default the APIs of the destination cluster
   */
  apiVersions?: string[];
}

/** Options for a config management plugin. */
export interface PluginSource {
  /**
   * The name of the plugin.
   * @default Argo CD uses the plugin that recognizes the folder
   */
  name?: string;
  /**
   * Environment variables for the plugin. Argo CD adds the prefix `ARGOCD_ENV_` to their names.
   * @default no more variables
   */
  env?: NameValue[];
  /**
   * Parameters for the plugin. Each has one of `string`, `array` and `map`.
   * @default no parameters
   */
  parameters?: {
    /**
     * The name of the parameter.
     * @default it has no name
     */
    name?: string;
    /**
     * Its value, as text.
     * @default it has another type
     */
    string?: string;
    /**
     * Its value, as a list.
     * @default it has another type
     */
    array?: string[];
    /**
     * Its value, as a map.
     * @default it has another type
     */
    map?: Labels;
  }[];
}

/** The options of the tool that renders a source. A source may have only one of them. */
export interface SourceTools {
  /**
   * Reads the folder as plain manifests, with these options.
   * @default Argo CD chooses the tool by the files in the folder
   */
  directory?: DirectorySource;
  /**
   * Renders the source with Helm, with these options.
   * @default Argo CD uses Helm for a `chart`, or for a folder with a Chart.yaml
   */
  helm?: HelmSource;
  /**
   * Renders the source with Kustomize, with these options.
   * @default Argo CD uses Kustomize for a folder with a kustomization
   */
  kustomize?: KustomizeSource;
  /**
   * Renders the source with a plugin, with these options.
   * @default Argo CD uses a plugin only if one recognizes the folder
   */
  plugin?: PluginSource;
}

/** Where an Application gets its manifests from. */
export interface ApplicationSource extends SourceTools {
  /** The URL of a Git repository, a Helm repository or an OCI registry. */
  repoURL: string;
  /**
   * The folder in the repository.
   * @default no folder, so it needs `chart` or `ref`
   */
  path?: string;
  /**
   * The name of a chart in a Helm repository.
   * @default it uses `path`
   */
  chart?: string;
  /**
   * A branch, tag or commit, or the version of a chart.
   * @default `HEAD` in Git; a chart needs a version
   */
  targetRevision?: string;
  /**
   * The text before the version in the Git tags that a version range is matched against.
   * @default no prefix
   * @since 3.5.0
   */
  tagPrefix?: string;
  /**
   * A name for the source in Argo CD's UI and CLI.
   * @default it has no name
   */
  name?: string;
  /**
   * Lets the other `sources` use this one's files as `$NAME/…`.
   * @default they cannot use its files
   */
  ref?: string;
}

/** The source that the hydrator renders. */
export interface DrySource {
  /** The URL of the Git repository. */
  repoURL: string;
  /** The folder in the repository. */
  path: string;
  /** A branch, tag or commit. */
  targetRevision: string;
  /**
   * Reads the folder as plain manifests, with these options.
   * @default Argo CD chooses the tool by the files in the folder
   * @since 3.3.0
   */
  directory?: DirectorySource;
  /**
   * Renders the folder with Helm, with these options.
   * @default Argo CD chooses the tool by the files in the folder
   * @since 3.3.0
   */
  helm?: HelmSource;
  /**
   * Renders the folder with Kustomize, with these options.
   * @default Argo CD chooses the tool by the files in the folder
   * @since 3.3.0
   */
  kustomize?: KustomizeSource;
  /**
   * Renders the folder with a plugin, with these options.
   * @default Argo CD chooses the tool by the files in the folder
   * @since 3.3.0
   */
  plugin?: PluginSource;
}

/** Makes Argo CD render a source, commit the result to Git, and sync that commit. */
export interface SourceHydrator {
  /** What to render. */
  drySource: DrySource;
  /** Where the rendered manifests are synced from. */
  syncSource: {
    /**
     * The repository of the rendered manifests.
     * @default the repository of `drySource`
     * @since 3.5.0
     */
    repoURL?: string;
    /** The branch that is synced. */
    targetBranch: string;
    /** The folder that the rendered manifests are written to. */
    path: string;
  };
  /**
   * Commits to another branch, from which you move the result to the synced branch yourself.
   * @default it commits directly to the synced branch
   */
  hydrateTo?: {
    /** The branch to commit to. */
    targetBranch: string;
  };
}

/** Where an Application is deployed. Name the cluster by either `server` or `name`. */
export interface Destination {
  /**
   * The URL of the cluster's API server.
   * @default the cluster that `name` gives; a construct supplies one if both are absent
   */
  server?: string;
  /**
   * The name of the cluster in Argo CD.
   * @default the cluster that `server` gives
   */
  name?: string;
  /**
   * The namespace for the resources that name none.
   * @default each resource must name its own
   */
  namespace?: string;
}

/** When and how Argo CD syncs an Application. */
export interface SyncPolicy {
  /**
   * Syncs whenever Git changes.
   * @default a person starts each sync; a construct adds `{ prune: true }` unless `autoSync` is false
   */
  automated?: {
    /**
     * With `false`, turns automated sync off and keeps its other settings.
     * @default true
     * @since 3.1.0
     */
    enabled?: boolean;
    /**
     * Deletes the resources that are no longer in Git.
     * @default false
     */
    prune?: boolean;
    /**
     * Undoes changes that are made directly in the cluster.
     * @default false
     */
    selfHeal?: boolean;
    /**
     * Lets a sync delete every resource of the Application.
     * @default false
     */
    allowEmpty?: boolean;
  };
  /**
   * Options such as `CreateNamespace=true` or `ServerSideApply=true`.
   * @default no options, except the one that `createNamespace` adds in a construct
   */
  syncOptions?: string[];
  /**
   * How a failed sync is tried again.
   * @default an automated sync is tried five more times; an `AppOfApps` gets endless retries on Argo CD 3.2 and later
   */
  retry?: {
    /**
     * How many more times to try. A negative number means no limit.
     * @default 0
     */
    limit?: Integer;
    /**
     * Uses the newest commit for each retry.
     * @default false, so it retries the commit that failed
     * @since 3.2.0
     */
    refresh?: boolean;
    /**
     * The delays between the attempts.
     * @default they start at 5 seconds, and double up to 3 minutes
     */
    backoff?: {
      /**
       * The first delay, such as `10s`.
       * @default `5s`
       */
      duration?: string;
      /**
       * What each delay is multiplied by to give the next one.
       * @default 2
       */
      factor?: Integer;
      /**
       * The longest delay.
       * @default `3m`
       */
      maxDuration?: string;
    };
  };
  /**
   * Labels and annotations for the namespace that `CreateNamespace=true` creates.
   * @default Argo CD does not manage them
   */
  managedNamespaceMetadata?: LabelsAndAnnotations;
}

/** Fields that may differ from Git without making an Application out of sync. */
export interface IgnoredDifference {
  /**
   * The API group of the resources.
   * @default the core group
   */
  group?: string;
  /** The kind of the resources. */
  kind: string;
  /**
   * The name of the resource.
   * @default any name
   */
  name?: string;
  /**
   * The namespace of the resources.
   * @default any namespace
   */
  namespace?: string;
  /**
   * The fields as JSON pointers, such as `/spec/replicas`.
   * @default no fields are named in this way
   */
  jsonPointers?: string[];
  /**
   * The fields as jq expressions.
   * @default no fields are named in this way
   */
  jqPathExpressions?: string[];
  /**
   * Ignores every field that one of these clients has set.
   * @default no fields are named in this way
   */
  managedFieldsManagers?: string[];
}

/** What an Application deploys, and where. */
export interface ApplicationSpec {
  /** The AppProject that the Application belongs to. */
  project: string;
  /**
   * Where the manifests come from.
   * @default they come from `sources` or `sourceHydrator`
   */
  source?: ApplicationSource;
  /**
   * Several sources, whose manifests are deployed together.
   * @default they come from `source` or `sourceHydrator`
   */
  sources?: ApplicationSource[];
  /**
   * Makes Argo CD commit the rendered manifests to Git, and sync those.
   * @default the manifests come from `source` or `sources`
   */
  sourceHydrator?: SourceHydrator;
  /** The cluster and namespace to deploy to. */
  destination: Destination;
  /**
   * When and how Argo CD syncs the Application.
   * @default a person starts each sync
   */
  syncPolicy?: SyncPolicy;
  /**
   * Fields that may differ from Git without making the Application out of sync.
   * @default only those that argocd-cm lists
   */
  ignoreDifferences?: IgnoredDifference[];
  /**
   * Notes and links that Argo CD's UI shows.
   * @default no notes
   */
  info?: NameValue[];
  /**
   * How many past syncs Argo CD remembers for rollbacks.
   * @default 10
   */
  revisionHistoryLimit?: Integer;
}

/** An Argo CD Application. */
export interface ApplicationManifest extends KubernetesObject {
  /** What it deploys, and where. */
  spec: ApplicationSpec;
  /**
   * A request to sync now. It does not belong in Git.
   * @default no sync is requested
   */
  operation?: Record<string, unknown>;
}
