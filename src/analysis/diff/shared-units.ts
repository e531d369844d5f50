// Several roots or overlays may deploy one object, such as an Application in a base, which is then one unit. A change can
// give one of them a form of its own, or take that away. So a unit may be compared with several on the other side.
import { groupBy, remember, sortedBy, unique } from '../../base/data';
import { parentPath } from '../../base/tree';
import type { UnitPair } from '../../model/change';
import { isComplete, type Rendering } from '../../model/rendering';
import type { Unit } from '../../model/unit';
import type { IndexedRepository } from '../../repository/repository';
import type { Sides } from '../../repository/sides';
import { unitGraphOf } from '../units';
import { MOST_ROUNDS, nameKeyOf, pairOf } from './pairs';
import type { ResourceComparer } from './resources';
import type { TargetSide } from './resources/targets';

/** What one target or overlay makes, before and after the change. */
type Made = readonly [Rendering | undefined, Rendering | undefined];

function repeatedNamesIn(side: IndexedRepository): string[] {
  return [...groupBy(unitGraphOf(side).units, nameKeyOf)].flatMap(([key, same]) => (same.length > 1 ? key : []));
}

/** Returns a function that gives those of `wanted` that are in a rendering, by name and namespace. */
function unitFinder(wanted: readonly Unit[]): (made?: Rendering) => Map<string, Unit> {
  const byDocument = groupBy(wanted, ({ document }) => document);
  return (made) => {
    const units = (made?.resources ?? []).flatMap((resource) => byDocument.get(resource) ?? []);
    return new Map(units.map((unit) => [`${nameKeyOf(unit)}\0${unit.namespace}`, unit]));
  };
}

/** What the kustomizations make that no target deploys. One that includes no unit is not built, and counts as empty. */
function madeByOverlays({ before, after }: Sides): Made[] {
  const files = unique([before, after].flatMap((side) => side.standalone().map(({ renderable }) => renderable.id)));
  const [old, now] = [before, after].map((side) => {
    const built = new Map(side.standalone().map(({ renderable, rendering }) => [renderable.id, rendering]));
    const isOverlay = (file: string): boolean =>
      side.tree.read(file) !== undefined &&
      !side.roles().isUsed(file) &&
      !side.following().deployedPaths.has(parentPath(file));
    return files.map((file) => built.get(file) ?? (isOverlay(file) ? { resources: [] } : undefined));
  });
  return files.map((_, index) => [old[index], now[index]]);
}

function madeBy(target: TargetSide | undefined): Rendering | undefined {
  return target?.renderable && target.repository.followed(target.renderable);
}

/** Corrects the pairs of the units whose names repeat, so that each is compared with what its own owners had before. */
function pairedByOwner(matched: readonly UnitPair[], sides: Sides, comparer: ResourceComparer): UnitPair[] {
  const names = new Set([sides.before, sides.after].flatMap(repeatedNamesIn));
  if (names.size === 0) return [...matched];
  const [oldUnitsIn, newUnitsIn] = [sides.before, sides.after].map((side) =>
    unitFinder(unitGraphOf(side).units.filter((unit) => names.has(nameKeyOf(unit)))),
  );
  const known = new Map<Unit | undefined, Map<Unit | undefined, UnitPair>>();
  const pairsFrom = (before?: Unit): Map<Unit | undefined, UnitPair> => remember(known, before, () => new Map());
  for (const pair of matched) pairsFrom(pair.before).set(pair.after, pair);

  const pairsIn = ([old, now]: Made): UnitPair[] => {
    const oldUnits = oldUnitsIn(old);
    return [...newUnitsIn(now)].flatMap(([key, after]) => {
      const before = oldUnits.get(key);
      return before ? remember(pairsFrom(before), after, () => pairOf(after, before, after)) : [];
    });
  };

  const overlays = madeByOverlays(sides);
  let pairs = new Set(matched);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const owners = [...pairs].flatMap(comparer.targetsOf);
    const made = owners.map(({ before, after }): Made => [madeBy(before), madeBy(after)]);
    const linked = [...made, ...overlays].flatMap(pairsIn);
    const covered = new Set(linked.flatMap(({ before, after }) => [before, after]));
    const others = matched.filter(({ before, after }) => [before, after].some((unit) => unit && !covered.has(unit)));
    const next = new Set([...others, ...linked]);
    if (next.size === pairs.size && [...next].every((pair) => pairs.has(pair))) break;
    pairs = next;
  }
  return [...pairs];
}

/** The units that several kustomizations make, none of which a target deploys. */
function sharedByOverlays(side: IndexedRepository): Unit[] {
  const made = groupBy(
    side.standalone().flatMap(({ rendering }) => rendering.resources),
    (resource) => resource,
  );
  return unitGraphOf(side).units.filter(({ document }) => (made.get(document)?.length ?? 0) > 1);
}

/** A shared unit that one overlay drops or takes up is deleted or created there, although the others keep it. */
function pairsOfSingleOverlays(pairs: readonly UnitPair[], sides: Sides): UnitPair[] {
  const kept = new Set(pairs.flatMap(({ before, after }) => (before && after ? [before, after] : [])));
  const [oldSharedIn, newSharedIn] = [sides.before, sides.after].map((side) => unitFinder(sharedByOverlays(side)));
  const missingFrom = (other: Rendering, units: ReadonlyMap<string, Unit>): Unit[] => {
    const subjects = new Set(other.resources.map(({ subject }) => subject));
    return [...units.values()].filter((unit) => kept.has(unit) && !subjects.has(unit.document.subject));
  };
  return madeByOverlays(sides).flatMap(([old, now]) => {
    if (!old || !now || !isComplete(old) || !isComplete(now)) return [];
    return [
      ...missingFrom(now, oldSharedIn(old)).map((unit) => pairOf(unit, unit)),
      ...missingFrom(old, newSharedIn(now)).map((unit) => pairOf(unit, undefined, unit)),
    ];
  });
}

export function withSharedUnits(matched: readonly UnitPair[], sides: Sides, comparer: ResourceComparer): UnitPair[] {
  const pairs = pairedByOwner(matched, sides, comparer);
  return sortedBy([...pairs, ...pairsOfSingleOverlays(pairs, sides)], ({ unit }) => nameKeyOf(unit));
}
