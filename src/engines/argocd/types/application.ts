import type { Integer, IntOrString, KubernetesObject, Labels, LabelsAndAnnotations } from '../../../kube/types';

export interface NameValue {
  name: string;
  value: string;
}
export interface JsonnetVariable extends NameValue {
  code?: boolean;
}

export interface DirectorySource {
  recurse?: boolean;
  include?: string;
  exclude?: string;
  /** @since 3.6.0 */
  disableExtensionFilter?: boolean;
  jsonnet?: { extVars?: JsonnetVariable[]; tlas?: JsonnetVariable[]; libs?: string[] };
}

export interface HelmSource {
  releaseName?: string;
  namespace?: string;
  valueFiles?: string[];
  ignoreMissingValueFiles?: boolean;
  values?: string;
  valuesObject?: Record<string, unknown>;
  parameters?: { name?: string; value?: string; forceString?: boolean }[];
  fileParameters?: { name?: string; path?: string }[];
  passCredentials?: boolean;
  skipCrds?: boolean;
  skipSchemaValidation?: boolean;
  skipTests?: boolean;
  version?: string;
  kubeVersion?: string;
  apiVersions?: string[];
}

export interface KustomizePatch {
  patch?: string;
  path?: string;
  options?: Record<string, boolean>;
  target?: {
    group?: string;
    version?: string;
    kind?: string;
    name?: string;
    namespace?: string;
    labelSelector?: string;
    annotationSelector?: string;
  };
}

export interface KustomizeSource {
  namePrefix?: string;
  nameSuffix?: string;
  namespace?: string;
  images?: string[];
  replicas?: { name: string; count: IntOrString }[];
  patches?: KustomizePatch[];
  components?: string[];
  ignoreMissingComponents?: boolean;
  commonLabels?: Labels;
  forceCommonLabels?: boolean;
  labelIncludeTemplates?: boolean;
  labelWithoutSelector?: boolean;
  commonAnnotations?: Labels;
  commonAnnotationsEnvsubst?: boolean;
  forceCommonAnnotations?: boolean;
  version?: string;
  kubeVersion?: string;
  apiVersions?: string[];
}

export interface PluginSource {
  name?: string;
  env?: NameValue[];
  parameters?: { name?: string; string?: string; array?: string[]; map?: Labels }[];
}

export interface SourceTools {
  directory?: DirectorySource;
  helm?: HelmSource;
  kustomize?: KustomizeSource;
  plugin?: PluginSource;
}

export interface ApplicationSource extends SourceTools {
  repoURL: string;
  path?: string;
  chart?: string;
  /** A branch, tag or commit, or the version of a chart. */
  targetRevision?: string;
  /** @since 3.5.0 */
  tagPrefix?: string;
  name?: string;
  ref?: string;
}

export interface DrySource {
  repoURL: string;
  path: string;
  targetRevision: string;
  /** @since 3.3.0 */
  directory?: DirectorySource;
  /** @since 3.3.0 */
  helm?: HelmSource;
  /** @since 3.3.0 */
  kustomize?: KustomizeSource;
  /** @since 3.3.0 */
  plugin?: PluginSource;
}

export interface SourceHydrator {
  drySource: DrySource;
  syncSource: {
    /** @since 3.5.0 */
    repoURL?: string;
    targetBranch: string;
    path: string;
  };
  hydrateTo?: { targetBranch: string };
}

export interface Destination {
  server?: string;
  name?: string;
  namespace?: string;
}

export interface SyncPolicy {
  automated?: {
    /** @since 3.1.0 */
    enabled?: boolean;
    prune?: boolean;
    selfHeal?: boolean;
    allowEmpty?: boolean;
  };
  syncOptions?: string[];
  retry?: {
    limit?: Integer;
    /** @since 3.2.0 */
    refresh?: boolean;
    backoff?: { duration?: string; factor?: Integer; maxDuration?: string };
  };
  managedNamespaceMetadata?: LabelsAndAnnotations;
}

export interface IgnoredDifference {
  group?: string;
  kind: string;
  name?: string;
  namespace?: string;
  jsonPointers?: string[];
  jqPathExpressions?: string[];
  managedFieldsManagers?: string[];
}

export interface ApplicationSpec {
  project: string;
  source?: ApplicationSource;
  sources?: ApplicationSource[];
  sourceHydrator?: SourceHydrator;
  destination: Destination;
  syncPolicy?: SyncPolicy;
  ignoreDifferences?: IgnoredDifference[];
  info?: NameValue[];
  revisionHistoryLimit?: Integer;
}

export interface ApplicationManifest extends KubernetesObject {
  spec: ApplicationSpec;
  operation?: Record<string, unknown>;
}
