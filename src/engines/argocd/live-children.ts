// Finds the children of a root in what `kubectl get` printed. Several of them may have one name.

import { cached, digList, digText, groupBy } from '../../base/data';
import type { Document } from '../../kube/manifest';
import { sharesNamespace } from '../../model/inventory';
import type { Live, UnitName } from '../../model/status';
import { isSameApplication } from './child-names';
import { APPLICATION, APPLICATION_SET } from './kinds';
import { findLive } from './live-application';

/** A root, with the name that its steps have for each child. */
interface Root extends UnitName {
  readonly children?: readonly { readonly name: string; readonly document: Document }[];
}

interface LiveChildren {
  /** The live object of the child that the steps call `target`. */
  readonly find: (target: string) => Document | undefined;
  /** What the steps call a live object. One that is not a child keeps its own name. */
  readonly nameOf: (object: Document) => string;
  /** Whether the manifest of a child in Git is not what the root has applied. */
  readonly isUnapplied: (target: string) => boolean;
}

function liveChildren({ name, namespace, children = [] }: Root, live: Live): LiveChildren {
  const byTarget = new Map(children.map((child) => [child.name, child.document]));
  const byOwnName = groupBy(children, ({ document }) => document.name);
  const resources = digList(findLive(live, APPLICATION, name, namespace)?.raw, 'status', 'resources');
  const outOfSync = groupBy(
    resources.filter((resource) => digText(resource, 'status') === 'OutOfSync'),
    (resource) => digText(resource, 'name'),
  );
  /** A tool may give a child another namespace than its file has, so that counts only where it tells two apart. */
  const mayBeIn = (child: Document, place: string | undefined): boolean =>
    sharesNamespace(child.namespace, place) ||
    !byOwnName
      .get(child.name)
      ?.some(({ document }) => document.kind === child.kind && !isSameApplication(document, child));

  return {
    find: (target) => {
      const child = byTarget.get(target);
      if (!child) return undefined;
      const kind = APPLICATION.has(child) ? APPLICATION : APPLICATION_SET;
      const found = findLive(live, kind, child.name, child.namespace || namespace);
      return found && mayBeIn(child, found.namespace) ? found : undefined;
    },
    nameOf: (object) =>
      byOwnName.get(object.name)?.find(({ document }) => isSameApplication(document, object))?.name ?? object.name,
    isUnapplied: (target) => {
      const child = byTarget.get(target);
      if (!child) return false;
      return (outOfSync.get(child.name) ?? []).some(
        (resource) =>
          (digText(resource, 'kind') ?? child.kind) === child.kind && mayBeIn(child, digText(resource, 'namespace')),
      );
    },
  };
}

export function liveChildrenOf(live: Live): (root: Root) => LiveChildren {
  return cached((root: Root) => liveChildren(root, live));
}
