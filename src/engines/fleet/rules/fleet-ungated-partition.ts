import { at } from '../../../base/position';
import { formatCount, quote } from '../../../base/text';
import type { Report } from '../../../model/finding';
import { amountText } from '../../../model/limit';
import type { Rule } from '../../../model/rule';
import { CLUSTERS, INVENTORY, STAGED_BUNDLE } from '../../samples';
import type { OpenPartition } from '../holding';
import { openPartitions } from '../holding';
import type { BundleUnit } from '../read-bundles';
import { acceptedBundles } from './subjects';
import { FLEET_ROLLOUT } from './upstream';

export const BARRIER_LINE =
  '    - { name: canary-done, maxUnavailable: 0, clusterSelector: { matchLabels: { env: canary } } }\n';

export function barrierFix(name: string, { detail }: BundleUnit): string {
  const tolerance = detail.maxUnavailablePartitions ? ', and set `maxUnavailablePartitions` to 0' : '';
  return `follow ${quote(name)} with a second partition that has the same criteria and \`maxUnavailable: 0\`${tolerance}. (0 on ${quote(name)} itself would never start an update.)`;
}

export const NO_TOLERANCE_FIX = 'set `maxUnavailablePartitions` to 0, or remove it';

function toleratedBarrier({ document, name, detail }: BundleUnit, { step, next }: OpenPartition): Report {
  return {
    site: at(document, 'rolloutStrategy', 'maxUnavailablePartitions'),
    message: `partition ${quote(step.name)} of ${name} cannot hold back ${quote(next.name)}, as its barrier is tolerated`,
    related: [{ site: next.at, note: 'starts at the same time' }],
    consequence: `A barrier holds by being an unavailable partition, and this bundle tolerates ${detail.maxUnavailablePartitions} of those. A release that breaks all of ${quote(step.name)} still goes on to ${quote(next.name)}.`,
    fix: NO_TOLERANCE_FIX,
  };
}

export const rule: Rule = {
  id: 'fleet/ungated-partition',
  severity: 'error',
  summary: 'a partition that cannot hold back the next',
  consequence:
    'Fleet waits only while more clusters are unavailable than the limit allows, so a limit that is at least the size of the partition never makes it wait.',
  fix: 'follow it with a barrier: a second partition with the same criteria and `maxUnavailable: 0`',
  details:
    'A run of partitions that is followed by their barriers counts as one step. A barrier holds nothing if `maxUnavailablePartitions` tolerates it.',
  upstream: FLEET_ROLLOUT,
  yieldsTo: ['fleet/selector', 'fleet/limit', 'fleet/zero-deadlock', 'schema/unknown-field'],
  placeholders: 'nested',
  examples: () => [
    {
      files: {
        'web/fleet.yaml': STAGED_BUNDLE.replace(BARRIER_LINE, ''),
        ...INVENTORY,
        'clusters.yaml': CLUSTERS.replace(/.*canary-2.*\n/, ''),
      },
      repair: ['    - { name: prod,', `${BARRIER_LINE}    - { name: prod,`],
    },
  ],
  *check(repository) {
    for (const unit of acceptedBundles(repository)) {
      const open = openPartitions(unit).filter(({ neverHolds }) => neverHolds);
      // One setting undoes every barrier, so it is reported once.
      const tolerated = open.find(({ step }) => !step.overlapsNext);
      if (tolerated) yield toleratedBarrier(unit, tolerated);
      for (const { step, next } of open.filter((item) => item.step.overlapsNext)) {
        const size = step.targets.length;
        const limit = step.limit.isDefault
          ? 'no maxUnavailable here or on rolloutStrategy, so it is 100%'
          : `its limit is ${amountText(step.limit)}`;
        const reach = unit.clusters ? `the ${formatCount(next.targets.length, 'cluster')} of ` : '';
        yield {
          site: step.at,
          message: `partition ${quote(step.name)} of ${unit.name} cannot hold back ${quote(next.name)}`,
          note: unit.clusters ? `${limit}: ${step.limit.value} of ${formatCount(size, 'cluster')}` : limit,
          related: [{ site: next.at, note: 'starts at the same time' }],
          consequence: `Fleet waits only while more clusters are unavailable than the limit allows, which here can never be. A release that breaks all of ${quote(step.name)} still goes on to ${reach}${quote(next.name)}.`,
          fix: barrierFix(step.name, unit),
        };
      }
    }
  },
};
