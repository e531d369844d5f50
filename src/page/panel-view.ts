// The side panel, which is a sheet at the bottom of a phone's screen. It shows the selection or What if.

import { button, html, toggle } from './dom';
import { marksView } from './marks-view';
import { selectionView } from './selection-view';
import type { State } from './state';

function modeSwitch(state: State): HTMLElement {
  const modeToggle = (text: string, firstInstall: boolean) =>
    toggle(
      text,
      () => state.choices.firstInstall === firstInstall,
      () => state.choose({ firstInstall }),
    );
  const toggles = [modeToggle('Update', false), modeToggle('First install', true)];
  state.watch(['mode'], () => {
    for (const { paint } of toggles) paint();
  });
  return html(
    'div',
    { class: 'switch', role: 'group', 'aria-label': 'Simulate' },
    ...toggles.map(({ element }) => element),
  );
}

export function panelView(state: State): HTMLElement {
  const selection = selectionView(state);
  const marks = marksView(state);
  const hasUnits = state.units.planned.length > 0;
  const panel = html('aside');
  let current = marks;

  /** A closed sheet leaves only its bar. A wide screen always shows the panel. */
  const show = (section: HTMLElement, isOpen: boolean): void => {
    current = section;
    for (const each of [selection, marks]) each.hidden = each !== section;
    panel.classList.toggle('open', isOpen);
    panel.hidden = !hasUnits && !state.selection;
    for (const { paint } of tabs) paint();
  };
  const tab = (text: string, section: HTMLElement) =>
    toggle(
      text,
      () => current === section,
      () => show(section, true),
      { class: 'tab', 'aria-label': text },
    );
  const tabs = [tab('Selection', selection), ...(hasUnits ? [tab('What if', marks)] : [])];
  const close = button('✕', () => (current === selection && state.selection ? state.select() : show(marks, false)), {
    class: 'close',
    'aria-label': 'Close',
  });

  state.watch(['selection'], () => show(state.selection ? selection : marks, state.selection !== undefined));
  state.watch(['reveal'], () => {
    if (state.revealed.card !== undefined) show(current, false);
    if (!state.revealed.whatIf) return;
    show(marks, true);
    tabs.at(1)?.element.focus();
  });
  state.watch(['marks'], () => {
    const count = state.markCount + state.choices.approved.size;
    tabs.at(1)?.element.setAttribute('data-count', count > 0 ? String(count) : '');
  });
  const bar = html('div', { class: 'bar' }, ...tabs.map(({ element }) => element), hasUnits && modeSwitch(state));
  panel.append(bar, close, selection, marks);
  return panel;
}
