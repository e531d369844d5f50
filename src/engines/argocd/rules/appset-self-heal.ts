import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { PROGRESSIVE_SYNC } from '../../support';
import { generatedValues } from '../generated-fields';
import { setModels } from '../read-sets';

export const rule: Rule = {
  id: 'appset/self-heal',
  severity: 'info',
  summary: '`selfHeal` under RollingSync',
  consequence: 'RollingSync turns automated sync off, so drift stays until the next revision.',
  fix: 'remove `selfHeal`, and alert on OutOfSync Applications in its place',
  upstream: PROGRESSIVE_SYNC,
  examples: () => [brokenSet('{ prune: true }', '{ prune: true, selfHeal: true }')],
  *check(repository) {
    for (const model of setModels(repository).filter(({ steps }) => steps.length > 0)) {
      const healing = generatedValues(model, 'spec', 'syncPolicy', 'automated', 'selfHeal').find(({ value }) => value);
      if (healing)
        yield { site: healing.site, message: `selfHeal has no effect in ${model.document.subject}, which rolls` };
    }
  },
};
