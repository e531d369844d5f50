import { unitGraphOf } from '../../analysis/units';
import { nearest, quote } from '../../base/text';
import { chart, GIT_REPO, program, unnamedChart } from '../../engines/samples';
import type { Absence, Edge } from '../../model/edge';
import type { Rule } from '../../model/rule';
import type { Unit } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';

/** The advice to give if the edge's engine has no advice of its own. */
function defaultAbsence({ text }: Edge, unit: Unit, graph: UnitGraph): Absence {
  const names = graph.units.filter((other) => other.type === unit.type && other !== unit).map(({ name }) => name);
  const intended = nearest(text, names);
  return {
    isLikelyMistake: intended !== undefined,
    consequence: 'Unless another repository deploys the dependency, the unit that needs it waits forever.',
    fix: intended ? `write ${quote(intended)}, if that is what you meant` : 'check that another repository deploys it',
  };
}

export const rule: Rule = {
  id: 'graph/missing',
  severity: 'error',
  summary: 'a dependency or strategy reference that matches nothing',
  consequence: 'The unit is deployed without its dependency or strategy, or it waits forever.',
  fix: 'correct the name or selector',
  details:
    'A selector without `blockOnEmpty` gives a warning. A Fleet dependency may be in another repository. So the finding is a warning if you seem to mean a bundle in this repository, and info otherwise.',
  upstream: 'Fleet 0.16.1, `checkDependency` in internal/cmd/agent/deployer/deployer.go',
  placeholders: 'nested',
  yieldsTo: ['fleet/depends-on'],
  examples: () => [
    {
      files: {
        'apps/api/fleet.yaml': chart('api', 'dependsOn: [{ name: db }]\n'),
        'apps/db/fleet.yaml': unnamedChart('db'),
        'gitrepo.yaml': GIT_REPO,
      },
      repair: ['{ name: db }', '{ name: edge-apps-db }'],
    },
    {
      files: program(`const root = new waves.AppOfApps(app, 'root');
new waves.Application(root, 'database', { source });
new waves.Application(root, 'api', { source, dependsOn: [{ names: ['databse'], blockOnEmpty: true }] });`),
      repair: ['databse', 'database'],
    },
  ],
  nearMisses: () => [
    {
      why: 'No fleet.yaml contains the name, but Fleet makes that name from the GitRepo and the folder of a bundle.',
      files: {
        'apps/api/fleet.yaml': chart('api', 'dependsOn: [{ name: edge-apps-data-db }]\n'),
        'apps/data/db/fleet.yaml': unnamedChart('db'),
        'gitrepo.yaml': GIT_REPO,
      },
    },
    {
      why: 'The name in a selector is a pattern, and it matches an Application.',
      files: program(`const root = new waves.AppOfApps(app, 'root');
new waves.Application(root, 'database', { source });
new waves.Application(root, 'api', { source, dependsOn: [{ names: ['data*'], blockOnEmpty: true }] });`),
    },
  ],
  *check(repository) {
    const graph = unitGraphOf(repository);
    for (const unit of graph.units) {
      for (const edge of graph.dependenciesOf(unit)) {
        if (edge.to.length > 0 || edge.isNeverMet) continue;
        const absence = edge.explainAbsence ? edge.explainAbsence() : defaultAbsence(edge, unit, graph);
        if (!absence) continue;
        yield {
          site: edge.at,
          severity: absence.isLikelyMistake ? 'warning' : 'info',
          message: `${unit.name} depends on ${edge.text}, which matches no ${unit.type.words.unit} in this repository`,
          consequence: absence.consequence,
          fix: absence.fix,
        };
      }
    }
  },
};
