import type { Result } from '../analysis/report/what-if';
import { withoutOverruledAssumptions } from '../analysis/scenario';
import { moveToFront, unique } from '../base/data';
import { positionOf } from '../base/position';
import type { UnitOutline } from '../model/unit';
import { targetNamesOf } from '../model/unit';
import { type Child, html, muted, paged } from './dom';
import { paragraph } from './fact-parts';
import { liveFacts, unitFacts } from './facts';
import type { State } from './state';
import { chip, holdsView, verdictBadge } from './status';
import { reachView, row, stepsView, unorderedView } from './steps-view';

function roundsView(state: State, result: Result): Child[] {
  const { unit, rounds, roundNumbers, failed, offline, untouched, awaitsApproval, outcome } = result;
  const isOfInterest = (target: string): boolean =>
    state.markOf(unit.id, target) !== undefined || (state.query !== '' && state.matchesTarget(unit.id, [target]));
  // Targets that are marked or searched for come first, so that the "more" button does not hide them.
  const chips = (targets: readonly string[]): HTMLElement =>
    paged('chips', moveToFront(targets, isOfInterest), 6, (target) => chip(target, state.statusOf(unit.id, [target])));
  if (outcome === 'unknown' || rounds.length + untouched.length === 0) return [];
  const skipsRounds = roundNumbers.some((number, index) => number !== index + 1);
  const isStopped = awaitsApproval === undefined && !result.needsManualSync;
  return [
    html('h4', {}, 'Simulated rounds'),
    paged('rounds', [...rounds.entries()], 12, ([index, targets]) =>
      row(`round ${roundNumbers[index]}`, chips(targets)),
    ),
    skipsRounds &&
      html('p', { class: 'muted' }, 'It shares its rounds with other units, and waits in those that are not listed.'),
    failed.length > 0 && row('fails on', chips(failed)),
    offline.length > 0 && row('offline', chips(offline)),
    untouched.length > 0 &&
      html('div', { class: 'not-started' }, row(isStopped ? 'never started' : 'not started', chips(untouched))),
  ];
}

function dependenciesView({ units }: State, unit: UnitOutline): Child {
  const texts = units
    .dependenciesOf(unit)
    .map(({ text, isNeverMet }) => (isNeverMet ? `${text} (which ${unit.type.words.neverMet})` : text));
  return texts.length > 0 && row('depends on', texts.join(', '));
}

function card(state: State, unit: UnitOutline, result: Result): HTMLElement {
  const { id, name, file, at, description, caveats } = unit;
  const awaited = state.units.stepWaitsOf(unit);
  const marked = awaited.flatMap(({ text, to }) => (state.markOf(to.at(-1)?.unit ?? id, text) ? text : []));
  const { assumptions } = withoutOverruledAssumptions(unit, state.units, marked);
  const { kind } = unit.type;
  const distinction = state.model.distinctions.get(id);
  const notes = [...assumptions.map((text) => `This assumes that ${text}.`), ...caveats];
  return html(
    'article',
    { 'aria-label': `${kind} ${name}`, tabindex: -1 },
    html(
      'div',
      { class: 'heading' },
      html('h3', {}, name),
      muted(distinction && distinction !== file ? `${kind} (${distinction})` : kind),
      state.hasLiveStatus && html('span', { class: 'muted end' }, 'next release, simulated:'),
      verdictBadge(result),
    ),
    html('p', { class: 'muted file' }, `${file}:${positionOf(at).line}`),
    description && html('p', { class: 'description' }, description),
    ...liveFacts(state, id, [], false),
    html(
      'div',
      { class: 'columns' },
      html(
        'div',
        {},
        html('h4', {}, 'Steps'),
        dependenciesView(state, unit),
        stepsView(state, state.model.outlineOf(id) ?? unit),
      ),
      html('div', {}, ...roundsView(state, result)),
    ),
    holdsView(result),
    unorderedView(state, unit),
    reachView(state, unit),
    ...unitFacts(state, id),
    notes.length > 0 &&
      html('details', {}, html('summary', {}, 'Assumptions and caveats'), ...notes.map((text) => paragraph(text))),
  );
}

const PAGE_SIZE = 20;

export function unitsView(state: State): HTMLElement {
  const list = html('div');
  const cards = new Map<string, HTMLElement>();
  /** A unit that a link has led to, and that would not be listed otherwise. */
  let pinned: UnitOutline[] = [];

  const isFound = (unit: UnitOutline): boolean =>
    state.matches([`${unit.type.kind} ${unit.name}`, unit.file, unit.description]) ||
    state.matchesTarget(unit.id, targetNamesOf(unit));
  const drawCard = (unit: UnitOutline): HTMLElement => {
    const result = state.results.get(unit.id);
    const element = result ? card(state, unit, result) : html('div');
    cards.set(unit.id, element);
    return element;
  };
  const drawList = (size: number): void => {
    const units = unique([...pinned, ...state.shown.filter(isFound)]);
    cards.clear();
    list.replaceChildren(
      units.length > 0
        ? paged('cards', units, size, drawCard)
        : html('p', { class: 'muted' }, 'The search finds no unit.'),
    );
  };

  state.watch(['query'], () => {
    pinned = [];
    drawList(PAGE_SIZE);
  });
  // The cards keep their order, and those that the reader has asked for stay.
  state.watch(['marks'], () => drawList(Math.max(PAGE_SIZE, cards.size)));
  state.watch(['reveal'], () => {
    const { card: id } = state.revealed;
    if (id === undefined) return;
    if (!cards.has(id)) {
      pinned = state.shown.filter((unit) => unit.id === id);
      drawList(PAGE_SIZE);
    }
    queueMicrotask(() => {
      cards.get(id)?.focus({ preventScroll: true });
      cards.get(id)?.scrollIntoView();
    });
  });
  return html('section', { id: 'units' }, html('h2', {}, 'Units'), list);
}
