import { unitGraphOf } from '../../analysis/units';
import { at } from '../../base/position';
import { CLUSTERS, program } from '../../engines/samples';
import type { Rule } from '../../model/rule';
import { isKnown, targetNamesOf } from '../../model/unit';

export const rule: Rule = {
  id: 'synth/no-targets',
  severity: 'warning',
  summary: 'a compiled set or bundle that has no targets',
  consequence: 'Nothing is deployed, and anything that the set or bundle deployed earlier is deleted.',
  fix: 'correct its `clusters`, or the labels in the inventory',
  details:
    'Only synth runs this rule, and only with an inventory. Hand-written sets are not checked, because they often have no targets until a cluster gets a label.',
  upstream: 'Argo CD 3.5.1 and Fleet 0.16.1, which both delete the resources of a target that is no longer selected',
  yieldsTo: ['appset/duplicate-name'],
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
  nearMisses: () => [
    {
      why: 'The app has no inventory, so waves cannot know whether a cluster matches.',
      files: program("new waves.ApplicationSet(new Chart(app, 'apps'), 'web', { source, clusters: { env: 'prd' } });"),
    },
  ],
  *check(repository) {
    if (!repository.synth?.hasInventory) return;
    for (const unit of unitGraphOf(repository).planned) {
      const { type, name, document } = unit;
      if (type.stepsHold === 'targets' && isKnown(unit) && targetNamesOf(unit).length === 0)
        yield { site: at(document), message: `${type.kind} ${name} has no targets` };
    }
  },
};
