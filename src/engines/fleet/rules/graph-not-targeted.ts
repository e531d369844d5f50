import { formatList } from '../../../base/text';
import { infoIf } from '../../../model/finding';
import type { Rule } from '../../../model/rule';
import { chart, ESTATE } from '../../samples';
import type { BundleUnit } from '../read-bundles';
import { bundleUnitsByBundle } from '../read-bundles';
import { mayHaveUnseenClusters, targetedBundles } from './subjects';
import { FLEET_AGENT } from './upstream';

const NARROW = 'overrideTargets: [{ clusterSelector: { matchLabels: { env: prod } } }]\n';

export const rule: Rule = {
  id: 'graph/not-targeted',
  severity: 'error',
  summary: "a Fleet dependency that is absent from some of the dependent's clusters",
  consequence: 'Each cluster checks dependencies for itself, so those wait for ever, and hold their slots meanwhile.',
  fix: 'deploy the dependency to those clusters too, or stop targeting them with this bundle',
  upstream: FLEET_AGENT,
  yieldsTo: ['fleet/selector'],
  placeholders: 'nested',
  examples: () => [
    {
      files: {
        'apps/db/fleet.yaml': chart('db', NARROW),
        'apps/api/fleet.yaml': chart('api', 'dependsOn: [{ name: db }]\n'),
        ...ESTATE,
      },
      repair: [NARROW, ''],
    },
  ],
  *check(repository) {
    const unitOf = bundleUnitsByBundle(repository);
    for (const unit of targetedBundles(repository)) {
      const { bundle, needs, clusters = [] } = unit;
      const mayBeEverywhere = (other: BundleUnit): boolean =>
        !other.clusters ||
        other.targets.error !== undefined ||
        (other.members === unit.members && other.clusters.length === other.members?.length);
      for (const { text, site, matches } of needs) {
        const dependencies = matches.flatMap((match) => unitOf.get(match) ?? []);
        if (dependencies.length === 0 || dependencies.some(mayBeEverywhere)) continue;
        const served = new Set(
          dependencies.flatMap((other) => other.clusters?.map(({ cluster }) => cluster.name) ?? []),
        );
        const lacking = clusters.map(({ cluster }) => cluster.name).filter((name) => !served.has(name));
        if (lacking.length === 0) continue;
        const hasAssumedTargets = !bundle.gitRepo && !bundle.manifest.value.overrideTargets;
        yield {
          site,
          message: `${bundle.name} depends on ${text}, which is not deployed to ${lacking.length} of its clusters: ${formatList(lacking)}`,
          ...infoIf(hasAssumedTargets || dependencies.some((other) => mayHaveUnseenClusters(repository, other))),
        };
      }
    }
  },
};
