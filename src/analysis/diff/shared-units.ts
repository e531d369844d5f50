// Several roots or overlays may deploy one object, such as an Application in a base, which is then one unit. A change
// can give one of them a form of its own, or take that away. So a unit may be compared with several on the other side.
import { groupBy, remember, sortedBy, unique } from '../../base/data';
import { parentPath } from '../../base/tree';
import type { Document } from '../../kube/manifest';
import type { UnitPair } from '../../model/change';
import { isComplete, type Rendering } from '../../model/rendering';
import type { Unit } from '../../model/unit';
import type { IndexedRepository } from '../../repository/repository';
import type { Sides } from '../../repository/sides';
import { unitGraphOf } from '../units';
import { MOST_ROUNDS, nameKeyOf, pairOf } from './pairs';
import type { ResourceComparer } from './resources';
import { declarationOf, type TargetSide } from './resources/targets';

/** What one target or overlay makes, before and after the change. */
interface Made {
  readonly old?: Rendering;
  readonly now?: Rendering;
  readonly isByOverlay: boolean;
}

/** The kustomizations that no target deploys. One that includes no unit is not built, and counts as empty. */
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
  return files.map((_, index) => ({ old: old[index], now: now[index], isByOverlay: true }));
}

function madeBy(target: TargetSide | undefined): Rendering | undefined {
  return target?.renderable && target.repository.followed(target.renderable);
}

/** The kinds and names of the objects that a side has in several forms, or that several overlays make. */
function repeatedSubjectsIn(side: IndexedRepository): string[] {
  const fromOverlays = side.standalone().flatMap(({ rendering }) => rendering.resources);
  return [side.documents(), fromOverlays].flatMap((documents) =>
    [...groupBy(documents, ({ subject }) => subject)].flatMap(([subject, same]) => (same.length > 1 ? subject : [])),
  );
}

/** The units of one side whose objects have repeated subjects. The object of a bundle is its GitRepo. */
class RepeatedUnits {
  private readonly byObject: ReadonlyMap<Document, readonly Unit[]>;

  constructor(
    private readonly side: IndexedRepository,
    subjects: ReadonlySet<string>,
  ) {
    const units = unitGraphOf(side).units.filter((unit) => subjects.has(declarationOf(side, unit).subject));
    this.byObject = groupBy(units, (unit) => declarationOf(side, unit));
  }

  /** Those in a rendering, by name and namespace. */
  in({ resources }: Rendering): Map<string, Unit> {
    const units = resources.flatMap((resource) => this.byObject.get(resource) ?? []);
    return new Map(units.map((unit) => [`${nameKeyOf(unit)}\0${unit.namespace}`, unit]));
  }

  /**
   * Those of `units` that the other side of a change no longer or not yet has. If a target drops or adds a whole object,
   * the comparison of its resources already says what happens.
   */
  missingFrom(other: Rendering, units: readonly Unit[], { isByOverlay }: Made): Unit[] {
    if (units.length === 0 || !isComplete(other)) return [];
    const subjects = new Set(other.resources.map(({ subject }) => subject));
    return units.filter((unit) => {
      const object = declarationOf(this.side, unit);
      return subjects.has(object.subject) ? object !== unit.document : isByOverlay;
    });
  }
}

/** Corrects the pairs of the units whose objects repeat, so that each is compared with what its own owners had. */
export function withSharedUnits(
  matched: readonly UnitPair[],
  sides: Sides,
  comparer: ResourceComparer,
): readonly UnitPair[] {
  const subjects = new Set([sides.before, sides.after].flatMap(repeatedSubjectsIn));
  if (subjects.size === 0) return matched;
  const [oldUnits, newUnits] = [sides.before, sides.after].map((side) => new RepeatedUnits(side, subjects));

  // The same two units always give the same pair, so that what is cached for it is found again.
  const known = new Map<Unit | undefined, Map<Unit | undefined, UnitPair>>();
  const pairsFrom = (before?: Unit): Map<Unit | undefined, UnitPair> => remember(known, before, () => new Map());
  for (const pair of matched) pairsFrom(pair.before).set(pair.after, pair);
  const pairFor = (unit: Unit, before?: Unit, after?: Unit): UnitPair =>
    remember(pairsFrom(before), after, () => pairOf(unit, before, after));

  const pairsIn = (made: Made): UnitPair[] => {
    if (!made.old || !made.now) return [];
    const [old, now] = [oldUnits.in(made.old), newUnits.in(made.now)];
    const onlyIn = (own: Map<string, Unit>, other: Map<string, Unit>): Unit[] =>
      [...own].flatMap(([key, unit]) => (other.has(key) ? [] : unit));
    return [
      ...[...now].flatMap(([key, unit]) => (old.has(key) ? pairFor(unit, old.get(key), unit) : [])),
      ...oldUnits.missingFrom(made.now, onlyIn(old, now), made).map((unit) => pairFor(unit, unit)),
      ...newUnits.missingFrom(made.old, onlyIn(now, old), made).map((unit) => pairFor(unit, undefined, unit)),
    ];
  };

  const inOverlays = madeByOverlays(sides).flatMap(pairsIn);
  let pairs = new Set(matched);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const inTargets = [...pairs]
      .flatMap(comparer.targetsOf)
      .flatMap(({ before, after }) => pairsIn({ old: madeBy(before), now: madeBy(after), isByOverlay: false }));
    const linked = [...inTargets, ...inOverlays];
    const covered = new Set(linked.flatMap(({ before, after }) => [before, after]));
    const others = matched.filter(({ before, after }) => [before, after].some((unit) => unit && !covered.has(unit)));
    const next = new Set([...others, ...linked]);
    if (next.size === pairs.size && [...next].every((pair) => pairs.has(pair))) break;
    pairs = next;
  }
  return sortedBy([...pairs], ({ unit }) => nameKeyOf(unit));
}
