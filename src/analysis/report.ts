import type { Glob } from '../base/glob';
import type { Position } from '../base/position';
import type { Finding } from '../model/finding';
import { type Rollout, targetsOf } from '../model/rollout';
import type { IndexedRepository } from '../repository/repository';
import { type Graph, graphOf } from './graph';
import { type Diagram, layOut } from './layout';
import { located, modelsOf, rolloutsOf, selectedRollouts } from './models';
import { related } from './simulate';

export interface ReportedRollout extends Rollout<Position> {
  /** Pairs of a target and the cluster that it deploys to, where the two names differ. */
  readonly clusters: readonly (readonly [string, string])[];
  /** False for one that is here only because the simulation needs it. */
  readonly selected: boolean;
}

/** All that the report's page knows. */
export interface ReportData {
  readonly rollouts: readonly ReportedRollout[];
  readonly graph: Graph;
  readonly diagrams: readonly Diagram[];
  readonly findings: readonly Finding[];
}

export function reportOf(repository: IndexedRepository, only: Glob, findings: readonly Finding[]): ReportData {
  const [wanted, all] = [selectedRollouts(repository, only), rolloutsOf(repository)];
  const [selected, needed] = [new Set(wanted), new Set(related(all, wanted).flat())];
  const rollouts = modelsOf(repository)
    .filter(({ rollout }) => needed.has(rollout))
    .map(({ rollout, clusterOf }) => ({
      ...located(rollout),
      clusters: targetsOf(rollout)
        .map((target) => [target, clusterOf?.(target) ?? target] as const)
        .filter(([target, cluster]) => target !== cluster),
      selected: selected.has(rollout),
    }));
  const graph = graphOf(wanted, all);
  return { rollouts, graph, diagrams: layOut(graph), findings };
}
