import type { Finding } from '../model/finding';
import { html, muted, paged } from './dom';
import type { State } from './state';

function card({ severity, rule, file, line, message, consequence, fix }: Finding): HTMLElement {
  return html(
    'article',
    {},
    html(
      'div',
      { class: 'heading' },
      html('h3', {}, rule),
      muted(`${file}:${line}`),
      html('span', { class: `badge ${severity}` }, severity),
    ),
    html('p', {}, message),
    html('p', { class: 'muted' }, consequence),
    html('p', {}, html('b', {}, 'Fix: '), fix),
  );
}

export function findingsView(state: State): HTMLElement {
  const worstFirst = ['error', 'warning', 'info'].flatMap((wanted) =>
    state.data.findings.filter(({ severity }) => severity === wanted),
  );
  const list = html('div');
  state.watch(['query'], () => {
    const found = worstFirst.filter(({ rule, file, message, severity }) =>
      state.matches([rule, file, message, severity]),
    );
    list.replaceChildren(found.length > 0 ? paged('cards', found, 20, card) : muted('No findings.'));
  });
  return html('section', { id: 'findings' }, html('h2', {}, 'Findings'), list);
}
