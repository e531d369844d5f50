import { modelsOf } from '../../analysis/models';
import { at } from '../../base/position';
import { CLUSTERS, program } from '../../engines/samples';
import { isKnown, targetsOf } from '../../model/rollout';
import type { Rule } from '../../model/rule';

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
    if (!repository.options.staged?.state.inventory) return;
    for (const { rollout, document } of modelsOf(repository)) {
      const isEmpty =
        (rollout.kind === 'ApplicationSet' || rollout.kind === 'FleetBundle') &&
        isKnown(rollout) &&
        targetsOf(rollout).length === 0;
      if (isEmpty) yield { site: at(document), message: `${rollout.kind} ${rollout.name} has no target at all` };
    }
  },
  yieldsTo: ['appset/duplicate-name'],
};
