import { cached, canonical, groupBy, sortedBy } from '../../base/data';
import { ENGINES } from '../../engines';
import type { Deployment, Owner } from '../../model/deployment';
import type { IndexedRepository } from '../../repository/repository';

/** One object on both sides of a change, or on one. */
export interface Pair {
  /** The later of the two. */
  readonly owner: Owner;
  readonly before?: Owner;
  readonly after?: Owner;
  /** The deployments of one side cannot be listed, so each side's template stands in for them. */
  readonly blind: boolean;
  readonly created: readonly Deployment[];
  readonly deleted: readonly Deployment[];
  readonly kept: readonly (readonly [Deployment, Deployment])[];
}

export const ownersOf = cached((repository: IndexedRepository): Owner[] =>
  ENGINES.flatMap((engine) => engine.owners(repository)),
);

function pairOf(owner: Owner, before?: Owner, after?: Owner): Pair {
  const blind = [before, after].some((side) => side && !side.deployments);
  const [old, now] = [before, after].map(
    (side) => new Map((side ? (blind ? [side.template] : side.deployments) : [])?.map((item) => [item.name, item])),
  );
  const kept = [...now].flatMap(([name, item]) => {
    const earlier = old.get(name);
    return earlier ? [[earlier, item] as const] : [];
  });
  const only = (side: typeof old, other: typeof old): Deployment[] =>
    [...side.values()].filter(({ name }) => !other.has(name));
  return { owner, before, after, blind, created: only(now, old), deleted: only(old, now), kept };
}

/** Namesakes, such as one Application for each cluster, are told apart by file. */
const KEYS: readonly ((owner: Owner) => unknown[])[] = [
  ({ namespace, document }) => [namespace, document.file],
  ({ namespace, template }) => [namespace, template.identity],
  ({ namespace }) => [namespace],
];

/** A folder that its GitRepo lists on one side only is not deployed on the other. */
function deployedOf(side: IndexedRepository, other: IndexedRepository): Set<Owner> {
  const listed = new Set(
    ownersOf(other).flatMap(({ presumed, document }) => (presumed === false ? document.file : [])),
  );
  return new Set(ownersOf(side).filter(({ presumed, document }) => !(presumed && listed.has(document.file))));
}

export function pairsOf(before: IndexedRepository, after: IndexedRepository): Pair[] {
  const [old, now] = [deployedOf(before, after), deployedOf(after, before)];
  const completeRoots = new Set([...now].flatMap(({ parent }) => (parent?.complete ? parent.name : [])));
  const pairs: Pair[] = [];
  const match = (keyOf: (owner: Owner) => unknown[], fits: (a: Owner, b: Owner) => boolean): void => {
    const key = (owner: Owner): string => JSON.stringify([owner.kind, owner.name, keyOf(owner)]);
    const waiting = groupBy(old, key);
    for (const owner of now) {
      const earlier = waiting.get(key(owner))?.find((other) => old.has(other) && fits(other, owner));
      if (!earlier) continue;
      old.delete(earlier);
      now.delete(owner);
      // A root prunes a child that leaves its folder, though the file lives on.
      const isPruned = earlier.parent?.complete && !owner.parent && completeRoots.has(earlier.parent.name);
      pairs.push(isPruned ? pairOf(earlier, earlier) : pairOf(owner, earlier, owner));
    }
  };
  for (const key of KEYS) match(key, () => true);
  // An object with no namespace gets one from whatever applies it.
  match(
    () => [],
    (a, b) => !a.namespace || !b.namespace,
  );
  return sortedBy(
    [
      ...pairs,
      ...[...old].map((owner) => pairOf(owner, owner)),
      ...[...now].map((owner) => pairOf(owner, undefined, owner)),
    ],
    ({ owner }) => `${owner.kind}\0${owner.name}`,
  );
}

export function hasNewStrategy({ before, after }: Pair): boolean {
  return canonical(before?.strategy) !== canonical(after?.strategy);
}
