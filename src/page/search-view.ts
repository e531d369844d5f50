import { html } from './dom';
import type { State } from './state';

export function searchBox(state: State): HTMLElement {
  const input = html('input', { type: 'search', placeholder: 'Search (press /)', 'aria-label': 'Search' });
  input.addEventListener('input', () => {
    state.select();
    state.search(input.value);
    const [node] = state.found;
    if (node) state.bringIntoView({ node });
  });
  input.addEventListener('keydown', ({ key }) => {
    const [best] = state.found;
    if (key === 'Enter' && best) state.select(best);
  });
  state.watch(['query'], () => {
    if (input.value !== state.searchText) input.value = state.searchText;
  });
  document.addEventListener('keydown', (event) => {
    if (event.key === '/' && !(event.target instanceof HTMLInputElement)) {
      event.preventDefault();
      input.focus();
    } else if (event.key === 'Escape') {
      state.select();
      if (state.searchText) state.search('');
    }
  });
  return input;
}
