import { append, defined, mapValues, remember, sorted, unique, unlessEmpty } from '../base/data';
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
 * Names the part of a pick that matched an object. `scope` says which objects the pick was tried on.
 * A plain name is not a selector, and gives undefined.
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

type Lists = Record<'dependsOn' | 'dependsOnSelectors' | 'selectedBy', Set<string>>;

/** What to store for each node. A selector is stored at both of its ends, so the size is linear in the nodes. */
export function storedEdges<N>(edges: readonly SelectedEdge<N>[], identityOf: (node: N) => string): Map<N, Intent> {
  const all = new Map<N, Lists>();
  const listsOf = (node: N): Lists =>
    remember(all, node, () => ({ dependsOn: new Set(), dependsOnSelectors: new Set(), selectedBy: new Set() }));
  for (const { from, to, selector } of edges) {
    if (selector === undefined) {
      listsOf(from).dependsOn.add(identityOf(to));
    } else {
      listsOf(from).dependsOnSelectors.add(selector);
      listsOf(to).selectedBy.add(selector);
    }
  }
  return new Map([...all].map(([node, lists]) => [node, defined(mapValues(lists, (set) => unlessEmpty(sorted(set))))]));
}

/** The same intents, in which `dependsOn` also lists what the selectors match. Equal lists are shared. */
export function withSelectorsResolved(objects: Readonly<Record<string, Intent>>): Record<string, Intent> {
  const matches = new Map<string, string[]>();
  for (const [key, { selectedBy = [] }] of Object.entries(objects))
    for (const selector of selectedBy) append(matches, selector, key);
  const lists = new Map<string, string[]>();
  return mapValues(objects, (intent) => {
    const { dependsOn = [], dependsOnSelectors } = intent;
    if (!dependsOnSelectors) return intent;
    const resolve = (): string[] =>
      sorted(unique([...dependsOn, ...dependsOnSelectors.flatMap((selector) => matches.get(selector) ?? [])]));
    return { ...intent, dependsOn: remember(lists, JSON.stringify([dependsOn, dependsOnSelectors]), resolve) };
  });
}
