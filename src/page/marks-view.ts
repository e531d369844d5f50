import { unique } from '../base/data';
import { formatList } from '../base/text';
import { targetsOf } from '../model/rollout';
import { button, html, muted, paged } from './dom';
import type { Mark, State } from './state';
import { verdict } from './status';

const MARKS: readonly Mark[] = ['failing', 'offline'];

/** The rollouts that end differently with the marks than without. */
function effects(state: State): HTMLElement {
  if (state.marks.size === 0) return muted('Mark a cluster to see where each rollout stops.');
  const changed = state.shown
    .flatMap(({ id }) => state.results.get(id) ?? [])
    .filter((result) => state.isAffected(result.id));
  return html(
    'div',
    {},
    html('p', {}, formatList([...state.marks].map(([unit, mark]) => `${unit} is ${mark}`))),
    changed.length === 0 && muted('No rollout gets that far.'),
    paged('effects', changed, 6, (result) => html('div', { class: 'heading' }, result.name, verdict(result))),
  );
}

export function marksView(state: State): HTMLElement {
  const unitsOf = (kinds: readonly string[]): string[] =>
    state.data.rollouts
      .filter(({ kind }) => kinds.includes(kind))
      .flatMap((rollout) => targetsOf(rollout).map((target) => state.unitOf(rollout, target)));
  const units = unique([...unitsOf(['FleetBundle', 'ApplicationSet']), ...unitsOf(['AppOfApps', 'Rollout'])]);
  const toggles = new Map<HTMLElement, { unit: string; mark: Mark }>();
  const paint = (): void => {
    for (const [toggle, { unit, mark }] of toggles)
      toggle.setAttribute('aria-pressed', String(state.marks.get(unit) === mark));
  };
  const row = (unit: string): HTMLElement => {
    const buttons = MARKS.map((mark) => {
      const toggle = button(mark, () => state.toggle(unit, mark), {
        class: mark,
        'aria-label': `${unit} is ${mark}`,
        'aria-pressed': String(state.marks.get(unit) === mark),
      });
      toggles.set(toggle, { unit, mark });
      return toggle;
    });
    return html('div', { class: 'unit' }, html('span', {}, unit), ...buttons);
  };

  const [list, outcome] = [html('div'), html('div', { role: 'status' })];
  state.watch(['query'], () => {
    toggles.clear();
    const found = units.filter((unit) => state.matches([unit]));
    list.replaceChildren(found.length > 0 ? paged('units', found, 40, row) : muted('No cluster.'));
  });
  state.watch(['marks'], () => {
    paint();
    outcome.replaceChildren(effects(state));
  });
  const clear = button('Clear marks', () => state.clearMarks(), { class: 'end' });
  return html(
    'section',
    { id: 'marks' },
    html('div', { class: 'heading' }, html('h2', {}, 'What if'), clear),
    outcome,
    list,
  );
}
