export type { ApplicationSource, Destination, SyncPolicy } from '../src/engines/argocd/types/application';
export type { ApplicationSetStrategy, Generator } from '../src/engines/argocd/types/application-set';
export type { FleetRolloutStrategy, HelmOptions, TargetCustomization } from '../src/engines/fleet/types';
export type { Cluster, ClusterGroup } from '../src/model/inventory';
export type { RolloutStep, RolloutStrategyProps, Selector } from '../src/model/strategy';
export type {
  DiffChange,
  DiffResult,
  ExpandResult,
  Finding,
  LintResult,
  PlanResult,
  PlanStep,
  RolloutPlan,
  RolloutSimulation,
  Severity,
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
  type RepositoryOptions,
  type SimulateOptions,
  simulate,
  type WhyOptions,
  why,
} from './analyse';
export { AppOfApps, type AppOfAppsProps } from './argocd/app-of-apps';
export { Application, type ApplicationProps, type ExternalApplicationOptions } from './argocd/application';
export { ApplicationSet, type ApplicationSetProps } from './argocd/application-set';
export {
  ApplicationStack,
  type ApplicationStackProps,
  type StackComponent,
  type StackComponentProps,
} from './argocd/application-stack';
export type { ApplicationDependency, BundleDependency, IApplication, IFleetBundle } from './dependency';
export { FleetBlueGreen, type FleetBlueGreenProps } from './fleet/fleet-blue-green';
export { FleetBundle, type FleetBundleProps } from './fleet/fleet-bundle';
export { FleetRepo, type FleetRepoProps } from './fleet/fleet-repo';
export { GitOpsApp, type GitOpsAppProps } from './gitops-app';
export { Inventory, type InventoryProps } from './inventory';
export { RolloutStrategy } from './rollout-strategy';
export { BlueGreenStrategy, type BlueGreenStrategyProps } from './rollouts/blue-green-strategy';
export { type CanaryStep, CanaryStrategy, type CanaryStrategyProps } from './rollouts/canary-strategy';
export { Rollout, type RolloutProps } from './rollouts/rollout';
export { WavesValidation, type WavesValidationProps } from './validation';
export { YamlSource, type YamlSourceProps } from './yaml-source';
