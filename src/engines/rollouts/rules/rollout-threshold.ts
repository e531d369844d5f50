import { at, keyOf } from '../../../base/position';
import { formatCount, quote } from '../../../base/text';
import { infoIf, type Report } from '../../../model/finding';
import type { Repository } from '../../../model/repository';
import type { Rule } from '../../../model/rule';
import { brokenCanary } from '../../samples';
import { weightedStepsOf } from '../details';
import { CANARY_PATH } from '../kinds';
import { type RolloutUnit, rolloutsOf } from '../read';
import { canaryWith, nginxRouting } from './samples';

const THRESHOLD_PATH = [...CANARY_PATH, 'replicaProgressThreshold'];

const thresholdLine = (threshold: string): string => `      replicaProgressThreshold: { ${threshold} }\n`;
const withThreshold = (threshold: string) => brokenCanary('      steps:', `${thresholdLine(threshold)}      steps:`);

/** Reports a threshold that is in the wrong place, or whose key is misspelt. */
function* checkPlacement({ document, manifest }: RolloutUnit): Iterable<Report> {
  for (const { kind, path } of manifest.faults) {
    const looksLikeThreshold = /progress.?thre?sh/i.test(String(path.at(-1)));
    if (kind !== 'unknown' || !looksLikeThreshold) continue;
    // The YAML source has a field of this name, with a rule of its own.
    if (path.join() === [...CANARY_PATH, 'progressThreshold'].join()) continue;
    yield {
      site: keyOf(at(document, ...path)),
      message: `${document.subject} has ${quote(path.at(-1))} where the controller does not read it`,
      consequence: path.includes('steps')
        ? 'It is dropped, which leaves an empty step, and that makes the Rollout invalid.'
        : 'It is dropped, so every step waits for all its pods.',
      fix: 'write it as spec.strategy.canary.replicaProgressThreshold, with `type` and `value`; it applies to every step',
      claims: [path],
    };
  }
}

/** Reports a threshold with an unknown type, or with a value that can never be met. */
function checkThreshold(rollout: RolloutUnit, repository: Repository): Report | undefined {
  const { document, manifest } = rollout;
  const { replicas, strategy } = manifest.value.spec;
  const threshold = strategy?.canary?.replicaProgressThreshold;
  const hasSchemaFault = manifest.faults.some(({ path }) => path[CANARY_PATH.length] === 'replicaProgressThreshold');
  if (!threshold || hasSchemaFault) return undefined;
  const { type, value } = threshold;
  if (type !== 'Percent' && type !== 'Pods') {
    return {
      site: at(document, ...THRESHOLD_PATH, 'type'),
      message: `the threshold type ${quote(type)} of ${document.subject} is neither Percent nor Pods`,
      consequence: `The controller does not validate the type, and treats any other type as Pods: every step waits for ${formatCount(value, 'pod')}.`,
      fix: `write ${/^(per|%)/i.test(type) ? 'Percent' : 'Pods'}`,
    };
  }
  const site = at(document, ...THRESHOLD_PATH, 'value');
  if (type === 'Percent' && value > 100) {
    const message = `the threshold of ${value}% in ${document.subject} can never be met`;
    return { site, message, fix: 'lower it to 100% or less' };
  }
  const stuckStep = weightedStepsOf(rollout).find(({ detail }) => detail.proceedAt === null);
  if (!stuckStep) return undefined;
  // Without `replicas`, an autoscaler may add enough pods, except at a weight of 0.
  const isPodCountKnown = replicas !== undefined || stuckStep.detail.weight === 0;
  const pods = `${formatCount(stuckStep.detail.canary, 'canary pod')} with ${formatCount(rollout.detail.replicas, 'replica')}`;
  return {
    site,
    message: `the threshold of ${formatCount(value, 'pod')} in ${document.subject} cannot be met at ${stuckStep.name}, which has ${pods}`,
    related: [{ site: stuckStep.at, note: 'stalls here' }],
    ...infoIf(!isPodCountKnown || repository.isUnfinished(document)),
  };
}

export const rule: Rule = {
  id: 'rollout/threshold',
  severity: 'error',
  summary: 'a progress threshold that is misplaced, misspelt or can never be met',
  consequence: 'The step never finishes, even with every pod available.',
  fix: 'lower it, or use a percentage',
  upstream: 'Argo Rollouts 1.9.1, `ReplicaProgressThresholdMet` in utils/replicaset/canary.go',
  examples: () => [
    { ...withThreshold('type: Pods, value: 3'), repair: ['value: 3', 'value: 2'] },
    { ...withThreshold('type: Percentage, value: 90'), repair: ['Percentage', 'Percent'] },
  ],
  nearMisses: () => [
    {
      why: 'A threshold may be above the pods that a weight gives, if `minPodsPerReplicaSet` raises the canary to that number.',
      files: canaryWith({
        '      steps:': `${nginxRouting()}${thresholdLine('type: Pods, value: 3')}      minPodsPerReplicaSet: 3\n      steps:`,
      }),
    },
    {
      why: 'A threshold of exactly 100% is met when every canary pod is available.',
      files: canaryWith({ '      steps:': `${thresholdLine('type: Percent, value: 100')}      steps:` }),
    },
  ],
  *check(repository) {
    for (const rollout of rolloutsOf(repository)) {
      yield* checkPlacement(rollout);
      const report = checkThreshold(rollout, repository);
      if (report) yield report;
    }
  },
};
