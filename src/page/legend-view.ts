import { LINE_TEXTS } from './arrow-view';
import { html, svg } from './dom';
import { STATUS_WORDS } from './status';

const entry = (sample: Node, text: string): HTMLElement => html('li', {}, sample, text);

export function legendView(): HTMLElement {
  const boxSample = (className: string, sign = ''): HTMLElement =>
    html('span', { class: `sample ${className}`, 'aria-hidden': 'true' }, sign);
  const lineSample = (line: string): SVGElement =>
    svg('svg', { width: 30, height: 10, 'aria-hidden': 'true' }, svg('path', { class: `line-${line}`, d: 'M0 5H29' }));
  const legend = html(
    'details',
    { class: 'legend' },
    html('summary', {}, 'Legend'),
    html(
      'ul',
      {},
      ...Object.entries(STATUS_WORDS).map(([status, { sign, text }]) => entry(boxSample(status, sign), text)),
      entry(boxSample('folded unknown'), 'folded, with its worst status'),
      entry(boxSample('related unknown'), 'waits for the selection, or holds it back'),
    ),
    html('ul', {}, ...Object.entries(LINE_TEXTS).map(([line, text]) => entry(lineSample(line), text))),
  );
  // On a phone it would fill the first screen.
  legend.open = innerWidth > 860;
  return legend;
}
