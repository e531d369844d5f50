import { quote } from '../../../base/text';
import { infoIf } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { brokenBundle, CLUSTERS, STAGED_BUNDLE } from '../../samples';
import { DISPLAY_NAME } from '../kinds';
import { mayHaveUnseenClusters, targetedBundles } from './checked-bundles';
import { withInventory } from './samples';
import { FLEET_ROLLOUT } from './upstream';

export const rule: Rule = {
  id: 'fleet/empty-partition',
  severity: 'warning',
  summary: "a partition that matches none of the bundle's clusters",
  consequence:
    'An empty partition finishes at once, so the later partitions start with a release that was not tested there.',
  fix: 'correct its criteria or the labels, or remove the partition',
  upstream: FLEET_ROLLOUT,
  yieldsTo: ['fleet/selector', 'fleet/unmatched', 'schema/unknown-field', 'strategy/promise'],
  placeholders: 'nested',
  examples: () => [
    brokenBundle(
      '  partitions:\n',
      '  partitions:\n    - { name: lab, clusterSelector: { matchLabels: { env: lab } } }\n',
    ),
  ],
  nearMisses: () => [
    {
      why: 'A `clusterName` also matches the display name that Rancher gives a cluster.',
      files: {
        ...withInventory(`${STAGED_BUNDLE}    - { name: lab, clusterName: lab }\n`),
        'clusters.yaml': `${CLUSTERS}  - { name: c-m-4x7k2, labels: { ${DISPLAY_NAME}: lab } }\n`,
      },
    },
  ],
  *check(repository) {
    for (const unit of targetedBundles(repository)) {
      // A hold may empty a partition on purpose.
      if (unit.held) continue;
      const declaredSteps = repository.intentOf(unit.document)?.steps ?? [];
      // A step without criteria takes the remaining clusters, and there may be none.
      const catchAll = declaredSteps.find(
        ({ requirements, clusters, group }) => requirements.length === 0 && !clusters && !group,
      );
      for (const partition of unit.detail.partitions) {
        if (partition.targets.length > 0 || partition.isBarrier || partition.name === catchAll?.name) continue;
        yield {
          site: partition.at,
          message: `partition ${quote(partition.name)} of ${unit.name} matches none of its clusters (${partition.selector})`,
          ...infoIf(mayHaveUnseenClusters(repository, unit)),
        };
      }
    }
  },
};
