import { at } from '../../../base/position';
import { formatCount, quote } from '../../../base/text';
import type { Rule } from '../../../model/rule';
import { chart, INVENTORY } from '../../samples';
import { FLEET_ROLLOUT, infoIf, mayHaveMore, soundBundles } from '../../support';
import { DEFAULT_THRESHOLD, partitionsAutomatically } from '../partitions';

export const rule: Rule = {
  id: 'fleet/auto-partition-off',
  severity: 'warning',
  summary: 'an autoPartitionSize that has no effect',
  consequence: 'All the clusters are in one partition.',
  fix: 'set `autoPartitionThreshold` to 1, and a `maxUnavailable` below the size of a partition',
  upstream: FLEET_ROLLOUT,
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
    for (const model of soundBundles(repository)) {
      const { document, bundle, targets } = model;
      const strategy = bundle.manifest.value.rolloutStrategy ?? {};
      const { autoPartitionSize: size, autoPartitionThreshold: threshold, partitions } = strategy;
      // A size of 0 turns automatic partitions off on purpose.
      if (!size || partitionsAutomatically(strategy, targets?.length || Number.POSITIVE_INFINITY)) continue;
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
      else if (targets) {
        yield {
          site,
          message: `${ignored}: it has ${formatCount(targets.length, 'cluster')}, below the autoPartitionThreshold of ${threshold ?? `${DEFAULT_THRESHOLD}, the default`}`,
          ...infoIf(mayHaveMore(repository, model)),
        };
      }
    }
  },
};
