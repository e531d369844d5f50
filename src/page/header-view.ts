import { formatCount } from '../base/text';
import { button, html } from './dom';
import type { State } from './state';

function searchBox(state: State): HTMLElement {
  const input = html('input', { type: 'search', placeholder: 'Search (press /)', 'aria-label': 'Search' });
  const search = (): void => {
    state.select();
    state.search(input.value);
  };
  input.addEventListener('input', search);
  input.addEventListener('keydown', ({ key }) => {
    if (key !== 'Enter' || !state.query) return;
    const found = [...state.nodes.values()].filter((node) => state.matchesNode(node));
    state.select(found.find(({ label }) => label.toLowerCase() === state.query) ?? found[0]);
  });
  document.addEventListener('keydown', (event) => {
    if (event.key === '/' && event.target !== input) {
      event.preventDefault();
      input.focus();
    } else if (event.key === 'Escape') {
      state.select();
      input.value = '';
      if (state.query) search();
    }
  });
  return input;
}

function themeButton(): HTMLElement {
  const { classList } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)');
  const toggle = button('Dark', () => setDark(!classList.contains('dark')));
  const setDark = (isDark: boolean): void => {
    classList.toggle('dark', isDark);
    toggle.setAttribute('aria-pressed', String(isDark));
  };
  system.addEventListener('change', () => setDark(system.matches));
  setDark(system.matches);
  return toggle;
}

export function headerView(state: State): HTMLElement {
  const units = html('a', { href: '#units' });
  state.watch(['marks'], () => {
    const stalled = state.shown.filter(({ id }) => state.results.get(id)?.outcome === 'stalled').length;
    units.textContent = formatCount(state.shown.length, 'unit') + (stalled > 0 ? `, ${stalled} stalled` : '');
  });
  const count = state.data.facts.findings.length;
  const findings = html('a', { href: '#findings' }, count > 0 ? formatCount(count, 'finding') : 'Findings');
  const links = html('nav', {}, html('a', { href: '#graph' }, 'Order'), units, findings);
  return html('header', {}, html('h1', {}, 'waves report'), links, searchBox(state), themeButton());
}
