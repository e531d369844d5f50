import { unique } from '../../../base/data';
import { at } from '../../../base/position';
import { formatCount, formatList, quote } from '../../../base/text';
import { labelOf } from '../../../kube/selector';
import type { Rule } from '../../../model/rule';
import { findTarget } from '../../../model/unit';
import { brokenSet } from '../../samples';
import { expandedSets } from '../read-sets';
import { STEPS_PATH } from '../set-steps';
import { PROGRESSIVE_SYNC } from './upstream';

export const rule: Rule = {
  id: 'appset/unmatched',
  severity: 'error',
  summary: 'an Application that is in no step',
  consequence: 'RollingSync turns off its automated sync and never syncs it, so it is never installed or updated.',
  fix: 'correct its labels, add its value to a step, or end with a step that selects everything',
  upstream: PROGRESSIVE_SYNC,
  needsFinalForm: true,
  yieldsTo: ['appset/step-label', 'appset/operator', 'schema/invalid', 'schema/unknown-field'],
  examples: () => [brokenSet('{ cluster: prod-2, env: prod }', '{ cluster: prod-2, env: production }')],
  *check(repository) {
    for (const set of expandedSets(repository)) {
      const { document, rollingSteps, unmatched } = set;
      const [first] = unmatched;
      if (first === undefined) continue;
      const keys = unique(
        rollingSteps.flatMap(({ matchExpressions = [] }) => matchExpressions.map(({ key = '' }) => key)),
      );
      const labels = keys
        .map((key) => `${key}=${quote(labelOf(findTarget(set, first)?.labels, key) ?? '')}`)
        .join(', ');
      yield {
        site: at(document, ...STEPS_PATH),
        message: `${document.subject} has ${formatCount(unmatched.length, 'Application')} in no step: ${formatList(unmatched)}`,
        note: `${first} has ${labels}`,
      };
    }
  },
};
