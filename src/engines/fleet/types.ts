import type { Integer, IntOrString, KubernetesObject, LabelSelector, Labels } from '../../kube/types';

/** Picks clusters. The criteria are ANDed; with none, no cluster matches. */
export interface Target {
  name?: string;
  clusterName?: string;
  clusterSelector?: LabelSelector;
  clusterGroup?: string;
  clusterGroupSelector?: LabelSelector;
}

export interface Partition extends Target {
  /** Default: the bundle's, else 100%, so that this partition never holds back the next. */
  maxUnavailable?: IntOrString;
}

export interface FleetRolloutStrategy {
  /** Of all the bundle's clusters. Default: 100%. */
  maxUnavailable?: IntOrString;
  /** Default: 0. */
  maxUnavailablePartitions?: IntOrString;
  /** Default: 25%. */
  autoPartitionSize?: IntOrString;
  /**
   * With fewer clusters than this there is one partition. Default: 200.
   * @since 0.15.0
   */
  autoPartitionThreshold?: Integer;
  /**
   * BundleDeployments created in one pass of the controller. Default: 50.
   * @since 0.16.0
   */
  maxNew?: Integer;
  partitions?: Partition[];
}

export interface KeyReference {
  name: string;
  namespace?: string;
  key?: string;
}

export interface HelmOptions {
  repo?: string;
  chart?: string;
  version?: string;
  releaseName?: string;
  values?: Record<string, unknown>;
  valuesFiles?: string[];
  valuesFrom?: { configMapKeyRef?: KeyReference; secretKeyRef?: KeyReference }[];
  templateValues?: Labels;
  timeoutSeconds?: Integer;
  maxHistory?: Integer;
  atomic?: boolean;
  force?: boolean;
  takeOwnership?: boolean;
  waitForJobs?: boolean;
  disablePreProcess?: boolean;
  disableDNS?: boolean;
  disableDependencyUpdate?: boolean;
  skipSchemaValidation?: boolean;
}

export interface CorrectDrift {
  enabled?: boolean;
  force?: boolean;
  keepFailHistory?: boolean;
}

export interface ComparePatch {
  apiVersion?: string;
  kind?: string;
  name?: string;
  namespace?: string;
  jsonPointers?: string[];
  operations?: { op?: string; path?: string; value?: string }[];
}

/** How a bundle is deployed on a cluster. */
export interface DeploymentOptions {
  defaultNamespace?: string;
  namespace?: string;
  /** @since 0.16.1 */
  createNamespace?: boolean;
  deleteNamespace?: boolean;
  namespaceLabels?: Labels;
  namespaceAnnotations?: Labels;
  helm?: HelmOptions;
  kustomize?: { dir?: string };
  yaml?: { overlays?: string[] };
  serviceAccount?: string;
  forceSyncGeneration?: Integer;
  diff?: { comparePatches?: ComparePatch[] };
  ignore?: { conditions?: Labels[] };
  correctDrift?: CorrectDrift;
  keepResources?: boolean;
  deleteCRDResources?: boolean;
  /** @since 0.14.0 */
  downstreamResources?: { kind?: string; name?: string }[];
}

export interface TargetCustomization extends Target, DeploymentOptions {
  /** @since 0.8.0 */
  doNotDeploy?: boolean;
}

export interface BundleReference {
  name?: string;
  selector?: LabelSelector;
  /** @since 0.15.0 */
  acceptedStates?: string[];
}

export interface ImageScan {
  name?: string;
  tagName?: string;
  gitrepoName?: string;
  image?: string;
  interval?: string;
  secretRef?: { name?: string };
  suspend?: boolean;
  policy?: { semver?: { range: string }; alphabetical?: { order?: string } };
}

export interface BundleOptions extends DeploymentOptions {
  /** The bundle's name, and by default its Helm release's. */
  name?: string;
  labels?: Labels;
  paused?: boolean;
  rolloutStrategy?: FleetRolloutStrategy;
  targets?: TargetCustomization[];
  targetCustomizations?: TargetCustomization[];
  /**
   * `FirstMatch` or `AllMatches`.
   * @since 0.16.0
   */
  targetCustomizationMode?: string;
  /** @since 0.8.0 */
  overrideTargets?: Target[];
  imageScans?: ImageScan[];
}

export interface FleetYaml extends BundleOptions {
  dependsOn?: BundleReference[];
}

export interface GitRepoOptions {
  branch?: string;
  revision?: string;
  paths?: string[];
  /** @since 0.13.0 */
  bundles?: { base?: string; options?: string }[];
  targets?: Target[];
  targetNamespace?: string;
  paused?: boolean;
  serviceAccount?: string;
  clientSecretName?: string;
  helmSecretName?: string;
  helmSecretNameForPaths?: string;
  helmRepoURLRegex?: string;
  ociRegistrySecret?: string;
  webhookSecret?: string;
  caBundle?: string;
  insecureSkipTLSVerify?: boolean;
  pollingInterval?: string;
  disablePolling?: boolean;
  forceSyncGeneration?: Integer;
  correctDrift?: CorrectDrift;
  keepResources?: boolean;
  deleteNamespace?: boolean;
  imageScanInterval?: string;
  imageScanCommit?: { authorName?: string; authorEmail?: string; messageTemplate?: string };
}

export interface GitRepoSpec extends GitRepoOptions {
  repo: string;
}
export interface GitRepoManifest extends KubernetesObject {
  spec?: GitRepoSpec;
}
export interface ClusterGroupManifest extends KubernetesObject {
  spec?: { selector?: LabelSelector };
}
