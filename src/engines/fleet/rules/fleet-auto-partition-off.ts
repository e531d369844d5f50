import { at } from '../../../base/position';
import { formatCount, quote } from '../../../base/text';
import { infoIf } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { chart, INVENTORY } from '../../samples';
import { DEFAULT_THRESHOLD, partitionsAutomatically } from '../partitions';
import { acceptedBundles, mayHaveUnseenClusters } from './subjects';
import { FLEET_ROLLOUT } from './upstream';

export const rule: Rule = {
  id: 'fleet/auto-partition-off',
  severity: 'warning',
  summary: 'an autoPartitionSize that has no effect',
  consequence: 'All the clusters are in one partition.',
  fix: 'set `autoPartitionThreshold` to 1, and a `maxUnavailable` below the size of a partition',
  upstream: FLEET_ROLLOUT,
  placeholders: 'nested',
  examples: () => [
    {
      files: {
        'web/fleet.yaml': chart('web', 'rolloutStrategy: { autoPartitionSize: 50%, maxUnavailable: 1 }\n'),
        ...INVENTORY,
      },
      repair: ['50%,', '50%, autoPartitionThreshold: 1,'],
    },
  ],
  *check(repository) {
    for (const unit of acceptedBundles(repository)) {
      const { document, bundle, clusters } = unit;
      const strategy = bundle.manifest.value.rolloutStrategy ?? {};
      const { autoPartitionSize: size, autoPartitionThreshold: threshold, partitions } = strategy;
      // A size of 0 turns automatic partitions off on purpose.
      if (!size || partitionsAutomatically(strategy, clusters?.length || Number.POSITIVE_INFINITY)) continue;
      const site = at(document, 'rolloutStrategy', 'autoPartitionSize');
      const ignored = `autoPartitionSize ${quote(size)} of ${bundle.name} has no effect`;
      if (partitions?.length)
        yield {
          site,
          message: `${ignored}, because it has manual partitions`,
          consequence: 'Only those are used.',
          fix: 'remove it',
        };
      else if ((threshold ?? 1) <= 0)
        yield { site, message: `${ignored}, because its autoPartitionThreshold turns automatic partitions off` };
      else if (clusters) {
        yield {
          site,
          message: `${ignored}: it has ${formatCount(clusters.length, 'cluster')}, below the autoPartitionThreshold of ${threshold ?? `${DEFAULT_THRESHOLD}, the default`}`,
          ...infoIf(mayHaveUnseenClusters(repository, unit)),
        };
      }
    }
  },
};
