import { quote } from '../../../base/text';
import { infoIf } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { brokenBundle } from '../../samples';
import { mayHaveUnseenClusters, targetedBundles } from './subjects';
import { FLEET_ROLLOUT } from './upstream';

export const rule: Rule = {
  id: 'fleet/empty-partition',
  severity: 'warning',
  summary: 'a partition that matches no target',
  consequence: 'An empty partition passes at once, so nothing is tried there before the later ones go.',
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
  *check(repository) {
    for (const unit of targetedBundles(repository)) {
      const { name, detail } = unit;
      const rest = repository
        .intentOf(unit.document)
        ?.steps?.find(({ requirements, clusters, group }) => requirements.length === 0 && !clusters && !group);
      for (const step of detail.partitions.filter(
        ({ targets, isBarrier, name }) => targets.length === 0 && !isBarrier && name !== rest?.name,
      )) {
        yield {
          site: step.at,
          message: `partition ${quote(step.name)} of ${name} matches none of its clusters (${step.selector})`,
          ...infoIf(mayHaveUnseenClusters(repository, unit)),
        };
      }
    }
  },
};
