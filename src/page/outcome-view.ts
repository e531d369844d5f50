// What the marks do to the rollouts.

import { markablesOf } from '../analysis/report/marks';
import type { Place } from '../analysis/report/order-model';
import { type Result, unitsGatedBefore } from '../analysis/report/what-if';
import { moveToFront, unique } from '../base/data';
import { formatList } from '../base/text';
import { deployersView, isWorkload } from './deployers-view';
import { button, type Child, html, paged } from './dom';
import { fullNameOf } from './node-view';
import type { State } from './state';
import { verdictBadge } from './status';

interface ChosenMark {
  readonly name: string;
  readonly mark: string;
  readonly places: readonly Place[];
  readonly remove: () => void;
}

function chosenMarks(state: State): ChosenMark[] {
  const { model, choices } = state;
  const byName = [...choices.marks].map(([name, mark]) => ({
    name,
    mark,
    places: markablesOf(model).get(name) ?? [],
    remove: () => state.toggleMark(name, mark),
  }));
  const byNode = [...choices.failingNodes].map((node) => ({
    name: fullNameOf(node),
    mark: 'failing',
    places: [model.placeOf(node)],
    remove: () => state.toggleFailing(node),
  }));
  return [...byName, ...byNode];
}

/** Says where a mark has no effect because of a gate, and offers to approve the gates. */
function gateNote(state: State, { name, places }: ChosenMark): HTMLElement[] {
  const gated = unitsGatedBefore(places, state.results);
  if (gated.length === 0) return [];
  const { model } = state;
  const gatesFor = ({ unit, awaitsApproval = '' }: Result) =>
    model.gatesNamed(unit.id, awaitsApproval).find((gate) => !state.isApproved(gate)) ?? [];
  const units = formatList(
    gated.map(({ unit }) => model.nameOf(unit.id)),
    3,
  );
  const note = html(
    'div',
    { class: 'reason gated' },
    html('p', {}, `${name} is behind a gate of ${units}, so the mark has no effect there.`),
    button('Approve and go on', () => state.approve(gated.flatMap(gatesFor))),
  );
  return [note];
}

function effectsView(state: State, results: readonly Result[]): HTMLElement {
  const effect = (result: Result): HTMLElement => {
    const { id } = result.unit;
    const link = button(state.model.nameOf(id), () => state.reveal(id), { class: 'link' });
    return html('div', { class: 'heading' }, link, verdictBadge(result));
  };
  return paged('effects', results, 6, effect);
}

export function outcomeOf(state: State): Child[] {
  const marks = chosenMarks(state);
  const results = state.shown.flatMap(({ id }) => state.results.get(id) ?? []);
  if (marks.length === 0)
    return [
      html('p', { class: 'muted' }, 'With nothing marked, each unit ends like this.'),
      effectsView(
        state,
        moveToFront(results, ({ outcome }) => outcome === 'stalled'),
      ),
    ];
  const changed = results.filter((result) => state.isAffected(result));
  const notes = marks.flatMap((mark) => gateNote(state, mark));
  const markedUnits = unique(marks.flatMap(({ places }) => places.map(({ unit }) => unit)));
  const workloads = markedUnits.filter((id) => isWorkload(state, id));
  const markButton = ({ name, mark, remove }: ChosenMark): HTMLElement =>
    button(`${name} is ${mark} ✕`, remove, { class: `chip ${mark}`, 'aria-label': `Unmark ${name}` });
  return [
    paged('chips', marks, 6, markButton),
    paged('reasons', notes, 2, (note) => note),
    changed.length + notes.length === 0 &&
      html('p', { class: 'muted' }, 'The release never reaches what is marked, so nothing changes.'),
    effectsView(state, changed),
    paged('reasons', workloads, 2, (id) => deployersView(state, id)),
  ];
}
