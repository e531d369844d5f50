// Pairs each target before a change with the same target after it.

import { reachable } from '../../../base/connected';
import { cached, groupBy, unique } from '../../../base/data';
import type { Document } from '../../../kube/manifest';
import type { UnitPair } from '../../../model/change';
import type { Deployer } from '../../../model/deployer';
import type { Renderable } from '../../../model/rendering';
import type { Place } from '../../../model/resource-change';
import type { TargetSpec } from '../../../model/target';
import type { Unit } from '../../../model/unit';
import { declaringObject } from '../../../repository/placements';
import type { IndexedRepository } from '../../../repository/repository';
import type { Sides } from '../../../repository/sides';
import { unitGraphOf } from '../../units';
import { hasNamesake } from '../namesakes';

/** One target on one side of a change. */
export interface TargetSide {
  readonly repository: IndexedRepository;
  readonly spec: TargetSpec;
  /** It is absent if the targets of the unit cannot be listed, or if its controller skips this one. */
  readonly renderable?: Renderable;
  /** The name that `waves render` shows. */
  readonly name: string;
  readonly cluster?: string;
}

export interface TargetPair {
  readonly pair: UnitPair;
  readonly deployer: Deployer;
  /** The side after the change, or before it if the target is gone. */
  readonly own: TargetSide;
  readonly before?: TargetSide;
  readonly after?: TargetSide;
}

const renderablesByUnit = cached((side: IndexedRepository) => groupBy(side.renderables(), ({ unit }) => unit));

/** The object whose removal deletes a unit. For a bundle, that is its GitRepo. */
export function declarationOf(side: IndexedRepository, unit: Unit): Document {
  const renderable = renderablesByUnit(side).get(unit.id)?.[0];
  return renderable ? declaringObject(renderable) : unit.document;
}

/** The targets that deploy each object of an engine. A target that deploys its own object does not count. */
export const ownersIn = cached((side: IndexedRepository): ReadonlyMap<Document, readonly Renderable[]> => {
  const declared = new Set(side.documents());
  const pairs = [...side.following().parents].flatMap(([renderable, { resources }]) =>
    resources
      .filter((resource) => declared.has(resource) && resource !== renderable.document)
      .map((resource) => ({ resource, renderable })),
  );
  const groups = [...groupBy(pairs, ({ resource }) => resource)];
  return new Map(groups.map(([resource, same]) => [resource, same.map(({ renderable }) => renderable)]));
});

/** The outermost target above a target, or that target itself. */
export function rootOf(side: IndexedRepository, renderable: Renderable): Renderable {
  const chain = reachable([renderable], (inner) => ownersIn(side).get(declaringObject(inner))?.slice(0, 1));
  return [...chain][chain.size - 1];
}

const repeatedNames = cached((side: IndexedRepository): Set<string> => {
  const names = side.renderables().flatMap(({ targets }) => targets.map(({ name }) => name));
  return new Set([...groupBy(names, (name) => name)].flatMap(([name, same]) => (same.length > 1 ? name : [])));
});

/** The name of the root above a target, or of the kustomization or file that has it. */
function rootNameOf({ repository, renderable }: TargetSide): string | undefined {
  if (!renderable) return undefined;
  const root = rootOf(repository, renderable);
  return root === renderable ? (root.document.renderedBy?.name ?? root.document.file) : root.targets[0]?.name;
}

export function placeOf({ own, pair }: TargetPair, sides: Sides): Place {
  const isRepeated = [sides.before, sides.after].some((side) => repeatedNames(side).has(own.name));
  if (!isRepeated) return { target: own.name };
  const needsNamespace = hasNamesake(pair, unitGraphOf(sides.before), unitGraphOf(sides.after));
  return { target: own.name, root: rootNameOf(own), namespace: needsNamespace ? pair.unit.namespace : undefined };
}

function sideFinder(repository: IndexedRepository, unit: Unit, { hasUnknownTargets }: UnitPair) {
  const entries = (renderablesByUnit(repository).get(unit.id) ?? []).flatMap((renderable) =>
    renderable.targets.map(({ name, cluster }) => ({ renderable, name, cluster })),
  );
  const byName = new Map(entries.map((entry) => [unit.type.targetsAreClusters ? entry.cluster : entry.name, entry]));
  // A unit whose targets cannot be listed may still have one renderable that stands for all of them.
  const forAll = unit.targets.value ? undefined : entries[0];
  return (spec: TargetSpec): TargetSide => ({
    repository,
    spec,
    name: hasUnknownTargets ? unit.name : spec.name,
    ...(hasUnknownTargets ? forAll : byName.get(spec.name)),
  });
}

/** The targets of one unit, on either side. */
export function targetPairsOf(pair: UnitPair, sides: Sides): TargetPair[] {
  const { deployer } = pair.unit;
  if (!deployer) return [];
  const oldSide = sideFinder(sides.before, pair.before ?? pair.unit, pair);
  const newSide = sideFinder(sides.after, pair.after ?? pair.unit, pair);
  const pairOf = (own: TargetSide, rest: Pick<TargetPair, 'before' | 'after'>): TargetPair => ({
    pair,
    deployer,
    own,
    ...rest,
  });
  return [
    ...pair.kept.map(([old, now]) => {
      const after = newSide(now);
      return pairOf(after, { before: oldSide(old), after });
    }),
    ...pair.created.map(newSide).map((after) => pairOf(after, { after })),
    ...pair.removed.map(oldSide).map((before) => pairOf(before, { before })),
  ];
}

/** Whether a target is gone from Git, and nothing deletes it. */
export function isLeftRunning({ pair, after }: TargetPair): boolean {
  return !after && Boolean(pair.whyLeft || pair.after?.definition().keepsUnlistedTargets);
}

/** The distinct renderables of some targets on one side. */
export function renderablesOf(targets: readonly TargetPair[], side: 'before' | 'after'): Renderable[] {
  return unique(targets.flatMap((target) => target[side]?.renderable ?? []));
}
