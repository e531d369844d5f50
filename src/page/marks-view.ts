import { unique } from '../base/data';
import { formatList } from '../base/text';
import { targetNamesOf } from '../model/unit';
import { button, html, muted, paged } from './dom';
import type { Mark, State } from './state';
import { markNameOf } from './state';
import { verdictBadge } from './status';

const MARKS: readonly Mark[] = ['failing', 'offline'];

/** Lists the units whose result the marks change. */
function effects(state: State): HTMLElement {
  if (state.marks.size === 0) return muted('Mark a cluster to see where each rollout stops.');
  const changed = state.shown
    .flatMap(({ id }) => state.results.get(id) ?? [])
    .filter((result) => state.isAffected(result.unit.id));
  return html(
    'div',
    {},
    html('p', {}, formatList([...state.marks].map(([name, mark]) => `${name} is ${mark}`))),
    changed.length === 0 && muted('These marks do not affect any unit.'),
    paged('effects', changed, 6, (result) => html('div', { class: 'heading' }, result.unit.name, verdictBadge(result))),
  );
}

export function marksView(state: State): HTMLElement {
  const { planned } = state.units;
  // Clusters come first, and then the other targets, such as the children of roots.
  const withClusters = planned.filter(({ type }) => type.stepsHold === 'targets');
  const others = planned.filter(({ type }) => type.stepsHold !== 'targets');
  const names = unique(
    [...withClusters, ...others].flatMap((unit) => targetNamesOf(unit).map((target) => markNameOf(unit, target))),
  );
  const toggles = new Map<HTMLElement, { name: string; mark: Mark }>();
  const paint = (): void => {
    for (const [toggle, { name, mark }] of toggles)
      toggle.setAttribute('aria-pressed', String(state.marks.get(name) === mark));
  };
  const row = (name: string): HTMLElement => {
    const buttons = MARKS.map((mark) => {
      const toggle = button(mark, () => state.toggle(name, mark), {
        class: mark,
        'aria-label': `${name} is ${mark}`,
        'aria-pressed': String(state.marks.get(name) === mark),
      });
      toggles.set(toggle, { name, mark });
      return toggle;
    });
    return html('div', { class: 'mark-row' }, html('span', {}, name), ...buttons);
  };

  const list = html('div');
  const outcome = html('div', { role: 'status' });
  state.watch(['query'], () => {
    toggles.clear();
    const found = names.filter((name) => state.matches([name]));
    list.replaceChildren(found.length > 0 ? paged('mark-rows', found, 40, row) : muted('No clusters.'));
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
