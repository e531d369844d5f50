import { reachedBy } from '../../analysis/blast-radius';
import type { Compared } from '../../analysis/diff/changes';
import { hasNewStrategy } from '../../analysis/diff/pairs';
import { at } from '../../base/position';
import { APPLICATION_SET, changedSet } from '../../engines/samples';
import { type Rollout, targetsOf } from '../../model/rollout';
import type { Rule } from '../../model/rule';

const STEPS = APPLICATION_SET.slice(APPLICATION_SET.indexOf('  strategy:'), APPLICATION_SET.indexOf('  template:'));

/** Whether more is reached than new targets account for. They also raise a limit that is a percentage. */
function hasGrown(item: Compared, old: Rollout, now: Rollout): boolean {
  const { before, after } = item.change.blastRadius ?? {};
  if (!before || !after || after.update <= before.update) return false;
  const isReshaped = hasNewStrategy(item);
  if (now.kind === 'Rollout') return isReshaped && after.update * before.total > before.update * after.total;
  const known = new Set(targetsOf(old));
  const added = targetsOf(now).filter((name) => !known.has(name)).length;
  if (after.update - before.update > added) return true;
  return (
    (isReshaped || item.change.moves.length > 0) &&
    reachedBy(now, false).filter((name) => known.has(name)).length > before.update
  );
}

export const rule: Rule = {
  id: 'change/blast-radius',
  severity: 'warning',
  summary: 'a bad release now reaches more targets than before',
  consequence: 'The next release that fails takes more with it before the rollout stops.',
  fix: 'restore the step, barrier or limit, unless the wider first step is meant',
  details:
    'Only `waves diff` reports it. Growth that comes from new targets, or from approving a gate, does not count.',
  upstream:
    'argo-cd applicationset/progressivesync UpdateApplicationSetApplicationStatusProgress; fleet internal/cmd/controller/target UpdatePartitions',
  examples: () => [changedSet(STEPS, '  strategy: { type: AllAtOnce }\n')],
  *compare(item) {
    const { owner, change, blind } = item;
    const [old, now] = [item.before?.rollout, item.after?.rollout];
    if (!old || !now || (old.paused && !now.paused)) return;
    const { before, after } = change.blastRadius ?? {};
    const site = at(owner.document, ...(owner.kind === 'FleetBundle' ? ['rolloutStrategy'] : ['spec', 'strategy']));
    if (hasGrown(item, old, now))
      yield {
        site,
        message: `a bad release of ${owner.name} now reaches ${after?.update} of ${after?.total} targets, where it reached ${before?.update} of ${before?.total}`,
      };
    else if (
      blind &&
      !now.error &&
      old.steps.length > 1 &&
      now.steps.length <= 1 &&
      !now.gate &&
      now.steps[0]?.limit == null
    )
      yield { site, message: `${owner.name} loses its steps, so a bad release is no longer held to the first of them` };
  },
};
