import { rule as appsetAllAtOnce } from '../../engines/argocd/rules/appset-all-at-once';
import { rule as appsetCreateOnly } from '../../engines/argocd/rules/appset-create-only';
import { rule as appsetDuplicateName } from '../../engines/argocd/rules/appset-duplicate-name';
import { rule as appsetEmptyStep } from '../../engines/argocd/rules/appset-empty-step';
import { rule as appsetMaxUpdate } from '../../engines/argocd/rules/appset-max-update';
import { rule as appsetOperator } from '../../engines/argocd/rules/appset-operator';
import { rule as appsetOverlap } from '../../engines/argocd/rules/appset-overlap';
import { rule as appsetProgressiveSyncsOff } from '../../engines/argocd/rules/appset-progressive-syncs-off';
import { rule as appsetSelfHeal } from '../../engines/argocd/rules/appset-self-heal';
import { rule as appsetStepLabel } from '../../engines/argocd/rules/appset-step-label';
import { rule as appsetStrategyType } from '../../engines/argocd/rules/appset-strategy-type';
import { rule as appsetTemplate } from '../../engines/argocd/rules/appset-template';
import { rule as appsetTooLarge } from '../../engines/argocd/rules/appset-too-large';
import { rule as appsetUnmatched } from '../../engines/argocd/rules/appset-unmatched';
import { rule as argocdSyncOption } from '../../engines/argocd/rules/argocd-sync-option';
import { rule as changeNotRolled } from '../../engines/argocd/rules/change-not-rolled';
import { rule as sourceNoEffect } from '../../engines/argocd/rules/source-no-effect';
import { rule as waveInTemplate } from '../../engines/argocd/rules/wave-in-template';
import { rule as waveInvalid } from '../../engines/argocd/rules/wave-invalid';
import { rule as waveNeedsLater } from '../../engines/argocd/rules/wave-needs-later';
import { rule as waveNoWait } from '../../engines/argocd/rules/wave-no-wait';
import { rule as waveRollingSet } from '../../engines/argocd/rules/wave-rolling-set';
import { rule as waveSelfWait } from '../../engines/argocd/rules/wave-self-wait';
import { rule as fleetAutoPartitionOff } from '../../engines/fleet/rules/fleet-auto-partition-off';
import { rule as fleetBlocksOwnFix } from '../../engines/fleet/rules/fleet-blocks-own-fix';
import { rule as fleetDependsOn } from '../../engines/fleet/rules/fleet-depends-on';
import { rule as fleetDuplicateName } from '../../engines/fleet/rules/fleet-duplicate-name';
import { rule as fleetEmptyBundle } from '../../engines/fleet/rules/fleet-empty-bundle';
import { rule as fleetEmptyPartition } from '../../engines/fleet/rules/fleet-empty-partition';
import { rule as fleetLeakyPartition } from '../../engines/fleet/rules/fleet-leaky-partition';
import { rule as fleetLimit } from '../../engines/fleet/rules/fleet-limit';
import { rule as fleetSelector } from '../../engines/fleet/rules/fleet-selector';
import { rule as fleetShadowedTarget } from '../../engines/fleet/rules/fleet-shadowed-target';
import { rule as fleetUngatedPartition } from '../../engines/fleet/rules/fleet-ungated-partition';
import { rule as fleetUnmatched } from '../../engines/fleet/rules/fleet-unmatched';
import { rule as fleetZeroDeadlock } from '../../engines/fleet/rules/fleet-zero-deadlock';
import { rule as graphNotTargeted } from '../../engines/fleet/rules/graph-not-targeted';
import { rule as rolloutAnalysis } from '../../engines/rollouts/rules/rollout-analysis';
import { rule as rolloutInvalid } from '../../engines/rollouts/rules/rollout-invalid';
import { rule as rolloutThreshold } from '../../engines/rollouts/rules/rollout-threshold';
import { rule as rolloutWeightDrift } from '../../engines/rollouts/rules/rollout-weight-drift';
import type { Rule } from '../../model/rule';
import { rule as changeBlastRadius } from './change-blast-radius';
import { rule as changeDeletesWorkload } from './change-deletes-workload';
import { rule as changeRenamesRelease } from './change-renames-release';
import { rule as graphCycle } from './graph-cycle';
import { rule as graphMissing } from './graph-missing';
import { rule as graphUnordered } from './graph-unordered';
import { rule as schemaInvalid } from './schema-invalid';
import { rule as schemaUnknownField } from './schema-unknown-field';
import { rule as schemaVersion } from './schema-version';
import { rule as sourceUncompiled } from './source-uncompiled';
import { rule as strategyInvalid } from './strategy-invalid';
import { rule as strategyPromise } from './strategy-promise';
import { rule as strategyUnsupported } from './strategy-unsupported';
import { rule as synthCollision } from './synth-collision';
import { rule as synthIgnored } from './synth-ignored';
import { rule as synthInvalid } from './synth-invalid';
import { rule as synthNoTargets } from './synth-no-targets';
import { rule as wavesSuppression } from './waves-suppression';
import { rule as yamlSyntax } from './yaml-syntax';

export const RULES: readonly Rule[] = [
  appsetAllAtOnce,
  appsetCreateOnly,
  appsetDuplicateName,
  appsetEmptyStep,
  appsetMaxUpdate,
  appsetOperator,
  appsetOverlap,
  appsetProgressiveSyncsOff,
  appsetSelfHeal,
  appsetStepLabel,
  appsetStrategyType,
  appsetTemplate,
  appsetTooLarge,
  appsetUnmatched,
  argocdSyncOption,
  changeBlastRadius,
  changeDeletesWorkload,
  changeNotRolled,
  changeRenamesRelease,
  fleetAutoPartitionOff,
  fleetBlocksOwnFix,
  fleetDependsOn,
  fleetDuplicateName,
  fleetEmptyBundle,
  fleetEmptyPartition,
  fleetLeakyPartition,
  fleetLimit,
  fleetSelector,
  fleetShadowedTarget,
  fleetUngatedPartition,
  fleetUnmatched,
  fleetZeroDeadlock,
  graphCycle,
  graphMissing,
  graphNotTargeted,
  graphUnordered,
  rolloutAnalysis,
  rolloutInvalid,
  rolloutThreshold,
  rolloutWeightDrift,
  schemaInvalid,
  schemaUnknownField,
  schemaVersion,
  sourceNoEffect,
  sourceUncompiled,
  strategyInvalid,
  strategyPromise,
  strategyUnsupported,
  synthCollision,
  synthIgnored,
  synthInvalid,
  synthNoTargets,
  waveInTemplate,
  waveInvalid,
  waveNeedsLater,
  waveNoWait,
  waveRollingSet,
  waveSelfWait,
  wavesSuppression,
  yamlSyntax,
];

export const RULES_BY_ID: ReadonlyMap<string, Rule> = new Map(RULES.map((rule) => [rule.id, rule]));
