import { at } from '../../../base/position';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { setsOf } from '../read-sets';
import { PROGRESSIVE_SYNC } from './upstream';

export const rule: Rule = {
  id: 'appset/create-only',
  severity: 'warning',
  summary: 'RollingSync under the create-only policy',
  consequence:
    'RollingSync starts a sync by updating the Application, which this policy forbids. Where the controller lets a set choose its policy, nothing is ever synced.',
  fix: 'use `create-update`, which still never deletes',
  upstream: PROGRESSIVE_SYNC,
  examples: () => [
    {
      ...brokenSet('  strategy:\n', '  syncPolicy: { applicationsSync: create-only }\n  strategy:\n'),
      repair: ['create-only', 'create-update'],
    },
  ],
  *check(repository) {
    for (const { document, manifest, rollingSteps } of setsOf(repository)) {
      if (rollingSteps.length === 0 || manifest.value.spec.syncPolicy?.applicationsSync !== 'create-only') continue;
      yield {
        site: at(document, 'spec', 'syncPolicy', 'applicationsSync'),
        message: `${document.subject} rolls, but may only create Applications, so it never syncs them`,
      };
    }
  },
};
