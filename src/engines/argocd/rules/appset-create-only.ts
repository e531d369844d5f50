import { at } from '../../../base/position';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { setsOf } from '../read-sets';
import { addedSpecField, setFiles, WITHOUT_STRATEGY } from './samples';
import { PROGRESSIVE_SYNC } from './upstream';

export const rule: Rule = {
  id: 'appset/create-only',
  severity: 'warning',
  summary: 'RollingSync in a set that has the create-only policy',
  consequence:
    'RollingSync starts a sync by updating the Application, which this policy forbids. If the controller allows a set to choose its own policy, nothing is ever synced.',
  fix: 'use `create-update`, which also never deletes an Application',
  upstream: PROGRESSIVE_SYNC,
  examples: () => [
    {
      ...brokenSet('  strategy:\n', '  syncPolicy: { applicationsSync: create-only }\n  strategy:\n'),
      repair: ['create-only', 'create-update'],
    },
  ],
  nearMisses: () => [
    {
      why: 'Without RollingSync each Application syncs itself, so the controller does not need to update it.',
      files: setFiles(WITHOUT_STRATEGY, addedSpecField('syncPolicy: { applicationsSync: create-only }')),
    },
  ],
  *check(repository) {
    for (const { document, manifest, rollingSteps } of setsOf(repository)) {
      if (rollingSteps.length === 0 || manifest.value.spec.syncPolicy?.applicationsSync !== 'create-only') continue;
      yield {
        site: at(document, 'spec', 'syncPolicy', 'applicationsSync'),
        message: `${document.subject} uses RollingSync, but its policy only allows it to create Applications, so it never syncs them`,
      };
    }
  },
};
