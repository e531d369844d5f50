// The names under which a root's steps list its children.

import { groupBy } from '../../base/data';
import type { Document } from '../../kube/manifest';
import { sharesNamespace } from '../../model/inventory';
import { APPLICATION } from './kinds';

/** A root may sync its own file, or a second copy of it. */
export function isSameApplication(a: Document, b: Document): boolean {
  return a === b || (a.kind === b.kind && a.name === b.name && sharesNamespace(a.namespace, b.namespace));
}

/**
 * Of different objects with one name, the root itself or else the first Application keeps it.
 * The others are named like `db (ApplicationSet)` or `db (Application in team-a)`.
 */
export function childNamesOf(root: Document, children: readonly Document[]): Map<Document, string> {
  const names = new Map<Document, string>();
  for (const [name, namesakes] of groupBy(children, (child) => child.name)) {
    if (namesakes.length === 1) {
      names.set(namesakes[0], name);
      continue;
    }
    const plain =
      namesakes.find((child) => isSameApplication(child, root)) ??
      namesakes.find((child) => APPLICATION.has(child)) ??
      namesakes[0];
    for (const child of namesakes) {
      const first = namesakes.find((other) => isSameApplication(other, child)) ?? child;
      const needsNamespace = namesakes.some((other) => other.kind === child.kind && !isSameApplication(other, child));
      const place = needsNamespace ? ` in ${first.namespace}` : '';
      names.set(child, isSameApplication(child, plain) ? name : `${name} (${child.kind}${place})`);
    }
  }
  return names;
}
