import { formatCount } from '../../../base/text';
import type { Rule } from '../../../model/rule';
import { brokenCanary } from '../../samples';
import { type PodStep, weightedStepsOf } from '../details';
import { rolloutsOf } from '../read';
import { canaryWith, nginxRouting } from './samples';

const MIN_FACTOR = 2;
const MIN_EXTRA_POINTS = 15;

function isFarAboveWeight({ detail: { weight = 0, share } }: PodStep): boolean {
  return weight > 0 && share >= MIN_FACTOR * weight && share >= weight + MIN_EXTRA_POINTS;
}

export const rule: Rule = {
  id: 'rollout/weight-drift',
  severity: 'warning',
  summary: 'a canary whose share of the pods is far above its setWeight',
  consequence:
    'Without traffic routing, traffic follows the number of pods, so a bad release reaches that share of requests.',
  fix: 'run more replicas, add trafficRouting, or write the weight that the pods really give',
  details: `It reports a share that is at least ${MIN_FACTOR} times the weight and at least ${MIN_EXTRA_POINTS} percentage points above it. It checks only Rollouts that set \`replicas\`.`,
  upstream: 'Argo Rollouts 1.9.1, `approximateWeightedCanaryStableReplicaCounts` in utils/replicaset/canary.go',
  needsFinalForm: true,
  yieldsTo: ['rollout/invalid'],
  examples: () => [brokenCanary('replicas: 10', 'replicas: 1')],
  nearMisses: () => [
    {
      why: 'With traffic routing, the weight sets the traffic, however few pods there are.',
      files: canaryWith({ 'replicas: 10': 'replicas: 1', '      steps:': `${nginxRouting()}      steps:` }),
    },
    {
      why: 'A Rollout that does not set `replicas` probably has an autoscaler, so its number of pods is not known.',
      files: canaryWith({ '  replicas: 10\n': '' }),
    },
    {
      why: 'A weight of 1 with 10 replicas gives the canary 9% of the traffic, which is only 8 percentage points too much.',
      files: canaryWith({ 'setWeight: 20': 'setWeight: 1' }),
    },
  ],
  *check(repository) {
    for (const rollout of rolloutsOf(repository)) {
      const { document, manifest } = rollout;
      const step = weightedStepsOf(rollout).find(isFarAboveWeight);
      const { replicas, strategy } = manifest.value.spec;
      if (!step || replicas === undefined || strategy?.canary?.trafficRouting) continue;
      const { share, canary, stable, weight = 1 } = step.detail;
      yield {
        site: step.at,
        message: `${step.name} of ${document.subject} gives the canary ${share}% of the traffic: ${canary} of ${formatCount(canary + stable, 'pod')}`,
        fix: `run at least ${Math.ceil(100 / weight)} replicas, add trafficRouting, or write the weight that the pods really give`,
      };
    }
  },
};
