import type { Integer, IntOrString, KubernetesObject, LabelSelector, Labels } from '../../kube/types';

/** Selects clusters. A cluster must meet all of the criteria that are given. With no criteria, no cluster matches. */
export interface Target {
  /**
   * A name for this entry, which Fleet shows in its status.
   * @default it has no name of its own
   */
  name?: string;
  /**
   * Selects one cluster by its name, or by its display name in Rancher.
   * @default the name is not tested
   */
  clusterName?: string;
  /**
   * Selects clusters by their labels. `{}` selects all of them.
   * @default the labels are not tested
   */
  clusterSelector?: LabelSelector;
  /**
   * Selects the clusters of the ClusterGroup with this name.
   * @default the group is not tested
   */
  clusterGroup?: string;
  /**
   * Selects the clusters of the ClusterGroups that have these labels.
   * @default the groups' labels are not tested
   */
  clusterGroupSelector?: LabelSelector;
}

/** Clusters that Fleet updates together. A cluster is in every partition that selects it. */
export interface Partition extends Target {
  /**
   * How many of its clusters may be updating or not ready. The next partition waits only while more than this many are
   * unfinished. With 0, this partition starts no update itself.
   * @default the `maxUnavailable` of the `rolloutStrategy`, or else 100%, so this partition never holds back the next
   */
  maxUnavailable?: IntOrString;
}

/** Fleet's own settings for the order and the pace of an update. */
export interface FleetRolloutStrategy {
  /**
   * How many of all the bundle's clusters may be updating or not ready. It is also the default for each partition.
   * @default 100%, so nothing limits an update
   */
  maxUnavailable?: IntOrString;
  /**
   * How many partitions may be above their limit before Fleet stops going on to later ones.
   * @default 0
   */
  maxUnavailablePartitions?: IntOrString;
  /**
   * The size of the partitions that Fleet makes if there are no `partitions`.
   * @default 25%
   */
  autoPartitionSize?: IntOrString;
  /**
   * With fewer clusters than this, Fleet makes only one partition.
   * @default 200
   * @since 0.15.0
   */
  autoPartitionThreshold?: Integer;
  /**
   * How many BundleDeployments Fleet creates in one pass. It does not slow a first install, because each pass starts
   * the next.
   * @default 50
   * @since 0.16.0
   */
  maxNew?: Integer;
  /**
   * The partitions, in the order in which they are updated. A cluster that is in none of them is never deployed to.
   * @default Fleet makes partitions by cluster name, as `autoPartitionSize` says
   */
  partitions?: Partition[];
}

/** One value in a ConfigMap or a Secret on the target cluster. */
export interface KeyReference {
  /** The name of the ConfigMap or Secret. */
  name: string;
  /**
   * Its namespace.
   * @default the namespace of the release
   */
  namespace?: string;
  /**
   * The key of the value.
   * @default `values.yaml`
   */
  key?: string;
}

/** The chart of a bundle, and how Helm installs it. Every bundle is installed as a Helm release. */
export interface HelmOptions {
  /**
   * The URL of a Helm repository, or an `oci://` URL.
   * @default `chart` is a path or a URL
   */
  repo?: string;
  /**
   * The name of a chart in `repo`, a folder in the bundle, or a URL to download.
   * @default the bundle's own folder
   */
  chart?: string;
  /**
   * The version of a remote chart, or a range of versions.
   * @default the newest version
   */
  version?: string;
  /**
   * The name of the release, of at most 53 characters. Changing it installs a new release.
   * @default it is made from the name of the bundle
   */
  releaseName?: string;
  /**
   * Values for the chart. `${ }` in them is a template over the cluster.
   * @default the chart's own values
   */
  values?: Record<string, unknown>;
  /**
   * Files of values, relative to the bundle's folder. They override `values`.
   * @default no files
   */
  valuesFiles?: string[];
  /**
   * Values that are read on each cluster. They override all the others.
   * @default no such values
   */
  valuesFrom?: {
    /**
     * Reads them from a ConfigMap.
     * @default it uses `secretKeyRef`
     */
    configMapKeyRef?: KeyReference;
    /**
     * Reads them from a Secret.
     * @default it uses `configMapKeyRef`
     */
    secretKeyRef?: KeyReference;
  }[];
  /**
   * Templates by top-level key. Each result is read as YAML, and replaces that key in the values.
   * @default no such values
   */
  templateValues?: Labels;
  /**
   * How long Helm waits for the resources to become ready.
   * @default it does not wait
   */
  timeoutSeconds?: Integer;
  /**
   * How many revisions of the release Helm keeps.
   * @default the agent's own limit
   */
  maxHistory?: Integer;
  /**
   * Makes Helm roll back an upgrade that fails.
   * @default false
   */
  atomic?: boolean;
  /**
   * Makes Helm replace resources instead of patching them.
   * @default false
   */
  force?: boolean;
  /**
   * Lets an install take over resources that already exist.
   * @default false, so the install fails
   */
  takeOwnership?: boolean;
  /**
   * With `timeoutSeconds`, also waits for Jobs to finish.
   * @default false
   */
  waitForJobs?: boolean;
  /**
   * Leaves `${ }` in the values as text, and ignores `templateValues`.
   * @default false
   */
  disablePreProcess?: boolean;
  /**
   * Keeps the chart's templates from looking up host names.
   * @default false
   */
  disableDNS?: boolean;
  /**
   * Keeps Fleet from downloading the chart's missing dependencies.
   * @default false
   */
  disableDependencyUpdate?: boolean;
  /**
   * Does not check the values against the chart's schema.
   * @default false
   */
  skipSchemaValidation?: boolean;
}

/** Whether Fleet undoes changes that are made directly in a cluster. */
export interface CorrectDrift {
  /**
   * Undoes such changes with a Helm rollback.
   * @default false, so Fleet only reports the bundle as Modified
   */
  enabled?: boolean;
  /**
   * Makes that rollback replace resources instead of patching them.
   * @default false
   */
  force?: boolean;
  /**
   * Keeps failed rollbacks in the history of the release.
   * @default false
   */
  keepFailHistory?: boolean;
}

/** Differences in a resource that do not make its bundle Modified. */
export interface ComparePatch {
  /**
   * The API version of the resource.
   * @default empty, which matches no resource
   */
  apiVersion?: string;
  /**
   * The kind of the resource.
   * @default empty, which matches no resource
   */
  kind?: string;
  /**
   * The name of the resource.
   * @default any name
   */
  name?: string;
  /**
   * The namespace of the resource.
   * @default no namespace is named
   */
  namespace?: string;
  /**
   * The fields to ignore, such as `/spec/replicas`.
   * @default no fields are named in this way
   */
  jsonPointers?: string[];
  /**
   * A JSON patch that is applied before the comparison.
   * @default no patch
   */
  operations?: {
    /**
     * The operation, which is usually `remove`. `ignore` skips the whole resource.
     * @default the operation is not valid
     */
    op?: string;
    /**
     * The field, as a JSON pointer.
     * @default the whole resource
     */
    path?: string;
    /**
     * The value for an operation that needs one.
     * @default no value
     */
    value?: string;
  }[];
}

/** How a bundle is deployed on a cluster. In a customization, a field that is not set keeps the bundle's value. */
export interface DeploymentOptions {
  /**
   * The namespace of the release, and of the resources that name none.
   * @default `default`
   */
  defaultNamespace?: string;
  /**
   * Puts every resource in this namespace. A cluster-scoped resource then makes the deployment fail.
   * @default each resource keeps its namespace
   */
  namespace?: string;
  /**
   * Creates the namespace of the release if it does not exist.
   * @default true
   * @since 0.16.1
   */
  createNamespace?: boolean;
  /**
   * Deletes the namespace of the release when the bundle is removed.
   * @default false
   */
  deleteNamespace?: boolean;
  /**
   * Labels for the namespace of the release.
   * @default no labels are added
   */
  namespaceLabels?: Labels;
  /**
   * Annotations for the namespace of the release.
   * @default no annotations are added
   */
  namespaceAnnotations?: Labels;
  /**
   * The chart, its values, and how Helm installs it.
   * @default the bundle's folder is the chart if it has a Chart.yaml
   */
  helm?: HelmOptions;
  /**
   * Where the kustomization is.
   * @default Fleet uses a kustomization.yaml in the bundle's folder, if there is one
   */
  kustomize?: {
    /**
     * The folder of the kustomization.yaml, relative to the bundle's folder.
     * @default the bundle's folder
     */
    dir?: string;
  };
  /**
   * Options for a bundle of plain manifests.
   * @default the manifests are deployed unchanged
   */
  yaml?: {
    /**
     * The folders in `overlays/` whose files replace or patch the manifests, in order.
     * @default no overlays
     */
    overlays?: string[];
  };
  /**
   * The ServiceAccount on the target cluster that deploys the bundle.
   * @default the permissions of Fleet's agent
   */
  serviceAccount?: string;
  /**
   * Change this number to deploy the bundle again.
   * @default 0
   */
  forceSyncGeneration?: Integer;
  /**
   * Differences from Git that do not make the bundle Modified.
   * @default every difference counts
   */
  diff?: {
    /**
     * The differences to ignore, for each resource.
     * @default every difference counts
     */
    comparePatches?: ComparePatch[];
  };
  /**
   * Status conditions that do not make the bundle NotReady.
   * @default every condition counts
   */
  ignore?: {
    /**
     * The conditions to ignore, such as `{ type: 'Active', status: 'False' }`.
     * @default every condition counts
     */
    conditions?: Labels[];
  };
  /**
   * Whether Fleet undoes changes that are made directly in a cluster.
   * @default the GitRepo's setting, or else it does not
   */
  correctDrift?: CorrectDrift;
  /**
   * Leaves the resources running when the bundle is removed. One that a new version drops is still deleted.
   * @default false
   */
  keepResources?: boolean;
  /**
   * Lets Fleet delete the CRDs among the bundle's manifests.
   * @default false
   */
  deleteCRDResources?: boolean;
  /**
   * Secrets and ConfigMaps that Fleet copies from the workspace to each cluster.
   * @default nothing is copied
   * @since 0.14.0
   */
  downstreamResources?: {
    /**
     * `Secret` or `ConfigMap`.
     * @default the entry is not valid
     */
    kind?: string;
    /**
     * The name of the object.
     * @default the entry is not valid
     */
    name?: string;
  }[];
}

/** Options that replace the bundle's own on some of its clusters. It adds no clusters to the bundle. */
export interface TargetCustomization extends Target, DeploymentOptions {
  /**
   * Keeps the bundle off these clusters.
   * @default false
   * @since 0.8.0
   */
  doNotDeploy?: boolean;
}

/** The bundles that must be ready on a cluster first. Give `name`, `selector` or both. */
export interface BundleReference {
  /**
   * The exact name of a bundle in the same workspace.
   * @default it uses only `selector`
   */
  name?: string;
  /**
   * Selects bundles by their labels. All that match must be ready.
   * @default it uses only `name`
   */
  selector?: LabelSelector;
  /**
   * The states that count as ready.
   * @default `['Ready']`, so drift in the dependency blocks this bundle
   * @since 0.15.0
   */
  acceptedStates?: string[];
}

/** Watches a registry for new tags of an image, and commits them to Git. */
export interface ImageScan {
  /**
   * The name of the ImageScan object.
   * @default Fleet makes one
   */
  name?: string;
  /**
   * The name by which comments in the manifests refer to this scan.
   * @default no manifest can refer to it
   */
  tagName?: string;
  /**
   * The GitRepo whose files are updated.
   * @default the GitRepo of the bundle
   */
  gitrepoName?: string;
  /**
   * The image, without a tag.
   * @default nothing can be scanned
   */
  image?: string;
  /**
   * The time between two scans.
   * @default Fleet's own interval
   */
  interval?: string;
  /**
   * The Secret with the credentials for the registry.
   * @default it does not sign in
   */
  secretRef?: {
    /**
     * The name of the Secret.
     * @default it does not sign in
     */
    name?: string;
  };
  /**
   * Stops the scans.
   * @default false
   */
  suspend?: boolean;
  /**
   * How the newest tag is chosen.
   * @default the highest semantic version
   */
  policy?: {
    /**
     * Chooses the highest version in a range.
     * @default it uses `alphabetical`, if that is given
     */
    semver?: {
      /** The range, such as `^1.2.0`. */
      range: string;
    };
    /**
     * Chooses a tag by alphabetical order.
     * @default it uses `semver`
     */
    alphabetical?: {
      /**
       * `asc` or `desc`.
       * @default Fleet's own order
       */
      order?: string;
    };
  };
}

export interface BundleOptions extends DeploymentOptions {
  /**
   * The name of the bundle, which is also the default name of its Helm release.
   * @default it is made from the name of the GitRepo and the path of the folder
   */
  name?: string;
  /**
   * The labels of the bundle, which the selector of a dependency is matched against.
   * @default only those of the GitRepo, and Fleet's own
   */
  labels?: Labels;
  /**
   * Keeps Fleet from starting an update on any cluster.
   * @default false
   */
  paused?: boolean;
  /**
   * Fleet's own settings for the order and the pace of an update. Beside a construct's `strategy`, only `maxNew` may be
   * set.
   * @default every cluster is updated at once
   */
  rolloutStrategy?: FleetRolloutStrategy;
  /**
   * The same as `targetCustomizations`, and tried before those. It adds no clusters to the bundle.
   * @default only `targetCustomizations` are tried
   */
  targets?: TargetCustomization[];
  /**
   * Options that replace the bundle's own on some of its clusters.
   * @default every cluster gets the same options
   */
  targetCustomizations?: TargetCustomization[];
  /**
   * `FirstMatch` applies only the first customization that matches a cluster. `AllMatches` applies all of them, in
   * order.
   * @default `FirstMatch`
   * @since 0.16.0
   */
  targetCustomizationMode?: string;
  /**
   * The clusters to deploy to, instead of the targets of the GitRepo.
   * @default the targets of the GitRepo, narrowed by a construct's `clusters`
   * @since 0.8.0
   */
  overrideTargets?: Target[];
  /**
   * Images to watch for new tags.
   * @default no image is watched
   */
  imageScans?: ImageScan[];
}

/** A fleet.yaml, which makes its folder a bundle. */
export interface FleetYaml extends BundleOptions {
  /**
   * The bundles that must be ready on a cluster before this one is deployed there.
   * @default it waits for nothing
   */
  dependsOn?: BundleReference[];
}

export interface GitRepoOptions {
  /**
   * The branch that Fleet follows.
   * @default `master`, unless `revision` is set
   */
  branch?: string;
  /**
   * The commit or tag to deploy.
   * @default the newest commit of `branch`
   */
  revision?: string;
  /**
   * The folders, or globs, in which Fleet looks for bundles.
   * @default the root of the repository
   */
  paths?: string[];
  /**
   * Lists the bundles one by one, instead of `paths`.
   * @default Fleet looks for bundles in `paths`
   * @since 0.13.0
   */
  bundles?: {
    /**
     * The folder of the bundle.
     * @default the root of the repository
     */
    base?: string;
    /**
     * The file to use as its fleet.yaml, relative to `base`.
     * @default `fleet.yaml`
     */
    options?: string;
  }[];
  /**
   * The clusters to deploy to. A cluster must match one entry.
   * @default the clusters of the ClusterGroup `default`
   */
  targets?: Target[];
  /**
   * Puts every resource of every bundle in this namespace. A cluster-scoped resource then makes the deployment fail.
   * @default each bundle chooses its namespaces
   */
  targetNamespace?: string;
  /**
   * Keeps Fleet from starting an update of any of its bundles.
   * @default false
   */
  paused?: boolean;
  /**
   * The ServiceAccount on the target clusters that deploys the bundles.
   * @default the permissions of Fleet's agent
   */
  serviceAccount?: string;
  /**
   * The Secret with the credentials for Git.
   * @default it does not sign in, unless the workspace has default credentials
   */
  clientSecretName?: string;
  /**
   * The Secret with the credentials for Helm repositories.
   * @default it does not sign in
   */
  helmSecretName?: string;
  /**
   * A Secret with separate Helm credentials for each bundle's path.
   * @default it uses `helmSecretName`
   */
  helmSecretNameForPaths?: string;
  /**
   * A regular expression for the Helm repositories that may be sent those credentials.
   * @default it depends on the version of Fleet, so set it whenever there are credentials
   */
  helmRepoURLRegex?: string;
  /**
   * The Secret for an OCI registry in which Fleet stores the content of the bundles.
   * @default the content is stored in the cluster, unless the workspace has a default registry
   */
  ociRegistrySecret?: string;
  /**
   * The Secret with which Fleet verifies webhook calls for this repository.
   * @default Fleet's shared webhook Secret
   */
  webhookSecret?: string;
  /**
   * The certificates, in PEM and then base64, with which the Git server is verified.
   * @default the certificates that Fleet already trusts
   */
  caBundle?: string;
  /**
   * Does not verify the Git server's TLS certificate.
   * @default false
   */
  insecureSkipTLSVerify?: boolean;
  /**
   * How often Fleet looks for new commits.
   * @default `15s`
   */
  pollingInterval?: string;
  /**
   * Makes Fleet look for new commits only when a webhook tells it to.
   * @default false
   */
  disablePolling?: boolean;
  /**
   * Change this number to read the repository and deploy its bundles again.
   * @default 0
   */
  forceSyncGeneration?: Integer;
  /**
   * Whether Fleet undoes changes that are made directly in a cluster.
   * @default it does not, unless a bundle says so
   */
  correctDrift?: CorrectDrift;
  /**
   * Leaves the resources running when the GitRepo is deleted.
   * @default false
   */
  keepResources?: boolean;
  /**
   * Deletes the namespaces of the releases when the GitRepo is deleted.
   * @default false
   */
  deleteNamespace?: boolean;
  /**
   * How often the results of image scans are written to Git.
   * @default Fleet's own interval
   */
  imageScanInterval?: string;
  /**
   * The commits that image scans make.
   * @default Fleet's own author and message
   */
  imageScanCommit?: {
    /**
     * The name of the author.
     * @default empty
     */
    authorName?: string;
    /**
     * The email address of the author.
     * @default empty
     */
    authorEmail?: string;
    /**
     * A template for the commit message.
     * @default Fleet's own message
     */
    messageTemplate?: string;
  };
}

/** Which repository Fleet deploys, and to which clusters. */
export interface GitRepoSpec extends GitRepoOptions {
  /** The URL of the Git repository. */
  repo: string;
}

/** A Fleet GitRepo. */
export interface GitRepoManifest extends KubernetesObject {
  /**
   * Which repository it deploys, and to which clusters.
   * @default it deploys nothing
   */
  spec?: GitRepoSpec;
}

/** A Fleet ClusterGroup. */
export interface ClusterGroupManifest extends KubernetesObject {
  /**
   * Which clusters are in the group.
   * @default the group is empty
   */
  spec?: {
    /**
     * Selects the clusters of the group by their labels.
     * @default the group is empty
     */
    selector?: LabelSelector;
  };
}
