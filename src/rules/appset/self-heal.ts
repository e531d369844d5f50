import { setModels } from '../../argocd/set-model';
import { at } from '../../core/position';
import type { Rule } from '../rule';
import { brokenSet } from '../samples';
import { PROGRESSIVE_SYNC } from '../support';

export const rule: Rule = {
  id: 'appset/self-heal',
  severity: 'info',
  summary: '`selfHeal` under RollingSync',
  consequence: 'RollingSync turns automated sync off, so drift stays until the next revision.',
  fix: 'remove `selfHeal`, and alert on OutOfSync Applications in its place',
  upstream: PROGRESSIVE_SYNC,
  examples: () => [brokenSet('{ prune: true }', '{ prune: true, selfHeal: true }')],
  *check(repository) {
    for (const { document, set, steps } of setModels(repository)) {
      if (steps.length === 0 || !set.value.spec.template.spec.syncPolicy?.automated?.selfHeal) continue;
      yield {
        site: at(document, 'spec', 'template', 'spec', 'syncPolicy', 'automated', 'selfHeal'),
        message: `selfHeal has no effect in ${document.subject}, which rolls`,
      };
    }
  },
};
