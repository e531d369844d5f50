import { unique } from '../../../base/data';
import { at } from '../../../base/position';
import { formatCount, formatList, quote } from '../../../base/text';
import { labelOf } from '../../../kube/selector';
import type { Rule } from '../../../model/rule';
import { findTarget } from '../../../model/unit';
import { brokenSet } from '../../samples';
import { expandedSets } from '../read-sets';
import { STEPS_PATH } from '../set-steps';
import { setFiles } from './samples';
import { PROGRESSIVE_SYNC } from './upstream';

export const rule: Rule = {
  id: 'appset/unmatched',
  severity: 'error',
  summary: 'an Application that is not in any step',
  consequence: 'RollingSync turns off its automated sync and never syncs it, so it is never installed or updated.',
  fix: 'correct its labels, add its value to a step, or add a last step that selects everything',
  upstream: PROGRESSIVE_SYNC,
  needsFinalForm: true,
  yieldsTo: ['appset/step-label', 'appset/operator', 'schema/invalid', 'schema/unknown-field'],
  examples: () => [brokenSet('{ cluster: prod-2, env: prod }', '{ cluster: prod-2, env: production }')],
  nearMisses: () => [
    {
      why: 'No step lists the value "production", but the last step uses `NotIn`, which selects it.',
      files: setFiles(
        { from: '{ cluster: prod-2, env: prod }', to: '{ cluster: prod-2, env: production }' },
        { from: 'operator: In, values: [prod]', to: 'operator: NotIn, values: [dev]' },
      ),
    },
  ],
  *check(repository) {
    for (const set of expandedSets(repository)) {
      const { document, rollingSteps, unmatched } = set;
      const [first] = unmatched;
      if (first === undefined) continue;
      const keys = unique(
        rollingSteps.flatMap(({ matchExpressions = [] }) => matchExpressions.map(({ key = '' }) => key)),
      );
      const labels = findTarget(set, first)?.labels;
      const testedLabels = keys.map((key) => `${key}=${quote(labelOf(labels, key) ?? '')}`);
      yield {
        site: at(document, ...STEPS_PATH),
        message: `${document.subject} has ${formatCount(unmatched.length, 'Application')} that no step selects: ${formatList(unmatched)}`,
        note: `${first} has ${testedLabels.join(', ')}`,
      };
    }
  },
};
