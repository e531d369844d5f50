// What a strategy asks for that a set keeps only with releases, or only without them.

import { below } from '../../../base/position';
import { formatList, quote } from '../../../base/text';
import { checkSoak } from '../../../model/release-problems';
import type { Strategy } from '../../../model/strategy';
import type { SetContext } from './set-context';

type Context = Pick<SetContext, 'name' | 'site' | 'complain'>;

export function checkWithoutReleases(strategy: Strategy, context: Context): void {
  const { site, complain } = context;
  const { subject } = site.source;
  checkSoak(strategy, false, context);
  const tolerant = strategy.steps.findIndex(({ tolerate }) => tolerate);
  if (tolerant >= 0) {
    complain({
      rule: 'strategy/unsupported',
      severity: 'warning',
      site: below(strategy.site, 'steps', tolerant),
      message: `step ${quote(strategy.steps[tolerant].name)} has tolerate, which ${subject} cannot keep without releases`,
      consequence: 'RollingSync waits for every Application of a step.',
      fix: 'give it `releases`, or remove `tolerate`',
    });
  }
}

export function checkWithReleases(
  strategy: Strategy,
  context: Context,
  asksForReverse = strategy.reverseDeletion,
): void {
  const { site, complain } = context;
  checkSoak(strategy, true, context);
  if (!asksForReverse) return;
  complain({
    rule: 'strategy/unsupported',
    severity: 'warning',
    site,
    message: `${site.source.subject} has releases, so its deletionOrder 'Reverse' has no effect`,
    consequence: 'Only RollingSync deletes in order. If the set is deleted, all its Applications are deleted at once.',
    fix: 'remove `deletionOrder`',
  });
}

/** Once releases.yaml has the unit, `revisions` counts only for the first step, whose source it declares. */
export function checkLeftoverRevisions(names: readonly string[], { site, complain }: Context): void {
  if (names.length === 0) return;
  complain({
    rule: 'synth/invalid',
    severity: 'warning',
    site,
    message: `${site.source.subject} has releases, so its \`revisions\` for ${formatList(names)} no longer have any effect`,
    consequence: 'releases.yaml says what those steps run.',
    fix: "write the first step's revision as the `targetRevision` of the source, and remove `revisions`",
  });
}
