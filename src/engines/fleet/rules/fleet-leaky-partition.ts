import { quote } from '../../../base/text';
import type { Rule } from '../../../model/rule';
import { INVENTORY, STAGED_BUNDLE } from '../../samples';
import { FLEET_ROLLOUT, soundBundles } from '../../support';
import { openPartitions } from '../holding';
import { BARRIER_LINE, barrierFix, NO_TOLERANCE_FIX } from './fleet-ungated-partition';

export const rule: Rule = {
  id: 'fleet/leaky-partition',
  severity: 'info',
  summary: 'a partition whose last clusters are still in flight when the next starts',
  consequence:
    'The limit is also the tolerance: that many clusters may be unfinished, or have failed for good, when the next partition opens.',
  fix: 'follow it with a barrier: a second partition with the same criteria and `maxUnavailable: 0`',
  upstream: FLEET_ROLLOUT,
  yieldsTo: ['fleet/selector', 'fleet/limit', 'fleet/zero-deadlock', 'fleet/ungated-partition', 'strategy/promise'],
  examples: () => [
    {
      files: { 'web/fleet.yaml': STAGED_BUNDLE.replace(BARRIER_LINE, ''), ...INVENTORY },
      repair: ['    - { name: prod,', `${BARRIER_LINE}    - { name: prod,`],
    },
  ],
  *check(repository) {
    for (const model of soundBundles(repository)) {
      for (const { partition, next } of openPartitions(model).slice(0, 1)) {
        const message = `partition ${quote(next.name)} of ${model.rollout.name} can start while ${partition.limit ?? partition.arithmetic} of ${quote(partition.name)} ${partition.limit === 1 ? 'is' : 'are'} not ready`;
        yield {
          site: partition.at,
          message,
          fix: partition.barred ? NO_TOLERANCE_FIX : barrierFix(partition.name, model),
        };
      }
    }
  },
};
