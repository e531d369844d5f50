// What runs where: each image with its targets, and each unit with its resources.
import type { Mention, ShownUnit } from '../analysis/report/facts';
import type { Lookup, Site, Usage } from '../analysis/report/lookup';
import { formatCount } from '../base/text';
import { contentsLabel, deploymentsView } from './contents-view';
import { type Child, html, muted, paged } from './dom';
import { flagTag, fold, mentionList, placeView, section } from './fact-parts';
import type { State } from './state';

/** A target that has its unit's name in its own needs only the place of that unit. */
function mentionOf({ unit, target }: Site): Mention {
  if (target === undefined) return { text: `${unit.kind} ${unit.label}`, unit: unit.id };
  const text = target.includes(unit.name) ? target + unit.label.slice(unit.name.length) : `${unit.label} on ${target}`;
  return { text, unit: unit.id, target };
}

function usageRow(state: State, { name, sites }: Usage): HTMLElement {
  const targets = mentionList(state, sites().map(mentionOf), 4);
  return html('div', { class: 'usage', role: 'group', 'aria-label': name }, html('code', {}, name), targets);
}

function unitRow(lookup: Lookup, unit: ShownUnit, isOpen: boolean): HTMLElement {
  const { label, kind, id, deployments, place } = unit;
  const flags = lookup.flagsOf(id, []).map(flagTag);
  const summary = [html('b', {}, label), muted(kind), ...contentsLabel(lookup, deployments), ...flags];
  return fold(summary, () => [placeView(place), ...deploymentsView(lookup, unit)], isOpen);
}

const card = (title: string, ...content: Child[]): HTMLElement =>
  html('article', { 'aria-label': title }, html('h3', {}, title), ...content);

export function resourcesView(state: State): HTMLElement {
  const { lookup } = state;
  const isFound = ({ id, kind, label, place, deployments }: ShownUnit): boolean =>
    state.matches([`${kind} ${label}`, place.file, ...deployments.flatMap(({ targets }) => targets)]) ||
    lookup.deploys(id, undefined, state.query);
  const usages = (title: string, found: readonly Usage[]): Child =>
    found.length > 0 &&
    card(
      title,
      paged('lines', found, 8, (usage) => usageRow(state, usage)),
    );

  const list = html('div');
  state.watch(['query'], () => {
    const images = lookup.images().filter(({ name }) => state.matches([name]));
    const units = state.data.facts.deployments.units.filter(isFound);
    const isOpen = state.query !== '' && units.length === 1;
    const cards = [
      usages('Images', images),
      state.query !== '' && usages('Resources', lookup.resourcesNamed(state.query)),
      units.length > 0 &&
        card(
          'Resources by unit',
          paged('lines', units, 8, (unit) => unitRow(lookup, unit, isOpen)),
        ),
    ];
    list.replaceChildren(
      cards.some(Boolean)
        ? html('div', { class: 'cards' }, ...cards)
        : html('p', {}, 'The search finds no known image or resource.'),
    );
  });
  const { count, failing } = lookup.incomplete();
  const gap = `The resources of ${formatCount(count, 'target')} are not known, so more may run than is listed here.`;
  return section(
    'resources',
    'What runs where',
    'as Git declares it',
    count > 0 &&
      html('p', { class: 'reason warning' }, gap, failing > 0 && ` Of those, ${failing} cannot be rendered.`),
    list,
  );
}
