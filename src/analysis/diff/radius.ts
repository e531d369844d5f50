import type { ChangeRadius } from '../../model/change';
import { Run } from '../../model/run';
import type { UnitOutline } from '../../model/unit';
import { isKnown, isPlanned } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import { blastRadiusOf } from '../blast-radius';

/** The changed targets that start before any of them has finished. The others are already up to date. */
function startedFirst(unit: UnitOutline, graph: UnitGraph, changed: ReadonlySet<string>): Set<string> {
  const run = new Run(unit, graph, false);
  for (const [target, name] of run.names.entries()) {
    if (changed.has(name)) continue;
    run.start(target);
    run.finish(target, true);
  }
  const started = run.advance().map((target) => run.names[target]);
  return new Set(started.filter((name) => changed.has(name)));
}

/** In a race, each step that takes part in it fills its slots without waiting for the steps before it. */
function reachedInRace(
  { steps, race }: UnitOutline,
  changed: ReadonlySet<string>,
  inOrder: ReadonlySet<string>,
): number {
  const racing = new Set(race?.targets);
  const counts = steps.map(({ targets, limit }) => {
    const takesPart = targets.some((name) => racing.has(name));
    const count = targets.filter((name) => (takesPart ? changed : inOrder).has(name)).length;
    return takesPart ? Math.min(count, limit.value ?? count) : count;
  });
  return counts.reduce((sum, count) => sum + count, 0);
}

/** How far a change gets if it fails on each of the `changed` targets. */
export function radiusOfChange(
  unit: UnitOutline,
  graph: UnitGraph,
  changed: ReadonlySet<string>,
): ChangeRadius | undefined {
  if (changed.size === 0 || !isPlanned(unit) || !isKnown(unit)) return undefined;
  if (unit.type.stepsHold === 'progress') {
    const radius = blastRadiusOf(unit, graph);
    return radius && { update: radius.update, total: radius.total };
  }
  // Git has already decided which targets of such a unit get the change.
  if (unit.promotion) return { update: changed.size, total: changed.size };
  const inOrder = startedFirst(unit, graph, changed);
  // The race of a unit that contains others is about their files, which are not a change to the unit itself.
  const inRace = unit.race && unit.type.stepsHold === 'targets' ? reachedInRace(unit, changed, inOrder) : 0;
  return { update: inOrder.size, inRace: inRace > inOrder.size ? inRace : undefined, total: changed.size };
}
