// Finds the parts of a change that do not wait for the steps, sync waves or dependencies which were meant to order them.

import { reachable } from '../../base/connected';
import { cached, dig, groupBy, isData, startsWith } from '../../base/data';
import type { Document } from '../../kube/manifest';
import type { ChangeSet, UnitChange } from '../../model/change';
import type { Edge } from '../../model/edge';
import type { ResourceEffect } from '../../model/resource-change';
import type { Step } from '../../model/step';
import type { Unit } from '../../model/unit';

/** A unit that starts at once, although its container has another part of the change in an earlier step. */
export interface EarlyStart {
  readonly names: readonly string[];
  /** The changed units of the earlier steps, without those that also start early. */
  readonly earlier: readonly string[];
}

/** The changes to a unit and to everything that it contains. */
function changesWithin(unit: Unit, { graph, changeOf }: ChangeSet): UnitChange[] {
  const units = reachable([unit], (outer) => {
    const edges = graph.edgesFrom(outer).filter(({ relation, holds }) => relation === 'contains' && holds !== 'never');
    return edges.flatMap((edge) => graph.unitsAt(edge));
  });
  return [...units].flatMap((inner) => changeOf(inner) ?? []);
}

const syncsByItself = ({ changedByFiles, kept }: UnitChange): boolean =>
  changedByFiles.length > 0 && kept.some(([, { isManual }]) => !isManual);

/** Of the children that sync by themselves, those that skip a changed child, and the children that they skip. */
interface Skips {
  readonly starters: readonly string[];
  readonly skipped: readonly string[];
}

/** In one step of a container: the children that deploy something new, and those that sync by themselves. */
interface ChangedStep {
  readonly changed: readonly string[];
  readonly selfSyncing: readonly string[];
}

/** Where only the steps are known, each child is meant to wait for all children of the earlier steps. */
function skipsBySteps(steps: readonly ChangedStep[]): Skips {
  const first = steps.findIndex(({ changed }) => changed.length > 0);
  const last = steps.findLastIndex(({ selfSyncing }) => selfSyncing.length > 0);
  if (first < 0 || last <= first) return { starters: [], skipped: [] };
  return {
    starters: steps.slice(first + 1).flatMap(({ selfSyncing }) => selfSyncing),
    skipped: steps.slice(0, last).flatMap(({ changed }) => changed),
  };
}

/** Each child is meant to wait for those that it depends on, directly or through others. Those are in earlier steps. */
function skipsByDependencies(steps: readonly ChangedStep[], edges: readonly Edge[]): Skips {
  const arcs = edges.flatMap(({ from, to }) => to.map(({ target }) => ({ waiter: from.target, awaited: target })));
  const byWaiter = groupBy(arcs, ({ waiter }) => waiter);
  const byAwaited = groupBy(arcs, ({ awaited }) => awaited);
  const awaitedBy = (name?: string): (string | undefined)[] => (byWaiter.get(name) ?? []).map(({ awaited }) => awaited);
  const waitersOf = (name?: string): (string | undefined)[] => (byAwaited.get(name) ?? []).map(({ waiter }) => waiter);
  const { starters, skipped } = skipsBySteps(steps);
  const waiting = reachable(skipped.flatMap(waitersOf), waitersOf);
  const awaited = reachable(starters.flatMap(awaitedBy), awaitedBy);
  return {
    starters: starters.filter((name) => waiting.has(name)),
    skipped: skipped.filter((name) => awaited.has(name)),
  };
}

function findEarlyStart(container: Unit, all: ChangeSet): EarlyStart | undefined {
  const edges = all.graph
    .edgesFrom(container)
    .filter(({ relation, holds }) => relation === 'contains' && holds !== 'never');
  const changesOf = new Map(
    edges.map((edge) => [edge.text, all.graph.unitsAt(edge).flatMap((unit) => changesWithin(unit, all))]),
  );
  const deploysSomething = ({ changed, created }: UnitChange): boolean => changed.length + created.length > 0;
  const steps = container.steps.map(({ targets }) => ({
    changed: targets.filter((target) => changesOf.get(target)?.some(deploysSomething)),
    selfSyncing: targets.filter((target) => changesOf.get(target)?.some(syncsByItself)),
  }));
  const dependencies = all.graph.targetDependenciesOf(container);
  const { starters, skipped } =
    dependencies.length > 0 ? skipsByDependencies(steps, dependencies) : skipsBySteps(steps);
  if (starters.length === 0 || skipped.length === 0) return undefined;
  const early = new Set(starters);
  return { names: starters, earlier: skipped.filter((name) => !early.has(name)) };
}

const earlyStartIn = cached((all: ChangeSet) => cached((container: Unit) => findEarlyStart(container, all)));

/** The units above a changed one whose steps the change goes round. */
export function bypassedContainers(change: UnitChange, all: ChangeSet): [Unit, EarlyStart][] {
  if (!change.after || !syncsByItself(change)) return [];
  return all.graph.containersOf(change.after).flatMap((container) => {
    const start = earlyStartIn(all)(container);
    return start ? [[container, start] as [Unit, EarlyStart]] : [];
  });
}

/** The steps that get a change at the same time, because each has its own pin and one commit moves several. */
export function stepsPromotedTogether({ before, after }: UnitChange): Step[] {
  if (!before || !after || after.race || after.promotion) return [];
  const old = new Map(before.steps.map(({ name, revisions }) => [name, revisions?.join()]));
  const moved = after.steps.filter(
    ({ name, revisions, isGate }) => !isGate && revisions && old.get(name) && old.get(name) !== revisions.join(),
  );
  return moved.length > 1 ? moved : [];
}

/** A dependency that the same change updates, and whose old version still counts as ready. */
export interface StaleDependency {
  readonly edge: Edge;
  readonly dependency: Unit;
  /** The change also adds the dependency. */
  readonly isNew: boolean;
  /** The targets on which the dependent unit can go first. */
  readonly targets: readonly string[];
}

function stepIndexes({ steps, isPaused, manual = [] }: Unit): Map<string, number> {
  const entries = isPaused ? [] : steps.flatMap(({ targets }, index) => targets.map((name) => [name, index] as const));
  const indexes = new Map(entries.toReversed());
  for (const name of manual) indexes.delete(name);
  return indexes;
}

export function staleDependencies(
  { after, changed, edges }: UnitChange,
  { graph, changeOf }: ChangeSet,
): StaleDependency[] {
  if (!after?.type.targetsAreClusters || changed.length === 0) return [];
  const own = stepIndexes(after);
  return graph.dependenciesOf(after).flatMap((edge) =>
    graph.unitsAt(edge).flatMap((dependency) => {
      const updated = new Set(changeOf(dependency)?.changed);
      if (updated.size === 0) return [];
      const isNew = edges.some(({ added, dependency: text }) => added && text === edge.text);
      const theirs = stepIndexes(dependency);
      // With the same steps, the two move side by side.
      const goesFirst = (name: string): boolean => (own.get(name) ?? Infinity) < (theirs.get(name) ?? Infinity);
      const targets = changed.filter((name) => updated.has(name) && (isNew || goesFirst(name)));
      return targets.length > 0 ? { edge, dependency, isNew, targets } : [];
    }),
  );
}

const editsBelow = ({ edits, derivedEdits }: ResourceEffect, ...path: string[]): boolean =>
  [...edits, ...derivedEdits].some((edit) => startsWith(edit.path, path));

function selects(service: Document | undefined, workload: Document | undefined): boolean {
  const selector = dig(service?.raw, 'spec', 'selector');
  const labels = dig(workload?.raw, 'spec', 'template', 'metadata', 'labels');
  return isData(selector) && Object.entries(selector).every(([key, value]) => dig(labels, key) === value);
}

const updatedWorkloads = cached(({ changes }: ChangeSet): ResourceEffect[] =>
  changes.flatMap(({ resources }) => resources.filter((effect) => editsBelow(effect, 'spec', 'template', 'spec'))),
);

/** Each Service that switches to a workload which ran beside the live one, and which the same change updates. */
export function switchesToUpdated(
  { resources }: UnitChange,
  all: ChangeSet,
): [service: ResourceEffect, workload: ResourceEffect][] {
  const switched = resources.filter((effect) => effect.kind === 'Service' && editsBelow(effect, 'spec', 'selector'));
  return switched.flatMap((service) => {
    const workload = updatedWorkloads(all).find(
      (other) =>
        other.namespace === service.namespace &&
        other.place.root === service.place.root &&
        selects(service.after, other.before) &&
        !selects(service.before, other.before),
    );
    return workload ? [[service, workload] as [ResourceEffect, ResourceEffect]] : [];
  });
}
