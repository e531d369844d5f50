import { at } from '../../base/position';
import { APPLICATION_SET, changedSet } from '../../engines/samples';
import type { UnitChange } from '../../model/change';
import type { Rule } from '../../model/rule';
import type { Unit } from '../../model/unit';
import { isPlanned, pacingOf, targetNamesOf } from '../../model/unit';

const STEPS = APPLICATION_SET.slice(APPLICATION_SET.indexOf('  strategy:'), APPLICATION_SET.indexOf('  template:'));

/** Whether the blast radius has grown by more than new targets explain. New targets also raise a percentage limit. */
function hasGrown(change: UnitChange, old: Unit, now: Unit): boolean {
  const { before, after } = change.blastRadius;
  if (!before || !after || after.update <= before.update) return false;
  // If the steps have no targets of their own, the blast radius is a fraction, so the fractions are compared.
  if (now.type.stepsHold === 'progress')
    return change.hasNewStrategy && after.update * before.total > before.update * after.total;
  const oldTargets = new Set(targetNamesOf(old));
  const added = targetNamesOf(now).filter((name) => !oldTargets.has(name)).length;
  if (after.update - before.update > added) return true;
  if (!change.hasNewStrategy && change.moves.length === 0) return false;
  return change.reachedAfter().filter((name) => oldTargets.has(name)).length > before.update;
}

/** Whether a unit goes from several steps to one that has no limit and no gate. */
function losesSteps(old: Unit, now: Unit): boolean {
  const { checkpoints } = pacingOf(now);
  const isAllAtOnce = checkpoints.length <= 1 && !now.closedGate && (checkpoints[0]?.limit.value ?? null) === null;
  return !now.targets.error && pacingOf(old).checkpoints.length > 1 && isAllAtOnce;
}

export const rule: Rule = {
  id: 'change/blast-radius',
  severity: 'warning',
  summary: 'a change that lets a bad release reach more targets than before',
  consequence: 'The next release that fails breaks more targets before the rollout stops.',
  fix: 'restore the step, barrier or limit, unless you want a larger first step',
  details:
    'Only `waves diff` reports this. It does not count growth that comes from new targets, or from approving a gate.',
  upstream:
    'argo-cd applicationset/progressivesync UpdateApplicationSetApplicationStatusProgress; fleet internal/cmd/controller/target UpdatePartitions',
  examples: () => [changedSet(STEPS, '  strategy: { type: AllAtOnce }\n')],
  nearMisses: () => [
    {
      why: 'The limit of a later step is raised, but a bad release still stops in the first step.',
      files: changedSet('maxUpdate: 50%', 'maxUpdate: 100%').files,
    },
    {
      why: 'The first step is larger only because a new cluster joins it.',
      files: changedSet('elements:\n', 'elements:\n          - { cluster: dev-2, env: dev }\n').files,
    },
  ],
  *compare(change) {
    const { before: old, after: now } = change;
    if (!old || !now || !isPlanned(old) || !isPlanned(now) || (old.isPaused && !now.isPaused)) return;
    const { before, after } = change.blastRadius;
    const site = now.definition().strategy?.at ?? at(now.document, 'spec', 'strategy');
    if (hasGrown(change, old, now))
      yield {
        site,
        message: `a bad release of ${now.name} now reaches ${after?.update} of ${after?.total} targets; before this change it reached ${before?.update} of ${before?.total}`,
      };
    else if (change.hasUnknownTargets && losesSteps(old, now))
      yield { site, message: `${now.name} loses its steps, so a bad release no longer stops in the first step` };
  },
};
