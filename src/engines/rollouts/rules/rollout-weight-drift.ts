import { formatCount } from '../../../base/text';
import type { Rule } from '../../../model/rule';
import { brokenCanary } from '../../samples';
import { weightedStepsOf } from '../details';
import { rolloutsOf } from '../read';

const TIMES = 2;
const POINTS = 15;

export const rule: Rule = {
  id: 'rollout/weight-drift',
  severity: 'warning',
  summary: 'a real share of pods far above setWeight',
  consequence: 'Without a router, traffic follows the number of pods, so a bad release reaches that share of requests.',
  fix: 'run more replicas, add trafficRouting, or write the weight that the pods really give',
  details: `It reports a share of at least ${TIMES} times the weight and ${POINTS} points above it, where \`replicas\` is set.`,
  upstream: 'Argo Rollouts 1.9.1, `approximateWeightedCanaryStableReplicaCounts` in utils/replicaset/canary.go',
  needsFinalForm: true,
  yieldsTo: ['rollout/invalid'],
  examples: () => [brokenCanary('replicas: 10', 'replicas: 1')],
  *check(repository) {
    for (const rollout of rolloutsOf(repository)) {
      const { document, manifest } = rollout;
      const step = weightedStepsOf(rollout).find(
        ({ detail: { weight = 0, share } }) => weight > 0 && share >= Math.max(TIMES * weight, weight + POINTS),
      );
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
