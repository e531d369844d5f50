export type { RolloutPlan } from '../src/analysis/plan';
export type { ApplicationSource, Destination, SyncPolicy } from '../src/engines/argocd/types/application';
export type { ApplicationSetStrategy, Generator } from '../src/engines/argocd/types/application-set';
export type { FleetRolloutStrategy, HelmOptions, TargetCustomization } from '../src/engines/fleet/types';
export type { LintResult } from '../src/lint/coverage';
export type { Finding } from '../src/model/finding';
export type { Cluster, ClusterGroup } from '../src/model/inventory';
export type { RolloutStep, RolloutStrategyProps, Selector } from '../src/model/strategy';
export { type LintOptions, lint, type PlanOptions, plan } from './analyse';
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
