// Recognizes a resource that leaves one target and joins another on the same cluster.
import { cached, groupBy } from '../../../base/data';
import type { Renderable } from '../../../model/rendering';
import type { ResourceEffect } from '../../../model/resource-change';
import type { IndexedRepository } from '../../../repository/repository';
import { isHook } from '../../resources/identity';
import { editsOfPair } from './contents';
import { refusedFields } from './immutable';
import { rootOf, type TargetPair, type TargetSide } from './targets';

export type EffectsByTarget = ReadonlyMap<TargetPair, readonly ResourceEffect[]>;

interface Entry {
  readonly target: TargetPair;
  readonly effect: ResourceEffect;
}

/** For each root, the names of the targets below it. */
const namesByRoot = cached((side: IndexedRepository): ReadonlyMap<Renderable, ReadonlySet<string>> => {
  const inner = side.renderables().filter((renderable) => rootOf(side, renderable) !== renderable);
  const groups = [...groupBy(inner, (renderable) => rootOf(side, renderable))];
  return new Map(
    groups.map(([root, all]) => [root, new Set(all.flatMap(({ targets }) => targets.map(({ name }) => name)))]),
  );
});

/** One controller cannot have two targets with one name. So roots that do have them are different installations. */
function areInstalledApart(from: TargetSide, to: TargetSide): boolean {
  if (!from.renderable || !to.renderable) return false;
  const oldRoot = rootOf(from.repository, from.renderable);
  const newRoot = rootOf(to.repository, to.renderable);
  const roots = namesByRoot(from.repository);
  const otherRoot = [...roots.keys()].find(({ id }) => id === newRoot.id);
  if (!otherRoot || otherRoot === oldRoot) return false;
  return [...(roots.get(oldRoot) ?? [])].some((name) => roots.get(otherRoot)?.has(name));
}

function withTransfer(effect: ResourceEffect, { place, after }: ResourceEffect): ResourceEffect {
  // A deleted target removes its resources at once, long before the new one can take them over.
  const isRace = effect.change === 'pruned' && effect.deployer.sparesAdopted && !effect.goesWithTarget;
  const { before } = effect;
  const survives = isRace || effect.change === 'left';
  const transfer = { to: place, document: after, isRace };
  if (!survives || !before || !after) return { ...effect, transfer };
  const edits = editsOfPair(before)(after);
  return { ...effect, transfer, edits, refused: refusedFields(before, after, edits) };
}

/** Marks both ends of each move. */
export function withTransfers(effects: EffectsByTarget): EffectsByTarget {
  const entries = [...effects].flatMap(([target, own]) => own.map((effect): Entry => ({ target, effect })));
  const keyOf = (side: TargetSide | undefined, { identity }: ResourceEffect): string => `${side?.cluster}\0${identity}`;
  const arrivals = groupBy(
    entries.filter(({ effect }) => effect.change === 'created'),
    ({ target, effect }) => keyOf(target.after, effect),
  );
  if (arrivals.size === 0) return effects;
  const replaced = new Map<ResourceEffect, ResourceEffect>();
  for (const { target, effect } of entries) {
    const from = target.before;
    if (!from || !effect.before || effect.after || isHook(effect.before)) continue;
    const arrival = arrivals
      .get(keyOf(from, effect))
      ?.find((other) => other.target !== target && !areInstalledApart(from, other.target.own));
    if (!arrival) continue;
    const moved = withTransfer(effect, arrival.effect);
    replaced.set(effect, moved);
    if (moved.change === 'left' || moved.transfer?.isRace)
      replaced.set(arrival.effect, { ...arrival.effect, isTakenOver: true });
  }
  return new Map([...effects].map(([target, own]) => [target, own.map((effect) => replaced.get(effect) ?? effect)]));
}
