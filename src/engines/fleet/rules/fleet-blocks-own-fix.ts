import { at } from '../../../base/position';
import { phasesOf, targetsOf } from '../../../model/rollout';
import type { Rule } from '../../../model/rule';
import { brokenBundle } from '../../samples';
import { FLEET_ROLLOUT, targetedBundles } from '../../support';

export const rule: Rule = {
  id: 'fleet/blocks-own-fix',
  severity: 'info',
  summary: 'a bundle-wide limit that a later partition can use up',
  consequence:
    'Broken clusters in a later partition keep every slot. An earlier partition then waits for a slot and holds back the rest, so neither a fix nor a revert starts.',
  fix: 'remove the bundle-wide `maxUnavailable`, and set one on each partition',
  upstream: FLEET_ROLLOUT,
  yieldsTo: ['fleet/zero-deadlock'],
  examples: () => [brokenBundle('  partitions:\n', '  maxUnavailable: 1\n  partitions:\n')],
  *check(repository) {
    for (const { document, bundle, rollout } of targetedBundles(repository)) {
      const [first, ...later] = bundle.manifest.value.rolloutStrategy?.partitions?.length
        ? phasesOf(rollout).filter(({ targets }) => targets.length > 0)
        : [];
      const { maxUnavailable = 0, name } = rollout;
      const holds = first && (first.barred || first.targets.length > (first.limit ?? 0));
      if (
        !holds ||
        maxUnavailable >= targetsOf(rollout).length ||
        !later.some(({ limit, targets }) => Math.min(limit ?? 0, targets.length) >= maxUnavailable)
      )
        continue;
      yield {
        site: at(document, 'rolloutStrategy', 'maxUnavailable'),
        message: `the bundle-wide limit of ${maxUnavailable} can keep ${name} from ever getting its own fix`,
      };
    }
  },
};
