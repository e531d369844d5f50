import { at } from '../../../base/position';
import { quote } from '../../../base/text';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { APPLICATION_SET } from '../kinds';
import { rollingStepsOf } from '../rolling-sync';
import { STEPS_PATH } from '../set-steps';
import { PROGRESSIVE_SYNC } from './upstream';

export const rule: Rule = {
  id: 'appset/operator',
  severity: 'error',
  summary: 'a step expression that the controller misreads',
  consequence:
    'Steps know only In and NotIn. Any other operator, Exists included, selects the Applications that lack the label.',
  fix: 'write In or NotIn, with values',
  details: '`DoesNotExist` is left alone, since it happens to mean what it says.',
  upstream: PROGRESSIVE_SYNC,
  examples: () => [brokenSet('operator: In, values: [prod]', 'operator: Exists')],
  *check(repository) {
    for (const { document, value, faults } of repository.objects(APPLICATION_SET)) {
      for (const [step, { matchExpressions = [] }] of rollingStepsOf(value.spec).entries()) {
        for (const [index, { key = '', operator = '', values = [] }] of matchExpressions.entries()) {
          if (faults.some(({ path }) => path[1] === 'strategy' && path[4] === step && path[6] === index)) continue;
          const site = at(document, ...STEPS_PATH, step, 'matchExpressions', index, 'operator');
          const where = `step ${step + 1} of ${document.subject}`;
          if (!['In', 'NotIn', 'DoesNotExist'].includes(operator))
            yield {
              site,
              message: `the operator ${quote(operator)} in ${where} selects the Applications that lack the label ${quote(key)}`,
            };
          else if (operator === 'In' && values.length === 0 && !repository.isUnfinished(document)) {
            yield {
              site,
              message: `In with no values, in ${where}, selects nothing`,
              consequence: 'The step is skipped.',
              fix: 'list the values',
            };
          }
        }
      }
    }
  },
};
