import { anyNameGlob, nameGlob } from '../base/glob';
import type { Unit, UnitOutline } from '../model/unit';
import { targetNamesOf } from '../model/unit';
import { UnitGraph } from '../model/unit-graph';
import type { Simulation } from './simulate';
import type { Scenario } from './simulator';

/**
 * A glob matches the name of a target. A glob with a `/` matches `UNIT/TARGET`.
 * If a unit's steps only measure the progress of one target, the unit's name is used as the target's name.
 */
export function targetGlobs(patterns: readonly string[] = []): NonNullable<Scenario['fails']> {
  const plain = anyNameGlob(patterns.filter((pattern) => !pattern.includes('/')));
  const qualified = anyNameGlob(patterns.filter((pattern) => pattern.includes('/')));
  return ({ type, name }, target) =>
    plain(type.stepsHold === 'progress' ? name : target) || qualified(`${name}/${target}`);
}

/** Approves the gates that `patterns` name. Returns the new graph, and the patterns that name no gate. */
export function withApprovals(
  graph: UnitGraph<Unit>,
  patterns: readonly string[],
): { readonly graph: UnitGraph; readonly unused: readonly string[] } {
  // A soak ends by itself, so the gate that stands for it is always opened.
  if (patterns.length === 0 && !graph.units.some(({ closedGate }) => closedGate?.isSoak)) return { graph, unused: [] };
  const unused = new Set(patterns);
  const globs = patterns.map((pattern) => ({ pattern, matches: nameGlob(pattern) }));
  const units = graph.units.map((unit) => {
    const isApproved = (names: readonly string[]): boolean => {
      const forms = names.flatMap((name) => [name, `${unit.name}/${name}`]);
      const used = globs.filter(({ pattern, matches }) => forms.some((form) => form === pattern || matches(form)));
      for (const { pattern } of used) unused.delete(pattern);
      return used.length > 0;
    };
    return unit.withGatesApproved?.(isApproved) ?? unit;
  });
  return { graph: new UnitGraph(units, graph.edges), unused: [...unused] };
}

/** Why a pattern for failing or offline targets had no effect. */
export type IdlePattern =
  { readonly cause: 'no-target' } | { readonly cause: 'behind-gate'; readonly unit: string; readonly gate: string };

/** `units` are those in which the pattern may match. */
export function whyIdle(
  pattern: string,
  units: readonly UnitOutline[],
  graph: UnitGraph,
  results: readonly Simulation[],
): IdlePattern | undefined {
  const matches = targetGlobs([pattern]);
  const byId = new Map(results.map((result) => [result.unit.id, result]));
  let hasMatch = false;
  for (const unit of units) {
    const awaited = graph.stepWaitsOf(unit).map(({ text }) => text);
    const targets = [...targetNamesOf(unit), ...awaited].filter((target) => matches(unit, target));
    if (targets.length === 0) continue;
    hasMatch = true;
    const result = byId.get(unit.id);
    if (result?.awaitsApproval === undefined) continue;
    const untouched = new Set(result.untouched);
    if (targets.every((target) => untouched.has(target)))
      return { cause: 'behind-gate', unit: unit.name, gate: result.awaitsApproval };
  }
  return hasMatch ? undefined : { cause: 'no-target' };
}

/** Removes a unit's assumption that a dependency becomes healthy, if one of `patterns` matches that dependency. */
export function withoutOverruledAssumptions(
  unit: UnitOutline,
  graph: UnitGraph,
  patterns: readonly string[],
): UnitOutline {
  const matches = targetGlobs(patterns);
  const overruled = graph.stepWaitsOf(unit).flatMap(({ text, assumption }) => (matches(unit, text) ? assumption : []));
  return { ...unit, assumptions: unit.assumptions.filter((text) => !overruled.includes(text)) };
}
