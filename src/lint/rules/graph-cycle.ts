import { cyclicEdges } from '../../base/graph';
import type { Bundle } from '../../engines/fleet/bundles';
import { bundleModels } from '../../engines/fleet/read';
import { chart, program } from '../../engines/samples';
import { FLEET_AGENT } from '../../engines/support';
import { cycleReports } from '../../model/cycles';
import type { Rule } from '../../model/rule';

export const rule: Rule = {
  id: 'graph/cycle',
  severity: 'error',
  summary: 'dependencies that form a cycle',
  consequence: 'Each waits for the next, so none of them is ever deployed.',
  fix: 'remove one of these dependencies; what both sides need, such as CRDs, can go in a third that they depend on',
  upstream: FLEET_AGENT,
  examples: () => [
    {
      files: {
        'db/fleet.yaml': chart('db', 'dependsOn: [{ name: api }]\n'),
        'api/fleet.yaml': chart('api', 'dependsOn: [{ name: db }]\n'),
      },
      repair: ['dependsOn: [{ name: api }]\n', ''],
    },
    {
      files: program(`const root = new waves.AppOfApps(app, 'root');
const db = new waves.Application(root, 'db', { source });
const api = new waves.Application(root, 'api', { source, dependsOn: [db] });
db.addDependsOn(api);`),
      repair: ['db.addDependsOn(api);\n', ''],
    },
  ],
  check(repository) {
    const models = new Map(bundleModels(repository).map((model) => [model.bundle, model]));
    const edges = [...models.values()].flatMap((from) =>
      from.needs.flatMap(({ matches, site, reference }) => {
        // Names repeat across sites, and a selector sees only what is on the same cluster.
        const isCertain = (to: Bundle): boolean =>
          to === from.bundle ||
          matches.length === 1 ||
          (reference.selector !== undefined && to.gitRepo !== undefined && to.gitRepo === from.bundle.gitRepo);
        return matches.filter(isCertain).map((to) => ({ from: from.bundle, to, site }));
      }),
    );
    const meet = ({ from, to }: (typeof edges)[number]): boolean => {
      const [mine, theirs] = [from, to].map((bundle) =>
        models.get(bundle)?.targets?.map(({ cluster }) => cluster.name),
      );
      const served = new Set(theirs);
      return !mine?.length || !theirs?.length || mine.some((name) => served.has(name));
    };
    return cycleReports(cyclicEdges<Bundle, (typeof edges)[number]>(edges).filter(meet));
  },
};
