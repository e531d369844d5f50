import { quote } from '../../../base/text';
import { amountText } from '../../../model/limit';
import type { Rule } from '../../../model/rule';
import { INVENTORY, STAGED_BUNDLE } from '../../samples';
import { earlyStartsOf } from '../early-starts';
import { acceptedBundles } from './checked-bundles';
import { ADD_BARRIER_FIX, barrierFix, NO_TOLERANCE_FIX } from './fixes';
import { BARRIER_LINE, BUNDLE_WITH_SHARED_BARRIER, withInventory } from './samples';
import { FLEET_ROLLOUT } from './upstream';

export const rule: Rule = {
  id: 'fleet/leaky-partition',
  severity: 'info',
  summary: 'a partition whose last clusters are still updating when the next partition starts',
  consequence:
    'The limit is also the number of clusters that may be unfinished, or may have failed permanently, when the next partition starts.',
  fix: ADD_BARRIER_FIX,
  upstream: FLEET_ROLLOUT,
  yieldsTo: ['fleet/selector', 'fleet/limit', 'fleet/zero-deadlock', 'fleet/ungated-partition', 'strategy/promise'],
  placeholders: 'nested',
  examples: () => [
    {
      files: { 'web/fleet.yaml': STAGED_BUNDLE.replace(BARRIER_LINE, ''), ...INVENTORY },
      repair: ['    - { name: prod,', `${BARRIER_LINE}    - { name: prod,`],
    },
  ],
  nearMisses: () => [
    {
      why: 'Several partitions in a row may share one barrier, and the last partition does not need one.',
      files: withInventory(BUNDLE_WITH_SHARED_BARRIER),
    },
    {
      why: 'If `maxUnavailablePartitions` tolerates all partitions but one, they are meant to start together.',
      files: withInventory(`${STAGED_BUNDLE.replace(BARRIER_LINE, '')}  maxUnavailablePartitions: 1\n`),
    },
  ],
  *check(repository) {
    for (const unit of acceptedBundles(repository)) {
      const [first] = earlyStartsOf(unit);
      if (!first) continue;
      const { step, next } = first;
      const verb = step.limit.value === 1 ? 'is' : 'are';
      yield {
        site: step.at,
        message: `partition ${quote(next.name)} of ${unit.name} can start while ${amountText(step.limit)} of ${quote(step.name)} ${verb} not ready`,
        fix: step.overlapsNext ? barrierFix(step.name, unit) : NO_TOLERANCE_FIX,
      };
    }
  },
};
