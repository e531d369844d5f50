import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { generatedValues } from '../generated-fields';
import { setsOf } from '../read-sets';
import { setFiles, WITHOUT_STRATEGY } from './samples';
import { PROGRESSIVE_SYNC } from './upstream';

export const rule: Rule = {
  id: 'appset/self-heal',
  severity: 'info',
  summary: '`selfHeal` in a set that uses RollingSync',
  consequence: 'RollingSync turns automated sync off, so drift is not corrected until the next revision.',
  fix: 'remove `selfHeal`, and alert on OutOfSync Applications instead',
  upstream: PROGRESSIVE_SYNC,
  examples: () => [brokenSet('{ prune: true }', '{ prune: true, selfHeal: true }')],
  nearMisses: () => [
    {
      why: 'A set without RollingSync leaves automated sync on, so `selfHeal` works.',
      files: setFiles(WITHOUT_STRATEGY, { from: '{ prune: true }', to: '{ prune: true, selfHeal: true }' }),
    },
    {
      why: '`selfHeal: false` asks for what RollingSync does anyway.',
      files: setFiles({ from: '{ prune: true }', to: '{ prune: true, selfHeal: false }' }),
    },
  ],
  *check(repository) {
    for (const set of setsOf(repository)) {
      if (set.rollingSteps.length === 0) continue;
      const selfHeal = generatedValues(set, 'spec', 'syncPolicy', 'automated', 'selfHeal').find(({ value }) => value);
      if (!selfHeal) continue;
      yield {
        site: selfHeal.site,
        message: `selfHeal has no effect in ${set.document.subject}, which uses RollingSync`,
      };
    }
  },
};
