import { Run } from '../model/run';
import type { UnitOutline } from '../model/unit';
import { isKnown, isPlanned, targetNamesOf } from '../model/unit';
import type { UnitGraph } from '../model/unit-graph';
import type { BlastRadius } from '../model/unit-type';

/** The targets that a release which fails everywhere reaches. Nothing becomes healthy, so all start in the first round. */
export function reachedTargets(unit: UnitOutline, graph: UnitGraph, firstInstall: boolean): string[] {
  const run = new Run(unit, graph, firstInstall);
  return run.advance().map((target) => run.names[target]);
}

export function blastRadiusOf(unit: UnitOutline, graph: UnitGraph): BlastRadius | undefined {
  if (!isPlanned(unit) || !isKnown(unit)) return undefined;
  if (unit.type.blastRadius) return unit.type.blastRadius(unit);
  const inOrder = reachedTargets(unit, graph, false);
  return {
    update: inOrder.length,
    inRace: unit.race && new Set([...inOrder, ...unit.race.targets]).size,
    firstInstall: reachedTargets(unit, graph, true).length,
    total: targetNamesOf(unit).length,
  };
}
