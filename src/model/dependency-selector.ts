import { append, remember, sorted, unique } from '../base/data';
import { isPattern, nameGlob } from '../base/glob';
import type { Site } from '../base/position';
import { didYouMean, quote } from '../base/text';
import { meetsAll, selectorText } from '../kube/selector';
import type { LabelSelectorRequirement, Labels } from '../kube/types';
import type { Problem } from './finding';

/** Selects dependencies. One must meet all the `requirements`, and its name must match one of `names`. */
export interface DependencyFilter {
  readonly requirements: readonly LabelSelectorRequirement[];
  /** Names or globs. Without them, any name matches. */
  readonly names?: readonly string[];
}

/** The name and labels that a filter is matched against. */
export interface Pickable {
  readonly name: string;
  readonly labels?: Readonly<Labels>;
}

export type Picker<N> = (filter: DependencyFilter) => readonly N[];

/** Indexes nodes by name and label, so that finding the matches of a filter does not test every node. */
export function picker<N extends Pickable>(nodes: readonly N[]): Picker<N> {
  const byName = new Map<string, N[]>();
  const byLabel = new Map<string, N[]>();
  for (const node of nodes) {
    append(byName, node.name, node);
    for (const [key, value] of Object.entries(node.labels ?? {})) append(byLabel, `${key}=${value}`, node);
  }

  function candidatesFor({ requirements, names }: DependencyFilter): readonly N[] {
    if (names && !names.some(isPattern)) return names.flatMap((name) => byName.get(name) ?? []);
    const indexed = requirements.find(({ operator }) => operator === 'In');
    if (!indexed) return nodes;
    return (indexed.values ?? []).flatMap((value) => byLabel.get(`${indexed.key}=${value}`) ?? []);
  }

  function findMatches(filter: DependencyFilter): N[] {
    const globs = filter.names?.map(nameGlob);
    const matchesName = (name: string): boolean => globs?.some((glob) => glob(name)) ?? true;
    return unique(candidatesFor(filter)).filter(
      ({ name, labels }) => meetsAll(filter.requirements, labels) && matchesName(name),
    );
  }

  const results = new Map<string, readonly N[]>();
  return (filter) => remember(results, JSON.stringify([filter.requirements, filter.names]), () => findMatches(filter));
}

function filterText({ requirements, names }: DependencyFilter): string {
  const parts: string[] = [];
  if (requirements.length > 0) parts.push(`labels ${selectorText(requirements)}`);
  if (names) parts.push(`name ${names.map(quote).join(' or ')}`);
  return parts.join(' and ') || 'everything';
}

/** Suggests a name or a label value of `nodes` that is close to the first one in `filter`. */
function suggestionFor(filter: DependencyFilter | undefined, nodes: readonly Pickable[]): string {
  const written = filter?.names?.[0] ?? filter?.requirements[0]?.values?.[0];
  if (written === undefined) return '';
  const known = nodes.flatMap(({ name, labels }) => (filter?.names ? [name] : Object.values(labels ?? {})));
  return didYouMean(written, sorted(known.filter((value) => value !== written)));
}

/** The problem to report when the filters of `owner` match none of `nodes`. */
export function noMatchProblem(
  owner: string,
  filters: readonly DependencyFilter[],
  blockOnEmpty: boolean,
  nodes: readonly Pickable[],
  site: Site,
): Problem {
  const texts = filters.map(filterText);
  return {
    rule: 'graph/missing',
    severity: blockOnEmpty ? 'error' : 'warning',
    site,
    message: `${owner} depends on ${texts.join(', or ')}, which matches nothing`,
    about: texts.join(),
    consequence: blockOnEmpty
      ? 'It has blockOnEmpty, so it must not be deployed without that dependency.'
      : 'It is deployed without waiting for that dependency.',
    fix: `${suggestionFor(filters[0], nodes)}Correct the selector, or add what it should match`,
  };
}
