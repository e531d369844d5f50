// How dependencies are stored in the state, and read back.

import { append, mapValues, remember, sorted, unique } from '../base/data';
import { isPattern, nameGlob } from '../base/glob';
import type { Arc } from '../base/graph';
import { selectorText } from '../kube/selector';
import type { DependencyFilter } from './dependency-selector';
import type { Intent } from './intent';

/** An edge, and the selector that gave it, if one did. */
export interface SelectedEdge<N> extends Arc<N> {
  readonly selector?: string;
}

/**
 * Makes a function that gives the stored name of the selector by which a filter matched an object. `scope` says which
 * objects the filter was applied to. An object that was matched by a plain name gets undefined.
 */
export function selectorNamer(
  { requirements, names }: DependencyFilter,
  scope: string,
): (name: string) => string | undefined {
  const labels = `${scope}: ${selectorText(requirements)}`;
  if (!names) return () => labels;
  const globs = names.filter(isPattern).map((glob) => ({ matches: nameGlob(glob), text: `${labels}, named ${glob}` }));
  return (name) => globs.find(({ matches }) => matches(name))?.text;
}

type EdgeLists = Partial<Record<'dependsOn' | 'dependsOnSelectors' | 'selectedBy', Set<string>>>;

/** What to store for each node. A selector is stored at both of its ends, so the size is linear in the nodes. */
export function storedEdges<N>(edges: readonly SelectedEdge<N>[], identityOf: (node: N) => string): Map<N, Intent> {
  const listsByNode = new Map<N, EdgeLists>();
  const add = (node: N, list: keyof EdgeLists, item: string): void => {
    const lists = remember(listsByNode, node, (): EdgeLists => ({}));
    lists[list] ??= new Set();
    lists[list].add(item);
  };
  for (const { from, to, selector } of edges) {
    if (selector === undefined) {
      add(from, 'dependsOn', identityOf(to));
    } else {
      add(from, 'dependsOnSelectors', selector);
      add(to, 'selectedBy', selector);
    }
  }
  const intents = new Map<N, Intent>();
  for (const [node, lists] of listsByNode) intents.set(node, mapValues(lists, sorted));
  return intents;
}

/** The same intents, in which `dependsOn` also lists what the selectors match. Equal lists are shared. */
export function withSelectorsResolved(objects: Readonly<Record<string, Intent>>): Record<string, Intent> {
  const matches = new Map<string, string[]>();
  for (const [key, { selectedBy = [] }] of Object.entries(objects)) {
    for (const selector of selectedBy) append(matches, selector, key);
  }
  const sharedLists = new Map<string, string[]>();
  return mapValues(objects, (intent) => {
    const { dependsOn = [], dependsOnSelectors } = intent;
    if (!dependsOnSelectors) return intent;
    const resolve = (): string[] => {
      const selected = dependsOnSelectors.flatMap((selector) => matches.get(selector) ?? []);
      return sorted(unique([...dependsOn, ...selected]));
    };
    return { ...intent, dependsOn: remember(sharedLists, JSON.stringify([dependsOn, dependsOnSelectors]), resolve) };
  });
}
