import { append, remember, sorted } from '../base/data';
import { isPattern, nameGlob } from '../base/glob';
import type { Site } from '../base/position';
import { didYouMean, quote } from '../base/text';
import { meetsAll, selectorText } from '../kube/selector';
import type { LabelSelectorRequirement, Labels } from '../kube/types';
import type { Problem } from './finding';

/** Picks dependencies by labels AND by any of several name globs. */
export interface DependencyFilter {
  readonly requirements: readonly LabelSelectorRequirement[];
  readonly names?: readonly string[];
}

export interface Pickable {
  readonly name: string;
  readonly labels?: Readonly<Labels>;
}

/** Finds what a pick matches without trying every node. */
export function picker<N extends Pickable>(nodes: readonly N[]): (pick: DependencyFilter) => readonly N[] {
  const byName = new Map<string, N[]>();
  const byLabel = new Map<string, N[]>();
  for (const node of nodes) {
    append(byName, node.name, node);
    for (const [key, value] of Object.entries(node.labels ?? {})) append(byLabel, `${key}=${value}`, node);
  }
  const answers = new Map<string, readonly N[]>();
  return (pick) =>
    remember(answers, JSON.stringify([pick.requirements, pick.names]), () => {
      const globs = pick.names?.map(nameGlob);
      const listed = pick.requirements.find((item) => item.operator === 'In');
      let candidates = nodes;
      if (pick.names && !pick.names.some(isPattern)) candidates = pick.names.flatMap((name) => byName.get(name) ?? []);
      else if (listed)
        candidates = (listed.values ?? []).flatMap((value) => byLabel.get(`${listed.key}=${value}`) ?? []);
      return [...new Set(candidates)].filter(
        (node) => meetsAll(pick.requirements, node.labels) && (globs?.some((glob) => glob(node.name)) ?? true),
      );
    });
}

function pickText({ requirements, names }: DependencyFilter): string {
  const parts = [
    requirements.length > 0 && `labels ${selectorText(requirements)}`,
    names && `name ${names.map(quote).join(' or ')}`,
  ];
  return parts.filter(Boolean).join(' and ') || 'everything';
}

/** The problem with picks that match none of `nodes`. */
export function emptyPick(
  owner: string,
  picks: readonly DependencyFilter[],
  blocks: boolean,
  nodes: readonly Pickable[],
  site: Site,
): Problem {
  const wanted = picks[0]?.names?.[0] ?? picks[0]?.requirements[0]?.values?.[0];
  const known = nodes.flatMap((node) => (picks[0]?.names ? [node.name] : Object.values(node.labels ?? {})));
  const hint = wanted === undefined ? '' : didYouMean(wanted, sorted(known.filter((name) => name !== wanted)));
  return {
    rule: 'graph/missing',
    severity: blocks ? 'error' : 'warning',
    site,
    message: `${owner} depends on ${picks.map(pickText).join(', or ')}, which matches nothing`,
    about: picks.map(pickText).join(),
    consequence: blocks
      ? 'It has blockOnEmpty, so it must not be deployed without that dependency.'
      : 'It is deployed without waiting for that dependency.',
    fix: `${hint}Correct the selector, or add what it should match`,
  };
}
