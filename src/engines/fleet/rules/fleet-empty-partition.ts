import { quote } from '../../../base/text';
import type { Rule } from '../../../model/rule';
import { brokenBundle } from '../../samples';
import { FLEET_ROLLOUT, infoIf, mayHaveMore, targetedBundles } from '../../support';

export const rule: Rule = {
  id: 'fleet/empty-partition',
  severity: 'warning',
  summary: 'a partition that matches no target',
  consequence: 'An empty partition passes at once, so nothing is tried there before the later ones go.',
  fix: 'correct its criteria or the labels, or remove the partition',
  upstream: FLEET_ROLLOUT,
  yieldsTo: ['fleet/selector', 'fleet/unmatched', 'schema/unknown-field', 'strategy/promise'],
  examples: () => [
    brokenBundle(
      '  partitions:\n',
      '  partitions:\n    - { name: lab, clusterSelector: { matchLabels: { env: lab } } }\n',
    ),
  ],
  *check(repository) {
    for (const model of targetedBundles(repository)) {
      const { name, steps } = model.rollout;
      const rest = repository
        .intentOf(model.document)
        ?.steps?.find(({ requirements, clusters, group }) => requirements.length === 0 && !clusters && !group);
      for (const step of steps.filter(
        ({ targets, barrier, name }) => targets.length === 0 && !barrier && name !== rest?.name,
      )) {
        yield {
          site: step.at,
          message: `partition ${quote(step.name)} of ${name} matches none of its clusters (${step.selector})`,
          ...infoIf(mayHaveMore(repository, model)),
        };
      }
    }
  },
};
