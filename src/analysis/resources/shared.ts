// Finds the resources that several targets deploy to one cluster.
import { append, cached, groupBy, remember } from '../../base/data';
import type { Document } from '../../kube/manifest';
import { isDefinition } from '../../kube/scope';
import type { Repository } from '../../model/repository';
import { type Placement, placementsWithResources, scopesOf } from '../../repository/placements';
import { identityOf, isHook } from './identity';

/** Targets that own the same resources on a cluster. */
export interface Sharing {
  readonly cluster: string;
  readonly owners: readonly Placement[];
  /** The names of the owners' targets on that cluster. */
  readonly names: readonly string[];
  /** For each shared resource, the document of each owner. */
  readonly resources: (readonly Document[])[];
  /** The owners are under one root, so they are certainly installed together. */
  readonly isCertain: boolean;
}

/** No controller tracks the owner of a CRD or a hook. */
const ownedIn = cached((resources: readonly Document[]) =>
  resources.filter((document) => !isDefinition(document) && !isHook(document)),
);

type Clash = Omit<Sharing, 'resources'>;

/** The groups among some owners that meet on a cluster. */
function clashesAmong(owners: readonly Placement[]): Clash[] {
  const byCluster = new Map<string, Placement[]>();
  for (const owner of owners) for (const cluster of owner.clusters.keys()) append(byCluster, cluster, owner);
  return [...byCluster].flatMap(([cluster, present]) => {
    if (present.length < 2) return [];
    const clashOf = (group: readonly Placement[], isCertain: boolean): Clash[] => {
      // Two objects with one name are one target, or belong to different installations.
      const byName = groupBy(group, (owner) => owner.clusters.get(cluster) ?? '');
      return byName.size < 2
        ? []
        : [{ cluster, owners: [...byName.values()].map(([first]) => first), names: [...byName.keys()], isCertain }];
    };
    const withinRoots = [...groupBy(present, ({ root }) => root).values()].flatMap((group) => clashOf(group, true));
    return withinRoots.length > 0 ? withinRoots : clashOf(present, false);
  });
}

export function sharedResources(repository: Repository): Sharing[] {
  const scopes = scopesOf(repository);
  const placements = placementsWithResources(repository);
  const byIdentity = new Map<string, [owner: number, document: Document][]>();
  for (const [index, { rendering }] of placements.entries()) {
    for (const document of ownedIn(rendering.resources)) {
      const identity = identityOf(document, rendering, scopes);
      if (identity) append(byIdentity, identity, [index, document]);
    }
  }
  // Most resources that are listed more than once have the same owners as many others.
  const clashesByOwners = new Map<string, Clash[]>();
  const sharings = new Map<string, Sharing>();
  for (const entries of byIdentity.values()) {
    if (entries.length < 2) continue;
    const clashes = remember(clashesByOwners, entries.map(([index]) => index).join(), () =>
      clashesAmong(entries.map(([index]) => placements[index])),
    );
    const documents =
      clashes.length > 0 ? new Map(entries.map(([index, document]) => [placements[index], document])) : undefined;
    for (const clash of clashes) {
      const key = JSON.stringify([clash.cluster, clash.owners.map(({ renderable }) => renderable.id)]);
      const sharing = remember(sharings, key, () => ({ ...clash, resources: [] }));
      const shared = clash.owners.flatMap((owner) => documents?.get(owner) ?? []);
      // The same owners may meet under several roots.
      if (sharing.resources.at(-1)?.[0] !== shared[0]) sharing.resources.push(shared);
    }
  }
  return [...sharings.values()];
}
