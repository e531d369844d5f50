import { formatCount, formatList } from '../../../base/text';
import type { Rule } from '../../../model/rule';
import { findTarget } from '../../../model/unit';
import { brokenSet } from '../../samples';
import { expandedSets } from '../read-sets';
import { selects } from '../rolling-sync';
import { PROGRESSIVE_SYNC } from './upstream';

export const rule: Rule = {
  id: 'appset/overlap',
  severity: 'warning',
  summary: 'an Application that two steps select',
  consequence: "It rolls in the first of them only, so the later step's place, limit or gate does not apply to it.",
  fix: 'exclude it from the step where it does not belong, with NotIn',
  details: 'A last step that selects everything is fine.',
  upstream: PROGRESSIVE_SYNC,
  needsFinalForm: true,
  yieldsTo: ['appset/operator', 'schema/invalid', 'schema/unknown-field'],
  examples: () => [brokenSet('values: [prod]', 'values: [dev, prod]')],
  *check(repository) {
    for (const set of expandedSets(repository)) {
      const { document, rollingSteps: steps } = set;
      for (const [index, step] of steps.entries()) {
        if (
          index === steps.length - 1 &&
          !step.matchExpressions?.length &&
          set.steps[index].targets.length + Number(steps[index - 1]?.matchExpressions?.length ?? 0) > 0
        )
          continue;
        const taken = set.steps.slice(0, index).map((earlier) => ({
          earlier,
          names: earlier.targets.filter((name) => selects(step, findTarget(set, name)?.labels)),
        }));
        const names = taken.flatMap((item) => item.names);
        if (names.length === 0) continue;
        const related = taken
          .filter((item) => item.names.length > 0)
          .map(({ earlier }) => ({ site: earlier.at, note: 'selects them first' }));
        yield {
          site: set.steps[index].at,
          message: `step ${index + 1} of ${document.subject} selects ${formatCount(names.length, 'Application')} that an earlier step takes: ${formatList(names)}`,
          related,
        };
      }
    }
  },
};
