import { canonical, groupBy, unique } from '../../base/data';
import type { Labels } from '../../kube/types';
import type { EdgeChange, Move, UnitPair } from '../../model/change';
import type { Unit } from '../../model/unit';
import { pacingOf } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import { editsBetween } from './fields';
import { memberRenamer } from './namesakes';

/** A unit with steps on one side of a change, and the graph of that side. */
export interface Side {
  readonly unit: Unit;
  readonly graph: UnitGraph;
}

export const NO_STEP = 'no step';

/** Each target's step, in words. If a gate may keep steps out of the manifest, the declared steps count. */
function stepsByTarget(unit: Unit): Map<string, string> {
  const { type, unmatched } = unit;
  const steps = unit.definition().declaredSteps ?? unit.steps;
  const result = new Map<string, string>();
  for (const name of unmatched) result.set(name, NO_STEP);
  // Backwards, so that a target in several steps ends up with its first.
  for (const step of steps.toReversed()) {
    const text = type.words.step(step.name);
    for (const name of step.targets) result.set(name, text);
  }
  return result;
}

/** The names that each target of a unit depends on. */
function dependenciesByTarget({ unit, graph }: Side): Map<string, string[]> {
  const edges = graph.targetDependenciesOf(unit);
  return new Map(edges.map(({ from, to }) => [from.target ?? '', to.flatMap(({ target }) => target ?? [])]));
}

function dependencyPairs(side: Side): [dependent: string, dependency: string][] {
  const pairs: [string, string][] = [];
  for (const [target, names] of dependenciesByTarget(side)) for (const name of names) pairs.push([target, name]);
  for (const { text } of side.graph.dependenciesOf(side.unit)) pairs.push([side.unit.name, text]);
  return pairs;
}

export function edgeChanges(before: Side, after: Side): EdgeChange[] {
  const newNameOf = memberRenamer(before, after);
  const old = dependencyPairs(before).map((pair) => pair.map(newNameOf));
  const now = dependencyPairs(after);
  const onlyIn = (pairs: readonly string[][], others: readonly string[][], added: boolean): EdgeChange[] => {
    const known = new Set(others.map(canonical));
    return pairs
      .filter((pair) => !known.has(canonical(pair)))
      .map(([dependent, dependency]) => ({ dependent, dependency, added }));
  };
  return [...onlyIn(now, old, true), ...onlyIn(old, now, false)];
}

/** The edits to those of a target's labels that some step selects on. */
function labelEdits(selectors: string, before: Labels = {}, after: Labels = {}): string[] {
  const keys = unique([...Object.keys(before), ...Object.keys(after)]);
  return keys
    .filter((key) => before[key] !== after[key] && selectors.includes(key))
    .map((key) => {
      const [edit] = editsBetween({ label: before[key] }, { label: after[key] });
      return `label ${key} changed from ${edit.before ?? 'unset'} to ${edit.after ?? 'unset'}`;
    });
}

/** The targets that are in another step after the change, and why. */
export function movesOf({ kept }: UnitPair, before: Side, after: Side, edges: readonly EdgeChange[]): Move[] {
  // A stack has a step for each level under RollingSync, and only its stages with releases.
  const hasOtherKindOfSteps = Boolean(before.unit.promotion?.components) !== Boolean(after.unit.promotion?.components);
  if (hasOtherKindOfSteps) return [];
  const newNameOf = memberRenamer(before, after);
  const old = new Map([...stepsByTarget(before.unit)].map(([target, step]) => [newNameOf(target), step]));
  const now = stepsByTarget(after.unit);
  const specs = new Map(kept.map((pair) => [pair[1].name, pair]));
  const checkpoints = [before, after].flatMap(({ unit }) => pacingOf(unit).checkpoints);
  const selectors = checkpoints.map(({ selector }) => selector).join(' ');
  const dependencies = dependenciesByTarget(after);
  const withNewDependencies = new Set(
    after.unit.type.stepsHold === 'units' ? edges.map(({ dependent }) => dependent) : [],
  );
  const whyMoved = (target: string): string => {
    if (withNewDependencies.has(target)) return 'its dependencies changed';
    if (dependencies.get(target)?.some((name) => old.get(name) !== now.get(name)))
      return 'one of its dependencies moved';
    const [oldSpec, newSpec] = specs.get(target) ?? [];
    return labelEdits(selectors, oldSpec?.labels, newSpec?.labels).join(', ') || after.unit.type.words.stepsChanged;
  };
  const moved = [...now].flatMap(([target, to]) => {
    const from = old.get(target) ?? to;
    if (from === to) return [];
    return [{ target, from, to, why: whyMoved(target) }];
  });
  return [...groupBy(moved, ({ from, to, why }) => canonical([from, to, why])).values()].map((same) => {
    const [{ from, to, why }] = same;
    return { targets: same.map(({ target }) => target).sort(), from, to, why };
  });
}
