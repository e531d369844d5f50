import { at } from '../../../base/position';
import { formatCount, formatList } from '../../../base/text';
import { infoIf } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { broken, CLUSTERS, INVENTORY, STAGED_BUNDLE } from '../../samples';
import { mayHaveUnseenClusters, targetedBundles } from './subjects';
import { FLEET_ROLLOUT } from './upstream';

export const rule: Rule = {
  id: 'fleet/unmatched',
  severity: 'warning',
  summary: 'a target that is in no partition',
  consequence: 'Fleet never installs or updates such a cluster, and does not say so.',
  fix: 'correct their labels, widen a partition, or stop targeting them',
  details: 'Clusters behind a gate of waves are awaiting approval, and are not reported.',
  upstream: FLEET_ROLLOUT,
  yieldsTo: ['fleet/selector', 'fleet/zero-deadlock', 'schema/unknown-field', 'strategy/promise'],
  placeholders: 'nested',
  examples: () => [
    broken('clusters.yaml', CLUSTERS, 'prod-4, labels: { env: prod }', 'prod-4, labels: { env: production }', {
      'web/fleet.yaml': STAGED_BUNDLE,
      'waves.yaml': INVENTORY['waves.yaml'],
    }),
  ],
  *check(repository) {
    for (const unit of targetedBundles(repository)) {
      const { name, unmatched } = unit;
      if (unmatched.length === 0) continue;
      yield {
        site: at(unit.document, 'rolloutStrategy', 'partitions'),
        message: `${name} has ${formatCount(unmatched.length, 'cluster')} in no partition: ${formatList(unmatched)}`,
        ...infoIf(mayHaveUnseenClusters(repository, unit)),
      };
    }
  },
};
