import { unitGraphOf } from '../../analysis/units';
import { cyclicEdges } from '../../base/graph';
import { chart, program } from '../../engines/samples';
import type { Dependency } from '../../model/cycles';
import { cycleReports } from '../../model/cycles';
import type { Edge, Ref } from '../../model/edge';
import type { Rule } from '../../model/rule';
import type { Unit } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';

/** A dependency of one unit on another, with the edge that declares it. */
interface Wait extends Dependency<Unit> {
  readonly edge: Edge;
  readonly ref: Ref;
}

/** The units that `unit` is certain to wait for. */
function waitsOf(unit: Unit, graph: UnitGraph<Unit>): Wait[] {
  return graph.dependenciesOf(unit).flatMap((edge) =>
    edge.to.flatMap((ref) => {
      const other = ref.isUncertain ? undefined : graph.find(ref.unit);
      return other ? [{ from: unit, to: other, site: edge.at, edge, ref }] : [];
    }),
  );
}

export const rule: Rule = {
  id: 'graph/cycle',
  severity: 'error',
  summary: 'dependencies that form a cycle',
  consequence: 'Each one waits for the next, so none of them is ever deployed.',
  fix: 'remove one of these dependencies; if both sides need something, such as CRDs, move it to a third unit that both depend on',
  upstream: 'Fleet 0.16.1, `checkDependency` in internal/cmd/agent/deployer/deployer.go',
  placeholders: 'nested',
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
  nearMisses: () => [
    {
      why: 'A bundle depends on another both directly and through a third, but no dependency leads back.',
      files: {
        'db/fleet.yaml': chart('db'),
        'api/fleet.yaml': chart('api', 'dependsOn: [{ name: db }]\n'),
        'web/fleet.yaml': chart('web', 'dependsOn: [{ name: api }, { name: db }]\n'),
      },
    },
  ],
  check(repository) {
    const graph = unitGraphOf(repository);
    const waits = graph.units.flatMap((unit) => waitsOf(unit, graph));
    const cyclic = cyclicEdges<Unit, Wait>(waits);
    return cycleReports(cyclic.filter(({ edge, ref }) => edge.appliesTo?.(ref) ?? true));
  },
};
