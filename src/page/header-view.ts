import { formatCount } from '../base/text';
import { button, html } from './dom';
import { searchBox } from './search-view';
import type { State } from './state';
import { verdictCountText } from './status';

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
  const verdicts = html('span', { class: 'verdicts' });
  const units = html('a', { href: '#units' }, formatCount(state.shown.length, 'unit'), verdicts);
  state.watch(['marks'], () => {
    // Without a mark, a simulated outcome up here would read as a fact.
    verdicts.textContent = state.markCount > 0 ? verdictCountText(state) : '';
  });
  const { facts, graph } = state.data;
  const count = facts.findings.length;
  const findings = html('a', { href: '#findings' }, count > 0 ? formatCount(count, 'finding') : 'Findings');
  const links = html(
    'nav',
    {},
    graph.nodes.length > 0 && html('a', { href: '#graph' }, 'Order'),
    state.shown.length > 0 && units,
    facts.deployments.units.length > 0 && html('a', { href: '#resources' }, 'Resources'),
    findings,
  );
  const skip =
    state.units.planned.length > 0 &&
    button('Skip to What if', () => state.bringIntoView({ whatIf: true }), { class: 'skip' });
  return html('header', {}, skip, html('h1', {}, 'waves report'), links, searchBox(state), themeButton());
}
