import { at } from '../../../base/position';
import { quote } from '../../../base/text';
import type { IntOrString } from '../../../kube/types';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { APPLICATION_SET } from '../kinds';
import { rollingStepsOf, wholePercent } from '../rolling-sync';
import { STEPS_PATH } from '../set-steps';
import { PROGRESSIVE_SYNC } from './upstream';

/** What goes wrong, what follows from it, and the fix. */
function faultOf(maxUpdate: IntOrString): [string, string, string] | undefined {
  if (typeof maxUpdate === 'number')
    return maxUpdate < 0
      ? [
          'is negative',
          'The step starts nothing, as if it were a gate.',
          'write 0 for a gate, or remove it for no limit',
        ]
      : undefined;
  const percent = wholePercent(maxUpdate);
  if (maxUpdate === '0%' || maxUpdate === '1' || (percent !== undefined && percent >= 1 && percent <= 100))
    return undefined;
  if (percent !== undefined && percent > 100)
    return ['is above 100%', 'The step has no limit.', 'write a percentage from 1% to 100%'];
  if (maxUpdate === '0')
    return [
      'is read as 1',
      'The step is no gate: it rolls by itself, one Application at a time.',
      'write 0, without quotes',
    ];
  return [
    'is read as 1',
    'The step rolls one Application at a time.',
    /^\d+$/.test(maxUpdate)
      ? `write ${maxUpdate}, without quotes`
      : 'write a whole number, or a whole percentage such as 25%',
  ];
}

export const rule: Rule = {
  id: 'appset/max-update',
  severity: 'error',
  summary: 'a maxUpdate that the controller misreads',
  consequence: 'Any text but a whole percentage means 1, so "0" is no gate and "12.5%" is one at a time.',
  fix: 'write a whole number without quotes, or a whole percentage',
  upstream: PROGRESSIVE_SYNC,
  examples: () => [
    { ...brokenSet('maxUpdate: 50%', 'maxUpdate: "0"'), repair: ['"0"', '0'] },
    brokenSet('50%', '12.5%'),
  ],
  *check(repository) {
    for (const { document, value } of repository.objects(APPLICATION_SET)) {
      for (const [index, { maxUpdate }] of rollingStepsOf(value.spec).entries()) {
        const [what, consequence, fix] = (maxUpdate !== undefined && faultOf(maxUpdate)) || [];
        if (what)
          yield {
            site: at(document, ...STEPS_PATH, index, 'maxUpdate'),
            message: `maxUpdate ${quote(maxUpdate)} in step ${index + 1} of ${document.subject} ${what}`,
            consequence,
            fix,
          };
      }
    }
  },
};
