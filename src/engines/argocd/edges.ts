import { append, cached, once, sortedBy } from '../../base/data';
import { at } from '../../base/position';
import type { Document } from '../../kube/manifest';
import type { Edge, Ref } from '../../model/edge';
import { identity, nameIn } from '../../model/intent';
import type { Repository } from '../../model/repository';
import type { Unit } from '../../model/unit';
import { targetNamesOf } from '../../model/unit';
import { isSameApplication } from './child-names';
import { SYNC_WAVE } from './kinds';
import type { Child, RootUnit } from './read-roots';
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
  const orderOf = ({ document, followsBranch }: Child): Edge['holds'] => {
    if (isSameApplication(document, root.document)) return 'never';
    // A nested root that follows a branch syncs a commit without waiting for its parent.
    return rootDocuments.has(document) && followsBranch ? 'first-install' : 'always';
  };
  return root.children.map((child) => ({
    from: { unit: root.id, target: child.name },
    to: [{ unit: child.document.id }],
    relation: 'contains',
    holds: orderOf(child),
    text: child.name,
    at: at(child.document, 'metadata', 'annotations', SYNC_WAVE),
    isPartOfUnseen: root.isPartial,
    followsBranch: child.followsBranch || undefined,
  }));
}

/** The dependencies that the children of a compiled root were declared with. */
function declaredEdges(repository: Repository, root: RootUnit, rootsWith: UnitFinder): Edge[] {
  const ownNames = new Map(
    root.children.map(({ document, name }) => [identity(document.kind, document.namespace, document.name), name]),
  );
  // Children that share a selector share one list of identities, and so one list of references.
  const refsTo = cached((identities: readonly string[]): Ref[] =>
    identities.map((key) => {
      const target = ownNames.get(key) ?? nameIn(key);
      const parents = rootsWith(target);
      const parent = parents.includes(root) ? root : (parents[0] ?? root);
      return { unit: parent.id, target };
    }),
  );
  return root.children.flatMap(({ document, name }): Edge[] => {
    const identities = repository.intentOf(document)?.dependsOn;
    if (!identities || isSameApplication(document, root.document)) return [];
    return [
      {
        from: { unit: root.id, target: name },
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
