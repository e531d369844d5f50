import type { Path } from '../../base/data';
import { BLUE_GREEN_PATH, CANARY_PATH } from './kinds';
import type { AnalysisArgument, AnalysisOptions, RolloutAnalysis, RolloutSpec } from './types/rollout';

/** A place where a Rollout runs analysis templates. */
export interface AnalysisUse extends Required<AnalysisOptions> {
  readonly type: 'background' | 'step' | 'experiment' | 'promotion';
  readonly path: Path;
  readonly args: readonly AnalysisArgument[];
}

/** Whether the update waits for the analysis to end. */
export const isAwaited = ({ type }: AnalysisUse): boolean => type === 'step' || type === 'promotion';

/** Every place where a Rollout runs an analysis. */
export function analysisUses({ strategy }: RolloutSpec): AnalysisUse[] {
  const { canary, blueGreen } = strategy ?? {};
  const uses: AnalysisUse[] = [];
  const add = (type: AnalysisUse['type'], path: Path, analysis: RolloutAnalysis | undefined): void => {
    if (!analysis) return;
    const { templates = [], args = [], dryRun = [], measurementRetention = [] } = analysis;
    uses.push({ type, path, templates, args, dryRun, measurementRetention });
  };
  add('background', [...CANARY_PATH, 'analysis'], canary?.analysis);
  const steps = canary?.steps ?? [];
  for (const [index, { analysis, experiment }] of steps.entries()) {
    const stepPath = [...CANARY_PATH, 'steps', index];
    add('step', [...stepPath, 'analysis'], analysis);
    const experimentAnalyses = experiment?.analyses ?? [];
    for (const [position, entry] of experimentAnalyses.entries())
      add('experiment', [...stepPath, 'experiment', 'analyses', position], {
        templates: [entry],
        args: entry.args,
        dryRun: experiment?.dryRun,
      });
  }
  for (const key of ['prePromotionAnalysis', 'postPromotionAnalysis'] as const)
    add('promotion', [...BLUE_GREEN_PATH, key], blueGreen?.[key]);
  return uses;
}
