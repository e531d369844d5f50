import { unitGraphOf } from '../../analysis/units';
import { at } from '../../base/position';
import { CLUSTERS, program } from '../../engines/samples';
import type { Rule } from '../../model/rule';
import { isKnown, targetNamesOf } from '../../model/unit';

export const rule: Rule = {
  id: 'synth/no-targets',
  severity: 'warning',
  summary: 'a compiled set or bundle that runs nowhere',
  consequence: 'Nothing is deployed, and whatever it has deployed so far is deleted.',
  fix: 'correct its `clusters`, or the labels in the inventory',
  details: 'Only synth runs it, and only with an inventory: hand-written sets often wait for a cluster to opt in.',
  upstream: 'Argo CD 3.5.1 and Fleet 0.16.1, which both remove what no longer has a target',
  examples: () => [
    {
      files: {
        ...program(`new waves.Inventory(app, 'clusters', { file: 'clusters.yaml' });
new waves.ApplicationSet(new Chart(app, 'apps'), 'web', { source, clusters: { env: 'prd' } });`),
        'clusters.yaml': CLUSTERS,
      },
      repair: ["'prd'", "'prod'"],
    },
  ],
  *check(repository) {
    if (!repository.synth?.hasInventory) return;
    for (const unit of unitGraphOf(repository).planned) {
      const { type, name, document } = unit;
      if (type.stepsHold === 'targets' && isKnown(unit) && targetNamesOf(unit).length === 0)
        yield { site: at(document), message: `${type.kind} ${name} has no target at all` };
    }
  },
  yieldsTo: ['appset/duplicate-name'],
};
