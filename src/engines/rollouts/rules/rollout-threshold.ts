import { dig, type Path } from '../../../base/data';
import { at, keyOf } from '../../../base/position';
import { formatCount, quote } from '../../../base/text';
import { type Proposal, renaming, replacement, rolloutEffect } from '../../../model/autofix';
import { infoIf, type Report } from '../../../model/finding';
import { onlyMatch } from '../../../model/misspelling';
import type { Repository } from '../../../model/repository';
import type { Rule } from '../../../model/rule';
import { brokenCanary } from '../../samples';
import { type PodStep, type Size, weightedStepsOf } from '../details';
import { CANARY_PATH } from '../kinds';
import { type RolloutUnit, rolloutsOf } from '../read';
import { stepsOfRollout } from '../steps';
import { autoscaledCanary, canaryWith, nginxRouting } from './samples';
import { smallestSizes, unevenSizes } from './sizes';

const THRESHOLD_PATH = [...CANARY_PATH, 'replicaProgressThreshold'];

const thresholdLine = (threshold: string): string => `      replicaProgressThreshold: { ${threshold} }\n`;
const withThreshold = (threshold: string) => brokenCanary('      steps:', `${thresholdLine(threshold)}      steps:`);

/** Only a misspelt key in the right place is mended. A threshold on one step would apply to all of them if it moved. */
function respellKey(raw: unknown, path: Path): Proposal | undefined {
  const to = onlyMatch(String(path.at(-1)), ['replicaProgressThreshold']);
  if (!to || path.slice(0, -1).join() !== CANARY_PATH.join() || dig(raw, ...THRESHOLD_PATH) !== undefined)
    return undefined;
  return {
    ...renaming(path, to),
    ...rolloutEffect('each step now goes on when the threshold is met, without waiting for all its pods'),
  };
}

function respellType(type: string, value: number): Proposal | undefined {
  const meant = onlyMatch(type, ['Percent', 'Pods']) ?? (/^(percentage|%)$/i.test(type) ? 'Percent' : undefined);
  const effect = `each step now waits for ${value}% of its pods; it used to wait for ${formatCount(value, 'pod')}`;
  return replacement([...THRESHOLD_PATH, 'type'], meant, meant === 'Percent' ? rolloutEffect(effect) : {});
}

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
      autofix: respellKey(document.raw, path),
      claims: [path],
    };
  }
}

function stuckStepOf(size: Pick<Size, 'steps'>): PodStep | undefined {
  return weightedStepsOf(size).find(({ detail }) => detail.proceedAt === null);
}

/** Earlier releases read no autoscalers, and a program that they synthesized must still synthesize. */
function passedEarlierSynth({ document, manifest }: RolloutUnit, repository: Repository): boolean {
  if (repository.intentOf(document)?.hasAutoscaler) return false;
  const { replicas } = manifest.value.spec;
  return replicas === undefined || !stuckStepOf({ steps: stepsOfRollout(manifest, replicas) });
}

/** Reports a threshold with an unknown type, or with a value that can never be met. */
function checkThreshold(rollout: RolloutUnit, repository: Repository): Report | undefined {
  const { document, manifest } = rollout;
  const { strategy } = manifest.value.spec;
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
      autofix: respellType(type, value),
    };
  }
  const site = at(document, ...THRESHOLD_PATH, 'value');
  if (type === 'Percent' && value > 100) {
    const message = `the threshold of ${value}% in ${document.subject} can never be met`;
    return { site, message, fix: 'lower it to 100% or less' };
  }
  const stalls = [...smallestSizes(rollout), ...unevenSizes(rollout)].flatMap((size) => {
    const step = stuckStepOf(size);
    // No number of replicas gives a canary pods at a weight of 0.
    return step ? { ...size, step, isGuess: size.isGuess && step.detail.weight !== 0 } : [];
  });
  const stall = stalls.find(({ isGuess }) => !isGuess) ?? stalls[0];
  if (!stall) return undefined;
  const { step, autoscaler, text, related } = stall;
  return {
    site,
    message: `the threshold of ${formatCount(value, 'pod')} in ${document.subject} cannot be met at ${step.name}, which has ${formatCount(step.detail.canary, 'canary pod')} with ${text}`,
    related: [{ site: step.at, note: 'stalls here' }, ...related],
    fix: autoscaler && `lower it, use a percentage, or raise ${autoscaler.minimumField}`,
    onlyWarnsInSynth: autoscaler && passedEarlierSynth(rollout, repository),
    ...infoIf(stall.isGuess || repository.isUnfinished(document)),
  };
}

export const rule: Rule = {
  id: 'rollout/threshold',
  severity: 'error',
  summary: 'a progress threshold that is misplaced, misspelt or can never be met',
  consequence: 'The step never finishes, even with every pod available.',
  fix: 'lower it, or use a percentage',
  details:
    'A Rollout with an autoscaler is checked at the minimum of that autoscaler. If it has neither `replicas` nor an autoscaler that is known to be deployed with it, the finding is info.',
  upstream: 'Argo Rollouts 1.9.1, `ReplicaProgressThresholdMet` in utils/replicaset/canary.go',
  examples: () => [
    { ...withThreshold('type: Pods, value: 3'), repair: ['value: 3', 'value: 2'] },
    { ...withThreshold('type: Percentage, value: 90'), repair: ['Percentage', 'Percent'] },
    {
      files: autoscaledCanary(5, { '      steps:': `${thresholdLine('type: Pods, value: 3')}      steps:` }),
      repair: ['minReplicas: 5', 'minReplicas: 15'],
    },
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
  autofix: {
    description: 'It corrects a misspelt key or `type`.',
    examples: () => [
      { ...withThreshold('type: Percentage, value: 90'), repair: ['Percentage', 'Percent'] },
      {
        files: canaryWith({
          '      steps:': '      replicasProgressThreshold: { type: Pods, value: 2 }\n      steps:',
        }),
        repair: ['replicasProgress', 'replicaProgress'],
      },
    ],
  },
  *check(repository) {
    for (const rollout of rolloutsOf(repository)) {
      yield* checkPlacement(rollout);
      const report = checkThreshold(rollout, repository);
      if (report) yield report;
    }
  },
};
