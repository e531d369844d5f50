import { infoIf } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import type { DeclaredStep } from '../../../model/strategy';
import { brokenSet } from '../../samples';
import type { SetUnit } from '../read-sets';
import { expandedSets } from '../read-sets';
import { addedLastStep, setFiles } from './samples';
import { PROGRESSIVE_SYNC } from './upstream';

/** Whether it is normal for the step at `index` to have no Applications. */
function mayBeEmpty({ steps, rollingSteps }: SetUnit, declared: readonly DeclaredStep[], index: number): boolean {
  const requirements = declared[index]?.requirements ?? rollingSteps[index].matchExpressions ?? [];
  const selectsAllRemaining = index === steps.length - 1 && requirements.length === 0;
  if (selectsAllRemaining) return true;
  // A stack has one step for each level of a stage. Only a completely empty stage is reported, at its first level.
  const stage = declared[index]?.stage;
  if (stage === undefined) return false;
  const isLaterLevel = declared[index - 1]?.stage === stage;
  return isLaterLevel || steps.some(({ targets }, other) => declared[other]?.stage === stage && targets.length > 0);
}

export const rule: Rule = {
  id: 'appset/empty-step',
  severity: 'warning',
  summary: 'a step that selects no Application',
  consequence: 'The step is skipped, so the later steps start without the change being tested in this one.',
  fix: 'correct its selector or the labels, or remove the step',
  details:
    'An empty gate is skipped too. A last step that selects all remaining Applications may be empty. If the Applications come from samples, or from cluster Secrets in the repository, the finding is info.',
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
  nearMisses: () => [
    {
      why: 'The last step has no expressions, so it selects all remaining Applications. It is normal that there are none.',
      files: setFiles(addedLastStep('maxUpdate: 1')),
    },
  ],
  *check(repository) {
    for (const set of expandedSets(repository)) {
      const { document, rollingSteps, expansion, applications } = set;
      if (rollingSteps.length === 0 || applications.length === 0) continue;
      const declared = repository.intentOf(document)?.steps ?? [];
      const basis = expansion.generated && expansion.basis;
      const mayHaveOtherApplications = Boolean(basis?.has('samples') || basis?.has('partial-inventory'));
      for (const [index, { name, targets, isGate, selector, at }] of set.steps.entries()) {
        if (targets.length > 0 || mayBeEmpty(set, declared, index)) continue;
        yield {
          site: at,
          message: `${isGate ? 'the gate in ' : ''}${set.type.words.step(name)} of ${document.subject} selects no Application (${selector})`,
          ...(isGate && {
            consequence: 'An empty gate is skipped, so the later steps start without approval.',
          }),
          ...infoIf(mayHaveOtherApplications),
        };
      }
    }
  },
};
