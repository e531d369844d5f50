import { quote } from '../../../base/text';
import { amountText } from '../../../model/limit';
import type { Rule } from '../../../model/rule';
import { INVENTORY, STAGED_BUNDLE } from '../../samples';
import { openPartitions } from '../holding';
import { BARRIER_LINE, barrierFix, NO_TOLERANCE_FIX } from './fleet-ungated-partition';
import { acceptedBundles } from './subjects';
import { FLEET_ROLLOUT } from './upstream';

export const rule: Rule = {
  id: 'fleet/leaky-partition',
  severity: 'info',
  summary: 'a partition whose last clusters are still in flight when the next starts',
  consequence:
    'The limit is also the tolerance: that many clusters may be unfinished, or have failed for good, when the next partition opens.',
  fix: 'follow it with a barrier: a second partition with the same criteria and `maxUnavailable: 0`',
  upstream: FLEET_ROLLOUT,
  yieldsTo: ['fleet/selector', 'fleet/limit', 'fleet/zero-deadlock', 'fleet/ungated-partition', 'strategy/promise'],
  placeholders: 'nested',
  examples: () => [
    {
      files: { 'web/fleet.yaml': STAGED_BUNDLE.replace(BARRIER_LINE, ''), ...INVENTORY },
      repair: ['    - { name: prod,', `${BARRIER_LINE}    - { name: prod,`],
    },
  ],
  *check(repository) {
    for (const unit of acceptedBundles(repository)) {
      for (const { step, next } of openPartitions(unit).slice(0, 1)) {
        const message = `partition ${quote(next.name)} of ${unit.name} can start while ${amountText(step.limit)} of ${quote(step.name)} ${step.limit.value === 1 ? 'is' : 'are'} not ready`;
        yield {
          site: step.at,
          message,
          fix: step.overlapsNext ? barrierFix(step.name, unit) : NO_TOLERANCE_FIX,
        };
      }
    }
  },
};
