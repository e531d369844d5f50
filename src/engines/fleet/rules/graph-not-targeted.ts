import { formatCount, formatList } from '../../../base/text';
import type { Rule } from '../../../model/rule';
import { chart, ESTATE } from '../../samples';
import { FLEET_AGENT, infoIf, mayHaveMore, targetedBundles } from '../../support';
import { bundleModels } from '../read';

const NARROW = 'overrideTargets: [{ clusterSelector: { matchLabels: { env: prod } } }]\n';

export const rule: Rule = {
  id: 'graph/not-targeted',
  severity: 'error',
  summary: "a Fleet dependency that is absent from some of the dependent's clusters",
  consequence: 'Each cluster checks dependencies for itself, so those wait for ever, and hold their slots meanwhile.',
  fix: 'deploy the dependency to those clusters too, or stop targeting them with this bundle',
  upstream: FLEET_AGENT,
  yieldsTo: ['fleet/selector'],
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
    const models = new Map(bundleModels(repository).map((model) => [model.bundle, model]));
    for (const model of targetedBundles(repository)) {
      const { bundle, needs, targets = [] } = model;
      for (const { text, site, matches } of needs) {
        const others = matches.flatMap((match) => models.get(match) ?? []);
        if (
          others.length === 0 ||
          others.some(
            (other) =>
              !other.targets ||
              other.rollout.error ||
              (other.members === model.members && other.targets.length === other.members?.length),
          )
        )
          continue;
        const served = new Set(others.flatMap((other) => other.targets?.map(({ cluster }) => cluster.name) ?? []));
        const lacking = targets.map(({ cluster }) => cluster.name).filter((name) => !served.has(name));
        const isGuessed = !bundle.gitRepo && !bundle.manifest.value.overrideTargets;
        if (lacking.length === 0) continue;
        const message = `${bundle.name} depends on ${text}, which is not deployed to ${formatCount(lacking.length, 'of its clusters', 'of its clusters')}: ${formatList(lacking)}`;
        yield { site, message, ...infoIf(isGuessed || others.some((other) => mayHaveMore(repository, other))) };
      }
    }
  },
};
