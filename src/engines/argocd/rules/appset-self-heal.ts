import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { generatedValues } from '../generated-fields';
import { setsOf } from '../read-sets';
import { PROGRESSIVE_SYNC } from './upstream';

export const rule: Rule = {
  id: 'appset/self-heal',
  severity: 'info',
  summary: '`selfHeal` under RollingSync',
  consequence: 'RollingSync turns automated sync off, so drift stays until the next revision.',
  fix: 'remove `selfHeal`, and alert on OutOfSync Applications in its place',
  upstream: PROGRESSIVE_SYNC,
  examples: () => [brokenSet('{ prune: true }', '{ prune: true, selfHeal: true }')],
  *check(repository) {
    for (const set of setsOf(repository).filter(({ rollingSteps }) => rollingSteps.length > 0)) {
      const healing = generatedValues(set, 'spec', 'syncPolicy', 'automated', 'selfHeal').find(({ value }) => value);
      if (healing)
        yield { site: healing.site, message: `selfHeal has no effect in ${set.document.subject}, which rolls` };
    }
  },
};
