import type { Path } from '../core/data';
import { parseDuration } from '../core/duration';
import { quote } from '../core/text';
import type { Metric } from './analysis-types';
import { CANARY_PATH } from './kinds';
import type { AnalysisArgument, AnalysisReference, RolloutAnalysis, RolloutSpec } from './types';

/** A place where a Rollout runs analysis templates. */
export interface AnalysisUse {
  readonly path: Path;
  readonly templates: readonly AnalysisReference[];
  readonly args: readonly AnalysisArgument[];
  /** Whether the rollout waits for it to end. */
  readonly awaited: boolean;
}

export function analysisUses({ strategy: { canary, blueGreen } = {} }: RolloutSpec): AnalysisUse[] {
  const use = (path: Path, analysis: RolloutAnalysis | undefined, awaited: boolean): AnalysisUse[] =>
    analysis ? [{ path, templates: analysis.templates ?? [], args: analysis.args ?? [], awaited }] : [];
  return [
    ...use([...CANARY_PATH, 'analysis'], canary?.analysis, false),
    ...(canary?.steps ?? []).flatMap(({ analysis, experiment }, step) => [
      ...use([...CANARY_PATH, 'steps', step, 'analysis'], analysis, true),
      ...(experiment?.analyses ?? []).flatMap((own, index) =>
        use(
          [...CANARY_PATH, 'steps', step, 'experiment', 'analyses', index],
          { templates: [own], args: own.args },
          false,
        ),
      ),
    ]),
    ...(['prePromotionAnalysis', 'postPromotionAnalysis'] as const).flatMap((key) =>
      use(['spec', 'strategy', 'blueGreen', key], blueGreen?.[key], true),
    ),
  ];
}

/** What the controller refuses in a metric, and the fix. Values that arguments fill in are left alone. */
export function metricFault(metric: Metric): [string, string] | undefined {
  const [amount, failures] = [metric.count, metric.failureLimit].map((value) => Number(value ?? 0));
  const providers = Object.keys(metric.provider).length;
  const badDuration = [metric.interval, metric.initialDelay].find(
    (text) => text && !text.includes('{{') && parseDuration(text) === undefined,
  );
  if (providers !== 1) return [`has ${providers} providers`, 'give it exactly one'];
  if (badDuration) return [`has ${quote(badDuration)}, which is no duration`, 'write a number with s, m or h'];
  if (amount > 1 && !metric.interval) return [`has a count of ${amount} and no interval`, 'add an `interval`'];
  return amount > 0 && amount < failures
    ? [`has a count of ${amount}, below its failureLimit of ${failures}`, 'raise the count, or lower the limit']
    : undefined;
}
