import { at } from '../../../base/position';
import { quote } from '../../../base/text';
import type { Manifest } from '../../../kube/manifest';
import { replacement, rolloutEffect } from '../../../model/autofix';
import { onlyMatch } from '../../../model/misspelling';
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
  autofix: {
    description:
      'It corrects a misspelt `In` or `NotIn`. It leaves `Exists`, which needs a list of values in its place.',
    examples: () => [brokenSet('In, values: [prod]', 'in, values: [prod]')],
  },
  *check(repository) {
    for (const manifest of repository.objects(APPLICATION_SET)) {
      const { document, value } = manifest;
      for (const [step, { matchExpressions = [] }] of rollingStepsOf(value.spec).entries()) {
        for (const [index, { key = '', operator = '', values = [] }] of matchExpressions.entries()) {
          if ((operator === 'In' && values.length > 0) || hasSchemaFault(manifest, step, index)) continue;
          const site = at(document, ...STEPS_PATH, step, 'matchExpressions', index, 'operator');
          const where = `step ${step + 1} of ${document.subject}`;
          if (!WORKING_OPERATORS.includes(operator)) {
            // `In` is so short that a word which is one letter away may mean anything.
            const meant = operator.toLowerCase() === 'in' ? 'In' : onlyMatch(operator, ['NotIn']);
            const effect = `step ${step + 1} now selects by the values of ${quote(key)}`;
            yield {
              site,
              message: `the operator ${quote(operator)} in ${where} selects the Applications that do not have the label ${quote(key)}`,
              autofix: replacement(site.path, values.length > 0 ? meant : undefined, rolloutEffect(effect)),
            };
          } else if (operator === 'In' && values.length === 0 && !repository.isUnfinished(document)) {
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
