import { at } from '../../../base/position';
import { quote } from '../../../base/text';
import type { Manifest } from '../../../kube/manifest';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { APPLICATION_SET } from '../kinds';
import { rollingStepsOf } from '../rolling-sync';
import { STEPS_PATH } from '../set-steps';
import type { ApplicationSetManifest } from '../types/application-set';
import { setFiles } from './samples';
import { PROGRESSIVE_SYNC } from './upstream';

/** The operators that select what their names say. */
const WORKING_OPERATORS = ['In', 'NotIn', 'DoesNotExist'];

function hasSchemaFault({ faults }: Manifest<ApplicationSetManifest>, step: number, expression: number): boolean {
  // The path of an expression is spec.strategy.rollingSync.steps[step].matchExpressions[expression].
  return faults.some(({ path }) => path[1] === 'strategy' && path[4] === step && path[6] === expression);
}

export const rule: Rule = {
  id: 'appset/operator',
  severity: 'error',
  summary: 'a step expression that the controller misreads',
  consequence:
    'Steps support only In and NotIn. Any other operator, even Exists, selects the Applications that do not have the label.',
  fix: 'write In or NotIn, with values',
  details: '`DoesNotExist` is not reported, because the controller then selects what the name says.',
  upstream: PROGRESSIVE_SYNC,
  examples: () => [brokenSet('operator: In, values: [prod]', 'operator: Exists')],
  nearMisses: () => [
    {
      why: 'Steps do not support `DoesNotExist`, but an unsupported operator selects the Applications without the label, which is what was meant.',
      files: setFiles({ from: 'values: [prod] }', to: 'values: [prod] }, { key: frozen, operator: DoesNotExist }' }),
    },
  ],
  *check(repository) {
    for (const manifest of repository.objects(APPLICATION_SET)) {
      const { document, value } = manifest;
      for (const [step, { matchExpressions = [] }] of rollingStepsOf(value.spec).entries()) {
        for (const [index, { key = '', operator = '', values = [] }] of matchExpressions.entries()) {
          if (hasSchemaFault(manifest, step, index)) continue;
          const site = at(document, ...STEPS_PATH, step, 'matchExpressions', index, 'operator');
          const where = `step ${step + 1} of ${document.subject}`;
          if (!WORKING_OPERATORS.includes(operator))
            yield {
              site,
              message: `the operator ${quote(operator)} in ${where} selects the Applications that do not have the label ${quote(key)}`,
            };
          else if (operator === 'In' && values.length === 0 && !repository.isUnfinished(document)) {
            yield {
              site,
              message: `an In expression in ${where} has no values, so it selects nothing`,
              consequence: 'The step is skipped.',
              fix: 'list the values',
            };
          }
        }
      }
    }
  },
};
