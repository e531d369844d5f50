// A unit that another target deploys is deleted only if that target prunes it, whatever happens to its file.
import { groupBy, once, remember } from '../../base/data';
import { isWithin } from '../../base/tree';
import type { Document } from '../../kube/manifest';
import type { UnitPair } from '../../model/change';
import type { ResourceEffect } from '../../model/resource-change';
import type { Unit } from '../../model/unit';
import type { IndexedRepository } from '../../repository/repository';
import type { Sides } from '../../repository/sides';
import { unitGraphOf } from '../units';
import { MOST_ROUNDS, pairOf, templateOf } from './pairs';
import type { ResourceComparer } from './resources';
import { inputsOf, planOf } from './resources/inputs';
import { declarationOf, ownersIn, type TargetPair } from './resources/targets';
import { withSharedUnits } from './shared-units';

/** What the owners of a unit's object do with it, if all of them drop it. */
function removalOf(effects: readonly ResourceEffect[], ownerCount: number): ResourceEffect | undefined {
  if (effects.length < ownerCount || effects.some(({ transfer }) => transfer)) return undefined;
  return effects.find(({ change }) => change === 'pruned') ?? effects[0];
}

/** A file that nothing deploys may be only a copy of what a target deploys, such as the root for a first install. */
function copyTest({ after }: Sides): (unit: Unit) => boolean {
  const keyOf = (unit: Unit): string => [unit.document.subject, unit.namespace, templateOf(unit).identity].join('\0');
  const deployed = unitGraphOf(after).units.filter(({ document }) => ownersIn(after).has(document));
  const keys = new Set(deployed.map(keyOf));
  return (unit) => keys.has(keyOf(unit));
}

/** An object that is commented out of its kustomization does not run, unless a target deploys its file directly. */
function isSwitchedOff(side: IndexedRepository, { document }: Unit): boolean {
  return document.kind !== '' && side.roles().isSwitchedOff(document.file) && !ownersIn(side).has(document);
}

class Ownership {
  private readonly variants = new Map<UnitPair, Map<string, UnitPair[]>>();

  constructor(private readonly sides: Sides) {}

  private variantOf(pair: UnitPair, before: Unit, removal: ResourceEffect): UnitPair[] {
    const { after } = pair;
    const hasNewOwner = after && ownersIn(this.sides.after).has(declarationOf(this.sides.after, after));
    const created = after && hasNewOwner ? [pairOf(after, undefined, after)] : [];
    if (removal.change === 'pruned') return after ? [pairOf(before, before), ...created] : [pair];
    // The object that stays, such as a GitRepo, still removes a unit whose own file is gone.
    const isFileGone = this.sides.after.tree.read(before.file) === undefined;
    if (isFileGone && declarationOf(this.sides.before, before) !== before.document) return [pair];
    // Its file is still there, and the unit still runs. Only its owner lets go of it.
    if (after && !hasNewOwner) return [pair];
    return [{ ...pairOf(before, before), whyLeft: removal.reason }, ...created];
  }

  /** The same pair always gives the same objects for the same removal, so that what is cached for them is found again. */
  settle(pair: UnitPair, removals: ReadonlyMap<Document | undefined, readonly ResourceEffect[]>): UnitPair[] {
    const { before } = pair;
    if (!before) return [pair];
    const declaration = declarationOf(this.sides.before, before);
    const owners = ownersIn(this.sides.before).get(declaration) ?? [];
    const ownerCount = owners.reduce((sum, { targets }) => sum + targets.length, 0);
    const removal = removalOf(removals.get(declaration) ?? [], ownerCount);
    if (!removal) return [pair];
    const known = remember(this.variants, pair, () => new Map());
    return remember(known, `${removal.change} ${removal.reason}`, () => this.variantOf(pair, before, removal));
  }
}

/** The owner of a deleted unit may be a target that cannot be rendered. Its policy still says whether it prunes. */
function withUnrenderedOwner(pair: UnitPair, targets: () => readonly TargetPair[]): UnitPair {
  const { document, file } = pair.unit;
  const fates = targets().flatMap(({ deployer, before, after }) =>
    before && after && inputsOf(before).some((path) => isWithin(file, path))
      ? deployer.fateOf(document, { before: before.spec, after: after.spec, hasNewFiles: true })
      : [],
  );
  return fates.length > 0 && fates.every(({ isDeleted }) => !isDeleted) ? { ...pair, whyLeft: fates[0].reason } : pair;
}

/** The pairs of the units that no rendered target deploys, corrected as far as that is possible. */
function settleUnowned(matched: readonly UnitPair[], sides: Sides, comparer: ResourceComparer): UnitPair[] {
  const isCopy = copyTest(sides);
  const unrendered = once(() =>
    matched.flatMap(comparer.targetsOf).filter(({ before }) => {
      const followed = before?.renderable && sides.before.followed(before.renderable);
      const plan = planOf(before);
      // A job that was not followed makes no unit.
      return followed ? followed.unknown : plan?.rendering.unknown && plan.jobs.length === 0;
    }),
  );
  return matched.flatMap((pair) => {
    const { before, after } = pair;
    if (before && isSwitchedOff(sides.before, before))
      return after && !isSwitchedOff(sides.after, after) ? pairOf(after, undefined, after) : [];
    if (!before || after || ownersIn(sides.before).has(declarationOf(sides.before, before))) return pair;
    return isCopy(before) ? [] : withUnrenderedOwner(pair, unrendered);
  });
}

/** Corrects the pairs by what the targets that deploy their units really prune. */
export function settledPairs(matched: readonly UnitPair[], sides: Sides, comparer: ResourceComparer): UnitPair[] {
  const pairs = settleUnowned(withSharedUnits(matched, sides, comparer), sides, comparer);
  if (ownersIn(sides.before).size === 0) return pairs;

  const isParent = ({ before, after }: TargetPair): boolean =>
    [before, after].some((side) => side?.renderable && side.repository.followed(side.renderable));
  const ownership = new Ownership(sides);
  let settled = pairs;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const outcomes = comparer.compare(settled.flatMap(comparer.targetsOf).filter(isParent));
    const effects = outcomes.flatMap(({ effects }) => effects).filter(({ after }) => !after);
    const removals = groupBy(effects, ({ before }) => before);
    const next = pairs.flatMap((pair) => ownership.settle(pair, removals));
    if (next.length === settled.length && next.every((pair, index) => pair === settled[index])) break;
    settled = next;
  }
  return settled;
}
