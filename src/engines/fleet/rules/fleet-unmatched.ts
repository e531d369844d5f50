import { at } from '../../../base/position';
import { formatCount, formatList } from '../../../base/text';
import type { Rule } from '../../../model/rule';
import { broken, CLUSTERS, INVENTORY, STAGED_BUNDLE } from '../../samples';
import { FLEET_ROLLOUT, infoIf, mayHaveMore, targetedBundles } from '../../support';

export const rule: Rule = {
  id: 'fleet/unmatched',
  severity: 'warning',
  summary: 'a target that is in no partition',
  consequence: 'Fleet never installs or updates such a cluster, and does not say so.',
  fix: 'correct their labels, widen a partition, or stop targeting them',
  details: 'Clusters behind a gate of waves are awaiting approval, and are not reported.',
  upstream: FLEET_ROLLOUT,
  yieldsTo: ['fleet/selector', 'fleet/zero-deadlock', 'schema/unknown-field', 'strategy/promise'],
  examples: () => [
    broken('clusters.yaml', CLUSTERS, 'prod-4, labels: { env: prod }', 'prod-4, labels: { env: production }', {
      'web/fleet.yaml': STAGED_BUNDLE,
      'waves.yaml': INVENTORY['waves.yaml'],
    }),
  ],
  *check(repository) {
    for (const model of targetedBundles(repository)) {
      const { name, unmatched } = model.rollout;
      if (unmatched.length === 0) continue;
      yield {
        site: at(model.document, 'rolloutStrategy', 'partitions'),
        message: `${name} has ${formatCount(unmatched.length, 'cluster')} in no partition: ${formatList(unmatched)}`,
        ...infoIf(mayHaveMore(repository, model)),
      };
    }
  },
};
