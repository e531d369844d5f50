import { append, cached, once, sortedBy } from '../../base/data';
import { at } from '../../base/position';
import type { Document } from '../../kube/manifest';
import type { Edge, Ref } from '../../model/edge';
import type { Repository } from '../../model/repository';
import type { Unit } from '../../model/unit';
import { targetNamesOf } from '../../model/unit';
import { SYNC_WAVE } from './kinds';
import type { RootUnit } from './read-roots';
import { followsBranch, isSameApplication } from './read-roots';
import type { SetUnit } from './read-sets';

/** Finds the units that have a target of this name: the roots first, and then the sets. */
type UnitFinder = (name: string) => readonly Unit[];

function indexByTarget(units: readonly Unit[]): UnitFinder {
  const byName = once(() => {
    const index = new Map<string, Unit[]>();
    for (const unit of sortedBy(units, ({ type, name, id }) => [type.kind, name, id].join('\0')))
      for (const name of targetNamesOf(unit)) append(index, name, unit);
    return index;
  });
  return (name) => byName().get(name) ?? [];
}

function containsEdges(root: RootUnit, rootDocuments: ReadonlySet<Document>): Edge[] {
  const orderOf = (child: Document): Edge['holds'] => {
    if (isSameApplication(child, root.document)) return 'never';
    // A nested root that follows a branch syncs a commit without waiting for its parent.
    return rootDocuments.has(child) && followsBranch(child) ? 'first-install' : 'always';
  };
  return root.children.map(({ document }) => ({
    from: { unit: root.id, target: document.name },
    to: [{ unit: document.id }],
    relation: 'contains',
    holds: orderOf(document),
    text: document.name,
    at: at(document, 'metadata', 'annotations', SYNC_WAVE),
    isPartOfUnseen: root.isPartial,
  }));
}

/** The dependencies that the children of a compiled root were declared with. */
function declaredEdges(repository: Repository, root: RootUnit, rootsWith: UnitFinder): Edge[] {
  // Children that share a selector share one list of identities, and so one list of references.
  const refsTo = cached((identities: readonly string[]): Ref[] =>
    identities.map((identity) => {
      const target = identity.slice(identity.lastIndexOf('/') + 1);
      const parents = rootsWith(target);
      const parent = parents.includes(root) ? root : (parents[0] ?? root);
      return { unit: parent.id, target };
    }),
  );
  return root.children.flatMap(({ document }): Edge[] => {
    const identities = repository.intentOf(document)?.dependsOn;
    if (!identities || isSameApplication(document, root.document)) return [];
    return [
      {
        from: { unit: root.id, target: document.name },
        to: refsTo(identities),
        relation: 'depends-on',
        holds: 'always',
        text: 'dependsOn',
        at: at(document, 'metadata', 'annotations', SYNC_WAVE),
        isCompiled: true,
      },
    ];
  });
}

function waitEdges(root: RootUnit, unitsWith: UnitFinder): Edge[] {
  return root.externalWaits.map(({ application, before, assumption, at }) => ({
    from: { unit: root.id, step: before },
    to: unitsWith(application).map(({ id }) => ({ unit: id, target: application })),
    relation: 'depends-on',
    holds: 'always',
    text: application,
    at,
    acceptedStates: ['synced and healthy'],
    assumption,
  }));
}

/** What each root contains, and what its children and sync waves wait for. */
export function edgesOfRoots(repository: Repository, roots: readonly RootUnit[], sets: readonly SetUnit[]): Edge[] {
  const rootDocuments = new Set(roots.map(({ document }) => document));
  const rootsWith = indexByTarget(roots);
  const unitsWith = indexByTarget([...roots, ...sets]);
  return roots.flatMap((root) => [
    ...containsEdges(root, rootDocuments),
    ...declaredEdges(repository, root, rootsWith),
    ...waitEdges(root, unitsWith),
  ]);
}
