import { stepText } from '../../../model/rollout';
import type { Rule } from '../../../model/rule';
import { brokenSet } from '../../samples';
import { expandedSets, infoIf, PROGRESSIVE_SYNC } from '../../support';

export const rule: Rule = {
  id: 'appset/empty-step',
  severity: 'warning',
  summary: 'a step that selects no Application',
  consequence: 'The step is skipped, so nothing is tried there before the later steps go.',
  fix: 'correct its selector or the labels, or remove the step',
  details:
    'An empty gate is skipped too. A last step that takes the rest may be empty. Where the Applications come from samples, or from cluster Secrets in the repository, it is info.',
  upstream: PROGRESSIVE_SYNC,
  needsFinalForm: true,
  yieldsTo: [
    'appset/step-label',
    'appset/operator',
    'appset/unmatched',
    'appset/overlap',
    'appset/duplicate-name',
    'strategy/promise',
    'schema/invalid',
    'schema/unknown-field',
  ],
  examples: () => [
    brokenSet(
      '      steps:\n',
      '      steps:\n        - matchExpressions: [{ key: env, operator: In, values: [lab] }]\n',
    ),
  ],
  *check(repository) {
    for (const { document, rollout, steps, expansion, applications } of expandedSets(repository)) {
      const declared = repository.intentOf(document)?.steps;
      const basis = expansion.generated && expansion.basis;
      for (const [index, { name, targets, gate, selector, at }] of (steps.length > 0 && applications.length > 0
        ? rollout.steps
        : []
      ).entries()) {
        const takesRest =
          index === steps.length - 1 && !(declared?.[index]?.requirements ?? steps[index].matchExpressions)?.length;
        // In a stack only a whole stage counts, and is reported at its first level.
        const stage = declared?.[index]?.stage;
        const isLevel =
          stage !== undefined &&
          (declared?.[index - 1]?.stage === stage ||
            rollout.steps.some((other, at) => declared?.[at]?.stage === stage && other.targets.length > 0));
        if (targets.length > 0 || takesRest || isLevel) continue;
        yield {
          site: at,
          message: `${gate ? 'the gate in ' : ''}${stepText(rollout, name)} of ${document.subject} selects no Application (${selector})`,
          ...(gate && { consequence: 'An empty gate is skipped, so the later steps roll with nobody approving them.' }),
          ...infoIf(Boolean(basis?.has('samples') || basis?.has('partial-inventory'))),
        };
      }
    }
  },
};
