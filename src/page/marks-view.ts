// What if: the gates to approve, the targets to mark, and what follows from both.

import type { Gate } from '../analysis/report/gates';
import { isAmong, markablesOf } from '../analysis/report/marks';
import { MARKS, type Mark, NO_MARKS } from '../analysis/report/what-if';
import { moveToFront } from '../base/data';
import { button, html, muted, paged, toggle } from './dom';
import { outcomeOf } from './outcome-view';
import type { State } from './state';

/** The search hides nothing here. It puts first what has that name, and then the targets of the nodes that it finds. */
function namesInOrder(state: State): string[] {
  const markables = markablesOf(state.model);
  const names = [...markables.keys()];
  if (!state.query) return names;
  const isInFound = isAmong([...state.found].map(state.model.placeOf));
  const isFound = (name: string): boolean =>
    (markables.get(name) ?? []).some(({ unit, targets }) => targets.some((target) => isInFound(unit, target)));
  return moveToFront(moveToFront(names, isFound), (name) => state.matches([name]));
}

export function marksView(state: State): HTMLElement {
  const { gates } = state.model;
  const gateName = (gate: Gate): string => state.model.gateName(gate);
  let painters: (() => void)[] = [];
  const painted = (control: ReturnType<typeof toggle>): HTMLElement => {
    painters.push(control.paint);
    return control.element;
  };
  const markRow = (name: string): HTMLElement => {
    const markToggle = (mark: Mark): HTMLElement => {
      const attributes = { class: `check ${mark}`, 'aria-label': `${name} is ${mark}` };
      return painted(
        toggle(
          mark,
          () => state.choices.marks.get(name) === mark,
          () => state.toggleMark(name, mark),
          attributes,
        ),
      );
    };
    return html('div', { class: 'mark-row' }, html('span', {}, name), ...MARKS.map(markToggle));
  };
  const approval = (text: string, label: string, some: readonly Gate[]): HTMLElement => {
    const isApproved = (): boolean => some.every((gate) => state.isApproved(gate));
    return painted(
      toggle(text, isApproved, () => state.approve(some, !isApproved()), { class: 'check gated', 'aria-label': label }),
    );
  };
  const gateRow = (gate: Gate): HTMLElement =>
    html(
      'div',
      { class: 'mark-row' },
      html('span', {}, gateName(gate)),
      approval('approve', `Approve ${gateName(gate)}`, [gate]),
    );

  const lists = html('div', { class: 'choices' });
  state.watch(['query'], () => {
    painters = [];
    const names = namesInOrder(state);
    const foundFirst = moveToFront(gates, (gate) => state.matches([gateName(gate)]));
    const gateList = [
      html('div', { class: 'mark-row' }, html('h4', {}, 'Gates'), approval('approve all', 'Approve all gates', gates)),
      paged('mark-rows', foundFirst, 3, gateRow),
    ];
    lists.replaceChildren(
      ...(gates.length > 0 ? gateList : []),
      html('h4', {}, 'Clusters and targets'),
      names.length > 0
        ? paged('mark-rows', names, 40, markRow)
        : muted('No unit has known targets, so there is nothing to mark. Each unit says what is missing.'),
    );
    lists.scrollTop = 0;
  });

  const outcome = html('div', { role: 'status' });
  const reset = button('Reset', () => state.choose({ ...NO_MARKS, approved: new Set() }), { class: 'end' });
  state.watch(['marks'], () => {
    for (const paint of painters) paint();
    const hadFocus = outcome.contains(document.activeElement);
    outcome.replaceChildren(html('div', {}, ...outcomeOf(state)));
    if (hadFocus) reset.focus();
  });
  return html(
    'section',
    { id: 'marks', 'aria-label': 'What if' },
    lists,
    html('div', { class: 'outcome' }, html('div', { class: 'heading' }, html('h4', {}, 'Outcome'), reset), outcome),
  );
}
