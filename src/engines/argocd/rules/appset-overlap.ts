import { formatCount, formatList } from '../../../base/text';
import type { Report } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { findTarget } from '../../../model/unit';
import { brokenSet } from '../../samples';
import type { SetUnit } from '../read-sets';
import { expandedSets } from '../read-sets';
import { selects } from '../rolling-sync';
import { setFiles } from './samples';
import { PROGRESSIVE_SYNC } from './upstream';

/** Whether the step at `index` is a last step without expressions, which is meant for all remaining Applications. */
function selectsAllRemaining({ steps, rollingSteps }: SetUnit, index: number): boolean {
  const isLast = index === rollingSteps.length - 1;
  if (!isLast || rollingSteps[index].matchExpressions?.length) return false;
  // If the step before it selects everything too, nothing can remain.
  const previousHasExpressions = Boolean(rollingSteps[index - 1]?.matchExpressions?.length);
  return steps[index].targets.length > 0 || previousHasExpressions;
}

function hasOverlap({ applications, rollingSteps }: SetUnit): boolean {
  return applications.some(
    ({ application }) => rollingSteps.filter((step) => selects(step, application.metadata.labels)).length > 1,
  );
}

function* overlapWithEarlierSteps(set: SetUnit, index: number): Iterable<Report> {
  const isSelected = (name: string): boolean => selects(set.rollingSteps[index], findTarget(set, name)?.labels);
  const overlaps = set.steps
    .slice(0, index)
    .map((step) => ({ step, names: step.targets.filter(isSelected) }))
    .filter(({ names }) => names.length > 0);
  if (overlaps.length === 0) return;
  const names = overlaps.flatMap((overlap) => overlap.names);
  yield {
    site: set.steps[index].at,
    message: `step ${index + 1} of ${set.document.subject} selects ${formatCount(names.length, 'Application')} that an earlier step already selects: ${formatList(names)}`,
    related: overlaps.map(({ step }) => ({ site: step.at, note: 'selects them first' })),
  };
}

export const rule: Rule = {
  id: 'appset/overlap',
  severity: 'warning',
  summary: 'an Application that two steps select',
  consequence:
    'It belongs only to the first of these steps, so the position, limit and gate of the later step do not apply to it.',
  fix: 'use NotIn to exclude it from the step where it does not belong',
  details: 'A last step that selects everything is not reported.',
  upstream: PROGRESSIVE_SYNC,
  needsFinalForm: true,
  yieldsTo: ['appset/operator', 'schema/invalid', 'schema/unknown-field'],
  examples: () => [brokenSet('values: [prod]', 'values: [dev, prod]')],
  nearMisses: () => [
    {
      why: 'The last step has no expressions, so it also matches web-dev-1. That is the usual way to select all remaining Applications.',
      files: setFiles({ from: '[{ key: env, operator: In, values: [prod] }]', to: '[]' }),
    },
  ],
  *check(repository) {
    for (const set of expandedSets(repository).filter(hasOverlap)) {
      for (const index of set.rollingSteps.keys()) {
        if (!selectsAllRemaining(set, index)) yield* overlapWithEarlierSteps(set, index);
      }
    }
  },
};
