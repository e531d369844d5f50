import { planRollouts, type RolloutPlan } from '../src/analysis/plan';
import { type BaselineOptions, lintRepository } from '../src/commands/lint';
import type { LintResult } from '../src/lint/coverage';
import type { Invocation } from '../src/repository/invocation';
import { openCompiled } from '../src/synth/open-compiled';

export interface PlanOptions extends Invocation {
  /**
   * The files and folders to report on. The whole repository is read all the same.
   * @default `cwd`
   */
  readonly paths?: readonly string[];
  /** Runs kustomize and helm from PATH, and reads what they give. */
  readonly render?: boolean;
}

export interface LintOptions extends PlanOptions, BaselineOptions {}

/** What `waves lint --format json` prints. */
export function lint(options: LintOptions = {}): LintResult {
  return lintRepository(openCompiled(options.paths ?? [], options), options);
}

/** What `waves plan --format json` prints. */
export function plan(options: PlanOptions = {}): { readonly rollouts: readonly RolloutPlan[] } {
  return { rollouts: planRollouts(openCompiled(options.paths ?? [], options).repository, () => true) };
}
