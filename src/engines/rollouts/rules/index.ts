import type { Check, Rule } from '../../../model/rule';
import { rule as rolloutAnalysis } from './rollout-analysis';
import { rule as rolloutInvalid } from './rollout-invalid';
import { rule as rolloutThreshold } from './rollout-threshold';
import { rule as rolloutWeightDrift } from './rollout-weight-drift';
import { invalidRestartTimes } from './shared/schema-invalid';
import { uncompiledThresholds } from './shared/source-uncompiled';

export const RULES: readonly Rule[] = [rolloutAnalysis, rolloutInvalid, rolloutThreshold, rolloutWeightDrift];

/** What this engine adds to the rules that all engines share. */
export const SHARED_CHECKS: Readonly<Record<string, Check>> = {
  'schema/invalid': invalidRestartTimes,
  'source/uncompiled': uncompiledThresholds,
};
