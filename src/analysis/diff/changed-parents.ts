// A side of a diff is opened without the targets that may deploy a unit, but no further targets. This adds those whose
// inputs differ, so that the others are never rendered.
import { digText } from '../../base/data';
import type { Document } from '../../kube/manifest';
import { isWantedBy } from '../../model/engine';
import type { Renderable } from '../../model/rendering';
import type { IndexedRepository } from '../../repository/repository';
import type { Sides } from '../../repository/sides';
import { changedFilesOf } from './files';
import { isWhole, plansIn, renderBoth, signatureOf } from './resources/inputs';

function isEngineObject(side: IndexedRepository, { kind, raw }: Document): boolean {
  const type = `${digText(raw, 'apiVersion')} ${kind}`;
  return side.options.engines.some((entry) => isWantedBy(entry, '', type));
}

/** The deferred targets of one side that the other does not have with the same inputs. */
function differing(own: IndexedRepository, other: IndexedRepository, sides: Sides): Renderable[] {
  const { deferred } = own.following();
  if (deferred.length === 0) return [];
  const others = new Map([...plansIn(other).values()].map((planned) => [planned.renderable.id, planned]));
  const namesOf = ({ targets }: Renderable): string => targets.map(({ name }) => name).join();
  return deferred.flatMap(({ renderable, rendering }) => {
    const plan = plansIn(own).get(renderable);
    const twin = others.get(renderable.id);
    const isSame =
      plan && twin && signatureOf(plan) === signatureOf(twin) && namesOf(renderable) === namesOf(twin.renderable);
    const hasHiddenEdit = !(plan && isWhole(plan)) && changedFilesOf(sides).touches(rendering.inputs ?? []);
    return isSame && !hasHiddenEdit ? [] : renderable;
  });
}

export function withChangedParents(sides: Sides): Sides {
  const { before, after } = sides;
  const rendered = renderBoth(sides, differing(before, after, sides), differing(after, before, sides));
  const parents = rendered.filter(({ rendering }) =>
    rendering.resources.some((resource) => isEngineObject(after, resource)),
  );
  const ids = new Set(parents.map(({ renderable }) => renderable.id));
  return ids.size === 0 ? sides : { ...sides, before: before.alsoFollowing(ids), after: after.alsoFollowing(ids) };
}
