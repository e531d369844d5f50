// What the marks do to the rollouts.

import { gateName } from '../analysis/report/gates';
import { type Markable, markablesOf, unitsGatedBefore } from '../analysis/report/what-if';
import type { Simulation } from '../analysis/simulate';
import { formatList } from '../base/text';
import { button, type Child, html, paged } from './dom';
import { fullNameOf } from './node-view';
import type { State } from './state';
import { verdictBadge } from './status';

interface ChosenMark {
  readonly name: string;
  readonly mark: string;
  readonly targets: readonly Markable[];
  readonly remove: () => void;
}

function chosenMarks(state: State): ChosenMark[] {
  const { model, choices } = state;
  const byName = [...choices.marks].map(([name, mark]) => ({
    name,
    mark,
    targets: markablesOf(model).get(name) ?? [],
    remove: () => state.toggleMark(name, mark),
  }));
  const byNode = [...choices.failingNodes].map((node) => {
    const { unit, targets } = model.placeOf(node);
    return {
      name: fullNameOf(node),
      mark: 'failing',
      targets: targets.map((target) => ({ unit, target })),
      remove: () => state.toggleFailing(node),
    };
  });
  return [...byName, ...byNode];
}

/** Says where a mark has no effect because of a gate, and offers to approve the gates. */
function gateNote(state: State, { name, targets }: ChosenMark): HTMLElement[] {
  const gated = unitsGatedBefore(targets, state.results);
  if (gated.length === 0) return [];
  const { model } = state;
  // A unit may also stand at the gate of another unit that it waits for.
  const gatesFor = ({ unit, awaitsApproval }: Simulation) => {
    const own = model.gatesOf(unit.id).find((gate) => !state.isApproved(gate) && gate.step === awaitsApproval);
    return own ?? model.gates.filter((gate) => [gate.step, gateName(gate)].includes(awaitsApproval ?? ''));
  };
  const units = formatList(
    gated.map(({ unit }) => unit.name),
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

export function outcomeOf(state: State): Child[] {
  const marks = chosenMarks(state);
  if (marks.length === 0)
    return [html('p', { class: 'muted' }, 'Mark a cluster or target to see where each rollout stops.')];
  const changed = state.shown
    .flatMap(({ id }) => state.results.get(id) ?? [])
    .filter((result) => state.isAffected(result));
  const notes = marks.flatMap((mark) => gateNote(state, mark));
  const markButton = ({ name, mark, remove }: ChosenMark): HTMLElement =>
    button(`${name} is ${mark} ✕`, remove, { class: `chip ${mark}`, 'aria-label': `Unmark ${name}` });
  const effect = (result: Simulation): HTMLElement =>
    html(
      'div',
      { class: 'heading' },
      button(result.unit.name, () => state.reveal(result.unit.id), { class: 'link' }),
      verdictBadge(result),
    );
  return [
    paged('chips', marks, 6, markButton),
    paged('reasons', notes, 2, (note) => note),
    changed.length + notes.length === 0 &&
      html('p', { class: 'muted' }, 'The release never reaches what is marked, so nothing changes.'),
    paged('effects', changed, 6, effect),
  ];
}
