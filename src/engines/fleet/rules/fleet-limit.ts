import { below, type Site } from '../../../base/position';
import { quote } from '../../../base/text';
import type { IntOrString } from '../../../kube/types';
import { replacement, rolloutEffect } from '../../../model/autofix';
import type { Report } from '../../../model/finding';
import { amountMeantBy } from '../../../model/misspelling';
import type { Rule } from '../../../model/rule';
import { brokenBundle, STAGED_BUNDLE } from '../../samples';
import { fleetLimit, percentOf } from '../limit';
import { writtenBundles } from './checked-bundles';
import { withInventory } from './samples';

const BUNDLE_LIMITS = [
  'maxUnavailable',
  'maxUnavailablePartitions',
  'autoPartitionSize',
  'autoPartitionThreshold',
] as const;

function* checkLimit(site: Site, value: IntOrString | undefined): Iterable<Report> {
  if (value === undefined) return;
  const field = site.path.at(-1);
  const setting = `${field} ${quote(value)}`;
  const percent = percentOf(value);
  if (fleetLimit(1, value) === undefined) {
    const fix = /^-?\d+$/.test(String(value))
      ? `write ${Math.max(0, Number(value))}, without quotes`
      : 'write a whole number, or a percentage such as 25%';
    yield {
      site,
      message: `Fleet cannot read ${setting}`,
      consequence: 'Every reconcile of the bundle fails, so no cluster is installed or updated.',
      fix,
      autofix: replacement(
        site.path,
        amountMeantBy(String(value)),
        rolloutEffect('Fleet can read the limit, so the bundle rolls out again'),
      ),
    };
  } else if (percent !== undefined && percent <= 0) {
    yield {
      site,
      message: `Fleet reads ${setting} as 1`,
      consequence: 'A percentage never gives less than 1.',
      fix: 'write 0 if you mean zero, and 1 otherwise',
    };
  } else if (percent !== undefined && percent > 100) {
    yield {
      site,
      message: `${setting} is above 100%`,
      consequence: 'Fleet treats it as 100%, so it limits nothing.',
      fix: 'write a percentage from 1% to 100%',
    };
  } else if (typeof value === 'number' && value < 0) {
    yield { site, message: `${setting} is negative`, consequence: 'Fleet treats it as 0.', fix: 'write 0 or more' };
  }
}

export const rule: Rule = {
  id: 'fleet/limit',
  severity: 'error',
  summary: 'a count or percentage that Fleet rejects or misreads',
  consequence: 'The bundle fails to reconcile, or rolls out with a different limit from the one that you wrote.',
  fix: 'write a whole number without quotes, or a percentage from 1% to 100%',
  upstream: 'Fleet 0.16.1, `limit` in internal/cmd/controller/target/status.go',
  placeholders: 'nested',
  examples: () => [
    brokenBundle('maxUnavailable: 0', 'maxUnavailable: "0"'),
    brokenBundle('maxUnavailable: 0', 'maxUnavailable: 0%'),
  ],
  nearMisses: () => [
    {
      why: 'Fleet accepts a number in quotes if it is above 0.',
      files: withInventory(STAGED_BUNDLE.replace('maxUnavailable: 1', 'maxUnavailable: "1"')),
    },
    {
      why: 'Fleet accepts a percentage with a fraction, even below 1%.',
      files: withInventory(STAGED_BUNDLE.replace('25%', '0.5%')),
    },
  ],
  autofix: {
    description:
      'It takes the quotes off `"0"`, and the space out of a percentage. It leaves `0%`, which may mean 0 or 1.',
    examples: () => [brokenBundle('maxUnavailable: 0', 'maxUnavailable: "0"'), brokenBundle('25%', '25 %')],
  },
  *check(repository) {
    for (const { manifest, site } of writtenBundles(repository)) {
      const strategy = manifest.value.rolloutStrategy ?? {};
      for (const field of BUNDLE_LIMITS) {
        yield* checkLimit(below(site, 'rolloutStrategy', field), strategy[field]);
      }
      for (const [index, partition] of (strategy.partitions ?? []).entries()) {
        yield* checkLimit(
          below(site, 'rolloutStrategy', 'partitions', index, 'maxUnavailable'),
          partition.maxUnavailable,
        );
      }
      if (strategy.maxNew !== undefined && strategy.maxNew <= 0) {
        yield {
          site: below(site, 'rolloutStrategy', 'maxNew'),
          message: `maxNew ${strategy.maxNew} installs nothing`,
          consequence: 'Fleet creates no BundleDeployment, so the bundle never reaches a new cluster.',
          fix: 'remove it, or write 1 or more',
        };
      }
    }
  },
};
