// Where each target runs: under which root, below which other targets, and on which clusters.

import { reachable } from '../base/connected';
import { cached, groupBy, remember, unique } from '../base/data';
import type { Document } from '../kube/manifest';
import { type ScopeTest, scopeTest } from '../kube/scope';
import type { Renderable, Rendered } from '../model/rendering';
import type { Repository } from '../model/repository';

/** A target that two roots deploy has a placement under each. */
export interface Placement extends Rendered {
  /** The target that deploys the object which declares it. */
  readonly parent?: Placement;
  /** The same object for everything that is certainly installed together. */
  readonly root: object;
  /** The name of its target on each cluster that it is known to run on. */
  readonly clusters: ReadonlyMap<string, string>;
}

export const declaringObject = ({ owner, document }: Renderable): Document => owner ?? document;

const renderablesByObject = cached((repository: Repository) => groupBy(repository.renderables(), declaringObject));

function childrenOf(repository: Repository, resources: readonly Document[] = []): Renderable[] {
  return resources.flatMap((document) => renderablesByObject(repository).get(document) ?? []);
}

/** Synth checks only its own output, so it renders only that and what lies below it. */
function wantedRenderables(repository: Repository): readonly Renderable[] {
  if (!repository.synth) return repository.renderables();
  const selected = repository.renderables().filter(({ document }) => repository.selects(document));
  return [...reachable(selected, (one) => childrenOf(repository, repository.followed(one)?.resources))];
}

/** Every target, with what it deploys. */
export const renderedOf = cached((repository: Repository): Rendered[] =>
  repository.render(wantedRenderables(repository)),
);

/** The resources of all targets. One that several targets share is listed once. */
export const distinctResources = cached((repository: Repository): Document[] => {
  const lists = renderedOf(repository).map(({ rendering }) => rendering.resources);
  return unique(unique(lists.filter((list) => list.length > 0)).flat());
});

/** Knows the scope of the kinds whose CRDs any target deploys. */
export const scopesOf = cached((repository: Repository): ScopeTest => scopeTest(distinctResources(repository)));

function clustersOf({ targets, staysOnCluster }: Renderable, parent: Placement | undefined): Map<string, string> {
  // Each cluster that the parent reaches has a controller of its own, for which that cluster is the local one.
  if (staysOnCluster && parent)
    return new Map([...parent.clusters.keys()].map((cluster) => [cluster, targets[0].name]));
  const clusters = new Map<string, string>();
  for (const { name, cluster } of targets) if (cluster) clusters.set(cluster, name);
  return clusters;
}

export const placementsOf = cached((repository: Repository): Placement[] => {
  const all = renderedOf(repository);
  const byRenderable = new Map(all.map((rendered) => [rendered.renderable, rendered]));
  const childrenIn = cached((resources: readonly Document[]) => childrenOf(repository, resources));
  const children = (renderable: Renderable): Renderable[] => {
    const followed = repository.followed(renderable);
    return followed ? childrenIn(followed.resources) : [];
  };
  const placements: Placement[] = [];
  const placed = new Set<Renderable>();
  const visits = new Map<object, Map<Renderable, Set<string>>>();

  const placeTree = (tops: readonly Renderable[], root: object): void => {
    const queue = tops.map((renderable): [Renderable, Placement?] => [renderable]);
    const visited = remember(visits, root, () => new Map<Renderable, Set<string>>());
    // The loop also visits the entries that it adds.
    for (const [renderable, parent] of queue) {
      const rendered = byRenderable.get(renderable);
      const clusters = clustersOf(renderable, parent);
      const where = renderable.staysOnCluster ? [...clusters.keys()].join() : '';
      const earlier = remember(visited, renderable, () => new Set<string>());
      if (!rendered || earlier.has(where)) continue;
      earlier.add(where);
      placed.add(renderable);
      const placement = { renderable, rendering: rendered.rendering, parent, root, clusters };
      placements.push(placement);
      for (const child of children(renderable)) queue.push([child, placement]);
    }
  };
  const placeAsRoot = (renderable: Renderable): void => {
    const object = declaringObject(renderable);
    if (!placed.has(renderable))
      placeTree(renderablesByObject(repository).get(object) ?? [], repository.outputOf(object.file) ?? object);
  };

  for (const { renderable, rendering } of repository.standalone())
    placeTree(childrenIn(rendering.resources), renderable);
  const deployed = new Set(
    all.flatMap(({ renderable }) => children(renderable).filter((child) => child !== renderable)),
  );
  for (const { renderable } of all) if (!deployed.has(renderable)) placeAsRoot(renderable);
  // What is left is deployed only by targets that deploy each other, so one of those is the root.
  const byMostChildren = all.map(({ renderable }) => renderable).filter((renderable) => !placed.has(renderable));
  for (const renderable of byMostChildren.sort((a, b) => children(b).length - children(a).length))
    placeAsRoot(renderable);
  return placements;
});

/** The placements that deploy something. If no target does, as when all are in other repositories, none is worked out. */
export const placementsWithResources = cached((repository: Repository): Placement[] =>
  distinctResources(repository).length === 0
    ? []
    : placementsOf(repository).filter(({ rendering }) => rendering.resources.length > 0),
);

/** The roots under which a document is deployed. There are none for a document that nothing here deploys. */
export const rootsByDocument = cached((repository: Repository): ReadonlyMap<Document, ReadonlySet<object>> => {
  const roots = new Map<Document, Set<object>>();
  const parents = placementsOf(repository).filter(({ renderable }) => repository.followed(renderable));
  const standalone = repository.standalone().map(({ renderable, rendering }) => ({ rendering, root: renderable }));
  for (const { rendering, root } of [...parents, ...standalone])
    for (const document of rendering.resources) remember(roots, document, () => new Set()).add(root);
  return roots;
});
