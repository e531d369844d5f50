import { at } from '../../../base/position';
import { quote } from '../../../base/text';
import type { IntOrString } from '../../../kube/types';
import { replacement, rolloutEffect } from '../../../model/autofix';
import { amountMeantBy } from '../../../model/misspelling';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { APPLICATION_SET } from '../kinds';
import { rollingStepsOf, wholePercent } from '../rolling-sync';
import { STEPS_PATH } from '../set-steps';
import { setFiles } from './samples';
import { PROGRESSIVE_SYNC } from './upstream';

/** How the controller misreads a `maxUpdate`. */
interface Fault {
  /** The end of a sentence about the value. */
  readonly description: string;
  readonly consequence: string;
  readonly fix: string;
}

const NEGATIVE: Fault = {
  description: 'is negative',
  consequence: 'The step syncs nothing, as if it were a gate.',
  fix: 'write 0 for a gate, or remove it for no limit',
};

const ABOVE_100_PERCENT: Fault = {
  description: 'is above 100%',
  consequence: 'The step has no limit.',
  fix: 'write a percentage from 1% to 100%',
};

const QUOTED_ZERO: Fault = {
  description: 'is read as 1',
  consequence: 'The step is not a gate: it syncs automatically, one Application at a time.',
  fix: 'write 0, without quotes',
};

function faultOf(maxUpdate: IntOrString): Fault | undefined {
  if (typeof maxUpdate === 'number') return maxUpdate < 0 ? NEGATIVE : undefined;
  // "0%" is a gate, and "1" is misread as the number that it means.
  if (maxUpdate === '0%' || maxUpdate === '1') return undefined;
  if (maxUpdate === '0') return QUOTED_ZERO;
  const percent = wholePercent(maxUpdate);
  if (percent !== undefined && percent > 100) return ABOVE_100_PERCENT;
  if (percent !== undefined && percent >= 1) return undefined;
  const isQuotedNumber = /^\d+$/.test(maxUpdate);
  return {
    description: 'is read as 1',
    consequence: 'The step syncs one Application at a time.',
    fix: isQuotedNumber
      ? `write ${maxUpdate}, without quotes`
      : 'write a whole number, or a whole percentage such as 25%',
  };
}

/** The value that was meant, if the controller reads that one correctly. */
function valueMeantBy(maxUpdate: IntOrString | undefined): IntOrString | undefined {
  const meant = typeof maxUpdate === 'string' ? amountMeantBy(maxUpdate) : undefined;
  return meant === undefined || faultOf(meant) ? undefined : meant;
}

function paceText(maxUpdate: IntOrString | undefined): string {
  return maxUpdate === 0 || maxUpdate === '0%' ? 'is now a gate' : `now syncs ${maxUpdate} at a time`;
}

export const rule: Rule = {
  id: 'appset/max-update',
  severity: 'error',
  summary: 'a maxUpdate that the controller misreads',
  consequence:
    'A string that is not a whole percentage is read as 1. So "0" is not a gate, and "12.5%" syncs one Application at a time.',
  fix: 'write a whole number without quotes, or a whole percentage',
  upstream: PROGRESSIVE_SYNC,
  examples: () => [
    { ...brokenSet('maxUpdate: 50%', 'maxUpdate: "0"'), repair: ['"0"', '0'] },
    brokenSet('50%', '12.5%'),
  ],
  nearMisses: () => [
    {
      why: 'Unlike "0", the string "0%" is read as 0, so the step is a gate.',
      files: setFiles({ from: '50%', to: '"0%"' }),
    },
    {
      why: 'The string "1" is not a percentage, so the controller reads it as 1, which is what it says.',
      files: setFiles({ from: '50%', to: '"1"' }),
    },
  ],
  autofix: {
    description:
      'It takes the quotes off a whole number, and the space out of a percentage. It does not round a fraction.',
    examples: () => [
      { ...brokenSet('maxUpdate: 50%', 'maxUpdate: "2"'), repair: ['"2"', '2'] },
      brokenSet('50%', '50 %'),
    ],
  },
  *check(repository) {
    for (const { document, value } of repository.objects(APPLICATION_SET)) {
      for (const [index, { maxUpdate }] of rollingStepsOf(value.spec).entries()) {
        const fault = maxUpdate === undefined ? undefined : faultOf(maxUpdate);
        if (!fault) continue;
        const site = at(document, ...STEPS_PATH, index, 'maxUpdate');
        const meant = valueMeantBy(maxUpdate);
        const effect = `step ${index + 1} ${paceText(meant)}; it used to sync one Application at a time`;
        yield {
          site,
          message: `maxUpdate ${quote(maxUpdate)} in step ${index + 1} of ${document.subject} ${fault.description}`,
          consequence: fault.consequence,
          fix: fault.fix,
          autofix: replacement(site.path, meant, rolloutEffect(effect)),
        };
      }
    }
  },
};
