import { at } from '../../../base/position';
import type { Rule } from '../../../model/rule';
import { namedStepText } from '../../../model/step';
import { CLUSTERS, program } from '../../samples';
import { setsOf } from '../read-sets';

const setWith = (step: string, options = ''): Record<string, string> => ({
  ...program(`new waves.Inventory(app, 'clusters', { file: 'clusters.yaml' });
new waves.ApplicationSet(new Chart(app, 'apps'), 'web', {
  source,${options}
  strategy: { steps: [{ name: 'canary', select: { env: 'canary' } }, ${step}] },
});`),
  'clusters.yaml': CLUSTERS,
});
const GATE = "{ name: 'prod', manual: true }";

export const rule: Rule = {
  id: 'release/weak-gate',
  severity: 'info',
  summary: 'a gate that only RollingSync keeps',
  consequence:
    'Each Application looks for new commits by itself, and RollingSync does not hold back one that sees a commit before the gate does.',
  fix: 'give the set `releases`, and run `waves promote --init`',
  details:
    'Only synth runs this rule, and it gives one finding for all such sets. [Ship a release](../releases.md) shows the fix.',
  upstream:
    'Argo CD 3.5.1, `UpdateApplicationSetApplicationStatus` in applicationset/progressivesync/progressive_sync.go',
  examples: () => [{ files: setWith(GATE), repair: [GATE, "{ name: 'prod' }"] }],
  nearMisses: () => [
    {
      why: 'Each step has a revision of its own, so a step changes only when a person edits it.',
      files: setWith(GATE, "\n  revisions: { canary: 'v1.1.0', prod: 'v1.0.0' },"),
    },
  ],
  *check(repository) {
    if (!repository.synth) return;
    for (const { document, name, steps, rollingSteps } of setsOf(repository)) {
      const gate = steps.find(({ isGate }) => isGate);
      if (!gate || rollingSteps.length === 0 || steps.some(({ revisions }) => revisions)) continue;
      yield {
        site: at(document),
        message: `RollingSync can let an update past the gate at ${namedStepText('step', gate.name)} of ${name}. To make the gate hold, give the set \`releases\` and run \`waves promote --init\``,
        causeKey: 'gate',
        causePlace: 'every set',
      };
    }
  },
};
