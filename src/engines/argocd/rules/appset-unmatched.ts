import { unique } from '../../../base/data';
import { at } from '../../../base/position';
import { formatCount, formatList, quote } from '../../../base/text';
import { labelOf } from '../../../kube/selector';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { expandedSets, PROGRESSIVE_SYNC } from '../../support';
import { STEPS_PATH } from '../read-sets';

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
    for (const { document, rollout, steps, candidate } of expandedSets(repository)) {
      const [first] = rollout.unmatched;
      if (first === undefined) continue;
      const keys = unique(steps.flatMap(({ matchExpressions = [] }) => matchExpressions.map(({ key = '' }) => key)));
      const labels = keys.map((key) => `${key}=${quote(labelOf(candidate?.(first).labels, key) ?? '')}`).join(', ');
      yield {
        site: at(document, ...STEPS_PATH),
        message: `${document.subject} has ${formatCount(rollout.unmatched.length, 'Application')} in no step: ${formatList(rollout.unmatched)}`,
        note: `${first} has ${labels}`,
      };
    }
  },
};
