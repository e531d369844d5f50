import { below } from '../../../base/position';
import { formatCount, quote } from '../../../base/text';
import { type Proposal, rolloutEffect } from '../../../model/autofix';
import type { Report } from '../../../model/finding';
import { amountText } from '../../../model/limit';
import type { Rule } from '../../../model/rule';
import { CLUSTERS, chart, INVENTORY, STAGED_BUNDLE } from '../../samples';
import type { EarlyStart } from '../early-starts';
import { earlyStartsOf } from '../early-starts';
import type { BundleUnit } from '../read-bundles';
import { acceptedBundles } from './checked-bundles';
import { ADD_BARRIER_FIX, barrierFix, NO_TOLERANCE_FIX } from './fixes';
import { BARRIER_LINE, BUNDLE_WITH_SHARED_BARRIER, withInventory } from './samples';
import { FLEET_ROLLOUT } from './upstream';

function toleratedBarrierReport({ bundle, name, detail }: BundleUnit, { step, next }: EarlyStart): Report {
  return {
    site: below(bundle.site, 'rolloutStrategy', 'maxUnavailablePartitions'),
    message: `partition ${quote(step.name)} of ${name} cannot hold back ${quote(next.name)}, because maxUnavailablePartitions tolerates its barrier`,
    related: [{ site: next.at, note: 'starts at the same time' }],
    consequence: `A barrier works by counting as an unavailable partition, and this bundle tolerates ${detail.maxUnavailablePartitions} of those. A release that breaks all of ${quote(step.name)} still goes on to ${quote(next.name)}.`,
    fix: NO_TOLERANCE_FIX,
  };
}

/** A barrier alone does not help if `maxUnavailablePartitions` tolerates it, and only the user knows what that is for. */
function addBarrier({ bundle, detail }: BundleUnit, { step, next }: EarlyStart): Proposal | undefined {
  if (detail.maxUnavailablePartitions) return undefined;
  const { partitions = [] } = bundle.manifest.value.rolloutStrategy ?? {};
  const { name } = partitions[step.detail.partitionIndex];
  const names = new Set(partitions.map((partition) => partition.name));
  let barrier = `${name}-done`;
  for (let number = 2; names.has(barrier); number++) barrier = `${name}-done-${number}`;
  return {
    summary: name ? `add the barrier ${quote(barrier)}` : 'add a barrier after this partition',
    ...rolloutEffect(
      `${quote(next.name)} now waits until every cluster of ${quote(step.name)} is ready, so one that fails or is offline holds it back`,
    ),
    edits: [{ type: 'copy', path: step.at.path, fields: { ...(name && { name: barrier }), maxUnavailable: 0 } }],
  };
}

function missingBarrierReport(unit: BundleUnit, start: EarlyStart): Report {
  const { step, next } = start;
  const limit = step.limit.isDefault
    ? 'no maxUnavailable here or on rolloutStrategy, so it is 100%'
    : `its limit is ${amountText(step.limit)}`;
  const nextClusters = unit.clusters ? `the ${formatCount(next.targets.length, 'cluster')} of ` : '';
  return {
    site: step.at,
    message: `partition ${quote(step.name)} of ${unit.name} cannot hold back ${quote(next.name)}`,
    note: unit.clusters ? `${limit}: ${step.limit.value} of ${formatCount(step.targets.length, 'cluster')}` : limit,
    related: [{ site: next.at, note: 'starts at the same time' }],
    consequence: `Fleet waits only while more clusters are unavailable than the limit allows, which cannot happen here. A release that breaks all of ${quote(step.name)} still goes on to ${nextClusters}${quote(next.name)}.`,
    fix: barrierFix(step.name, unit),
    autofix: addBarrier(unit, start),
  };
}

const CANARY_PARTITION = `  - name: canary
    clusterSelector:
      matchLabels:
        env: canary
`;

export const rule: Rule = {
  id: 'fleet/ungated-partition',
  severity: 'error',
  summary: 'a partition that cannot hold back the next',
  consequence:
    'Fleet waits only while more clusters are unavailable than the limit allows, so a limit that is at least the size of the partition never makes it wait.',
  fix: ADD_BARRIER_FIX,
  details:
    'Several partitions in a row count as one step if their barriers follow them. A barrier has no effect if `maxUnavailablePartitions` tolerates it.',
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
  nearMisses: () => [
    {
      why: 'Partitions of one cluster each do not need to hold back one another if a shared barrier follows them.',
      files: withInventory(BUNDLE_WITH_SHARED_BARRIER),
    },
    {
      why: 'A partition with more clusters than its limit stops a release that breaks all of them, even without a barrier.',
      files: withInventory(STAGED_BUNDLE.replace(BARRIER_LINE, '')),
    },
  ],
  autofix: {
    description:
      'It adds the barrier, as a copy of the partition with `maxUnavailable: 0`. It leaves a bundle whose `maxUnavailablePartitions` would tolerate that barrier.',
    examples: () => [
      ...rule.examples(),
      {
        files: withInventory(
          chart('web', `rolloutStrategy:\n  partitions:\n${CANARY_PARTITION}  - name: rest\n    clusterSelector: {}\n`),
        ),
        repair: [
          '  - name: rest',
          `${CANARY_PARTITION.replace('canary', 'canary-done\n    maxUnavailable: 0')}  - name: rest`,
        ],
      },
    ],
  },
  *check(repository) {
    for (const unit of acceptedBundles(repository)) {
      const ungated = earlyStartsOf(unit).filter(({ neverHolds }) => neverHolds);
      // One setting disables every barrier, so it is reported once.
      const withBarrier = ungated.find(({ step }) => !step.overlapsNext);
      if (withBarrier) yield toleratedBarrierReport(unit, withBarrier);
      for (const earlyStart of ungated) {
        if (earlyStart.step.overlapsNext) yield missingBarrierReport(unit, earlyStart);
      }
    }
  },
};
