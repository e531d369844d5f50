// The whole public API. A name that is exported here must keep working in every later release.

import { useCodeCache } from '../src/startup/loader';

useCodeCache(module, 'library');
// This is loaded for its effect. An `import` would be sorted above the call, and so would not use the cache.
require('./internal/uncaught-errors');

export { WavesError } from '../src/base/errors';
export type { Finding, Position, Severity } from '../src/base/finding';
export type {
  ApplicationSource,
  Destination,
  HelmSource,
  IgnoredDifference,
  KustomizeSource,
  NameValue,
  SourceHydrator,
  SyncPolicy,
} from '../src/engines/argocd/types/application';
export type { ApplicationSetStrategy, Generator, TemplateMetadata } from '../src/engines/argocd/types/application-set';
export type {
  ProjectClusterKind,
  ProjectDestination,
  ProjectKind,
  ProjectRole,
} from '../src/engines/argocd/types/project';
export type {
  ComparePatch,
  CorrectDrift,
  FleetRolloutStrategy,
  HelmOptions,
  ImageScan,
  Partition,
  Target as FleetTarget,
  TargetCustomization,
} from '../src/engines/fleet/types';
export type { TemplateArgument as AnalysisTemplateArgument } from '../src/engines/rollouts/types/analysis';
export type {
  AnalysisReference,
  BackgroundAnalysis,
  ExperimentStep,
  PodTemplate,
  RolloutAnalysis,
  WorkloadReference,
} from '../src/engines/rollouts/types/rollout';
export type { TrafficRouting } from '../src/engines/rollouts/types/routing';
export type { LabelSelector, Labels, LabelsAndAnnotations, LabelTest, Selector } from '../src/kube/types';
export type { ReleaseResult, StatusResult } from '../src/output/json-v1-release-types';
export type {
  DiffChange,
  DiffResource,
  DiffResult,
  ExpandResult,
  LintResult,
  PlanResult,
  PlanStep,
  RenderResult,
  RolloutPlan,
  RolloutSimulation,
  SimulateResult,
  WhyResult,
} from '../src/output/json-v1-types';
export {
  type DiffOptions,
  diff,
  expand,
  type LintOptions,
  lint,
  type PlanOptions,
  plan,
  type RenderOptions,
  type RepositoryOptions,
  render,
  type SimulateOptions,
  simulate,
  type WhyOptions,
  why,
} from './analyse';
export { AppOfApps, type AppOfAppsProps } from './argocd/app-of-apps';
export { AppProject, type AppProjectProps, type SyncWindow } from './argocd/app-project';
export { Application, type ApplicationProps } from './argocd/application';
export { ApplicationSet, type ApplicationSetProps } from './argocd/application-set';
export {
  ApplicationStack,
  type ApplicationStackProps,
  type StackComponentProps,
} from './argocd/application-stack';
export type { ApplicationDependency, IApplication, StackComponent } from './argocd/dependency';
export type { ExternalApplicationOptions } from './argocd/external';
export type { DependencySelector } from './dependency';
export type { BundleDependency, BundleDependencyOptions, BundleState, IFleetBundle } from './fleet/dependency';
export { FleetBlueGreen, type FleetBlueGreenProps } from './fleet/fleet-blue-green';
export { FleetBundle, type FleetBundleProps } from './fleet/fleet-bundle';
export { type FleetGroup, FleetRepo, type FleetRepoProps } from './fleet/fleet-repo';
export type { HelmOpOptions } from './fleet/helm-op';
export type { MaintenanceWindow } from './fleet/maintenance-window';
export { GitOpsApp, type GitOpsAppProps } from './gitops-app';
export { type Cluster, type ClusterGroup, Inventory, type InventoryProps } from './inventory';
export {
  type HoldOptions,
  hold,
  type PromoteOptions,
  promote,
  type ReleaseOptions,
  type ResumeOptions,
  type RollbackOptions,
  resume,
  rollback,
  type StatusOptions,
  status,
} from './promotion';
export { type ReadManifestOptions, readManifest } from './read-manifest';
export { Releases, type ReleasesProps } from './releases';
export { type RolloutStep, RolloutStrategy, type RolloutStrategyProps } from './rollout-strategy';
export {
  type AnalysisMetric,
  AnalysisTemplate,
  type AnalysisTemplateProps,
  ClusterAnalysisTemplate,
  type ClusterAnalysisTemplateProps,
} from './rollouts/analysis-template';
export { BlueGreenStrategy, type BlueGreenStrategyProps } from './rollouts/blue-green-strategy';
export { type CanaryStep, CanaryStrategy, type CanaryStrategyProps } from './rollouts/canary-strategy';
export { Rollout, type RolloutProps, type RolloutServices } from './rollouts/rollout';
export type { IRolloutService, RolloutServiceOptions } from './rollouts/rollout-service';
export type { RolloutTrafficRouting } from './rollouts/traffic-routing';
export type { ServicePort } from './service-port';
export { type SynthManifest, type SynthResult, synthInMemory } from './synth-in-memory';
export { WavesValidation, type WavesValidationProps } from './validation';
export { YamlSource, type YamlSourceProps } from './yaml-source';
