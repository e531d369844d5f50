import { LINE_TEXTS } from './arrow-view';
import { html, svg } from './dom';
import { STATUS_WORDS } from './status';

/** It explains only what `diagrams` shows at the time. */
export function legendView(diagrams: HTMLElement): HTMLElement {
  const entry = (selector: string, sample: Node, text: string) => ({ selector, element: html('li', {}, sample, text) });
  const boxSample = (className: string, sign = ''): HTMLElement =>
    html('span', { class: `sample ${className}`, 'aria-hidden': 'true' }, sign);
  const lineSample = (line: string): SVGElement =>
    svg('svg', { width: 30, height: 10, 'aria-hidden': 'true' }, svg('path', { class: `line-${line}`, d: 'M0 5H29' }));
  const boxes = [
    ...Object.entries(STATUS_WORDS).map(([status, { sign, text }]) =>
      entry(`.node.${status}`, boxSample(status, sign), text),
    ),
    entry('.node.folded', boxSample('folded unknown'), 'folded, with its worst status'),
    // It is there before a node is selected, so that the selection does not move the diagrams.
    entry('.edge', boxSample('related unknown'), 'waits for the selection, or holds it back'),
  ];
  const lines = Object.entries(LINE_TEXTS).map(([line, text]) => entry(`.line-${line}`, lineSample(line), text));
  const hideUnused = (): void => {
    for (const { selector, element } of [...boxes, ...lines]) element.hidden = !diagrams.querySelector(selector);
  };
  new MutationObserver(hideUnused).observe(diagrams, { subtree: true, childList: true, attributeFilter: ['class'] });
  hideUnused();
  const lists = [boxes, lines].map((entries) => html('ul', {}, ...entries.map(({ element }) => element)));
  const legend = html('details', { class: 'legend' }, html('summary', {}, 'Legend'), ...lists);
  // On a phone it would fill the first screen.
  legend.open = innerWidth > 860;
  return legend;
}
