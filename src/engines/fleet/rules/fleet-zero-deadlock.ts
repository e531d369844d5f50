import { at } from '../../../base/position';
import { quote } from '../../../base/text';
import { infoIf } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { brokenBundle } from '../../samples';
import { acceptedBundles } from './subjects';
import { FLEET_ROLLOUT } from './upstream';

const BARRIER =
  'to wait for a whole partition, follow it with a second one that has the same criteria and `maxUnavailable: 0`';

export const rule: Rule = {
  id: 'fleet/zero-deadlock',
  severity: 'error',
  summary: 'a limit of 0 that no update can pass',
  consequence:
    'A healthy cluster starts only while fewer than the limit are unavailable, and nothing is fewer than 0. The first install works, and then no update ever does.',
  fix: `write 1 or more; ${BARRIER}`,
  details: 'A barrier, which repeats the clusters of earlier partitions, is fine.',
  upstream: FLEET_ROLLOUT,
  yieldsTo: ['fleet/selector', 'fleet/limit'],
  placeholders: 'nested',
  examples: () => [
    brokenBundle('  partitions:\n', '  maxUnavailable: 0\n  partitions:\n'),
    brokenBundle('canary, maxUnavailable: 1', 'canary, maxUnavailable: 0'),
  ],
  *check(repository) {
    for (const { document, bundle, name, detail, clusters } of acceptedBundles(repository)) {
      const { maxUnavailable, partitions = [] } = bundle.manifest.value.rolloutStrategy ?? {};
      if (maxUnavailable === 0) {
        yield {
          site: at(document, 'rolloutStrategy', 'maxUnavailable'),
          message: `maxUnavailable 0 on the bundle ${name} lets no update start`,
          fix: `remove it; ${BARRIER}`,
        };
        continue;
      }
      const index = detail.partitions.findIndex(
        (step, at) => partitions[at]?.maxUnavailable === 0 && !step.isBarrier && (!clusters || step.targets.length > 0),
      );
      if (index < 0) continue;
      // Without the clusters, it may be the barrier of earlier partitions whose criteria are written otherwise.
      const mayBeBarrier = !clusters && partitions.slice(0, index).some((earlier) => earlier.maxUnavailable !== 0);
      const site = at(document, 'rolloutStrategy', 'partitions', index, 'maxUnavailable');
      yield {
        site,
        message: `partition ${quote(detail.partitions[index].name)} of ${name} has a limit of 0, so no update starts in it${mayBeBarrier ? ', unless earlier partitions hold all its clusters' : ''}`,
        ...infoIf(mayBeBarrier),
      };
    }
  },
};
