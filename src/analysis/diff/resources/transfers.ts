// Recognizes a resource that leaves one target and joins another on the same cluster.
import { cached, groupBy } from '../../../base/data';
import type { Renderable } from '../../../model/rendering';
import type { ResourceEffect } from '../../../model/resource-change';
import type { IndexedRepository } from '../../../repository/repository';
import { isHook } from '../../resources/identity';
import { editsOfPair } from './contents';
import { refusedFields } from './immutable';
import type { LossTest } from './losses';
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

function withTransfer(effect: ResourceEffect, { target, effect: { place, after } }: Entry): ResourceEffect {
  // A deleted target removes its resources at once, long before the new one can take them over.
  const isRace = effect.change === 'pruned' && effect.deployer.sparesAdopted && !effect.goesWithTarget;
  const { before } = effect;
  const survives = isRace || effect.change === 'left';
  const transfer = {
    to: place,
    document: after,
    isRace,
    todo: target.before ? undefined : target.deployer.toAdoptOnInstall?.(target.own.spec),
  };
  if (!survives || !before || !after) return { ...effect, transfer };
  const edits = editsOfPair(before)(after);
  return { ...effect, transfer, edits, refused: refusedFields(before, after, edits) };
}

/** Names the Helm release of a target on its cluster, if the controller really installs one. */
function releaseKeyOf({ deployer }: TargetPair, { cluster, spec }: TargetSide): string | undefined {
  return deployer.reinstalls && `${cluster}\0${spec.helmRelease}`;
}

/** A new target with the release of a deleted one upgrades that release, which drops what it does not have. */
function inUpgrade(effect: ResourceEffect, { spec }: TargetSide, isLoss: LossTest): ResourceEffect {
  const { change, before, deployer } = effect;
  if (change !== 'left' || !before || !deployer.fateOf(before, { before: spec, after: spec }).isDeleted) return effect;
  const reason = 'a new target takes over its Helm release, and does not have it';
  return { ...effect, change: 'pruned', isLoss: isLoss(before), goesWithTarget: false, reason };
}

/** Marks both ends of each move. */
export function withTransfers(effects: EffectsByTarget, isLoss: LossTest): EffectsByTarget {
  const entries = [...effects].flatMap(([target, own]) => own.map((effect): Entry => ({ target, effect })));
  const keyOf = (side: TargetSide | undefined, { identity }: ResourceEffect): string => `${side?.cluster}\0${identity}`;
  const arrivals = groupBy(
    entries.filter(({ effect }) => effect.change === 'created'),
    ({ target, effect }) => keyOf(target.after, effect),
  );
  if (arrivals.size === 0) return effects;
  const inheritors = new Set<string | undefined>(
    [...effects.keys()].flatMap((target) => (target.before ? [] : (releaseKeyOf(target, target.own) ?? []))),
  );
  const replaced = new Map<ResourceEffect, ResourceEffect>();
  for (const { target, effect } of entries) {
    const from = target.before;
    if (!from || !effect.before || effect.after || isHook(effect.before)) continue;
    const arrival = arrivals
      .get(keyOf(from, effect))
      ?.find((other) => other.target !== target && !areInstalledApart(from, other.target.own));
    if (!arrival) {
      if (inheritors.has(releaseKeyOf(target, from))) replaced.set(effect, inUpgrade(effect, from, isLoss));
      continue;
    }
    const moved = withTransfer(effect, arrival);
    replaced.set(effect, moved);
    if (moved.change === 'left' || moved.transfer?.isRace)
      replaced.set(arrival.effect, { ...arrival.effect, isTakenOver: true });
  }
  return new Map([...effects].map(([target, own]) => [target, own.map((effect) => replaced.get(effect) ?? effect)]));
}
