import type { Simulation } from '../analysis/simulate';
import type { Position } from '../base/position';
import { positionOf } from '../base/position';
import { completionText, verdictOf } from '../output/simulation-verdict';
import { html, muted, paged } from './dom';
import type { Status } from './state';

/** Each status has a sign, so that colour is never the only difference. */
export const STATUSES: Record<Status, { readonly sign: string; readonly text: string }> = {
  started: { sign: '●', text: 'started' },
  failing: { sign: '✕', text: 'fails' },
  offline: { sign: '⊘', text: 'offline' },
  blocked: { sign: '◐', text: 'cannot finish' },
  untouched: { sign: '○', text: 'never started' },
  unknown: { sign: '', text: 'no known target' },
};

export function chip(name: string, status: Status): HTMLElement {
  const { sign, text } = STATUSES[status];
  return html('span', { class: `chip ${status}`, title: text, 'data-sign': sign }, name);
}

export function verdictBadge(simulation: Simulation): HTMLElement {
  const { outcome, untouched } = simulation;
  const verdict = verdictOf(simulation);
  const notStarted = verdict === 'stalled' && untouched.length > 0 ? `: ${untouched.length} never started` : '';
  return html(
    'span',
    { class: `badge ${outcome}` },
    verdict === 'complete' ? completionText(simulation) : verdict + notStarted,
  );
}

function lineText({ file, line }: Position): string {
  return `${file}:${line}`;
}

/** Why a unit stops where it does. */
export function holdsView({ outcome, holds }: Simulation): HTMLElement {
  if (outcome === 'stalled' && holds.length === 0)
    return html('p', { class: 'hold' }, 'Nothing stops the rollout, so the release reaches every target.');
  return paged('holds', holds, 4, ({ message, setting, at }) =>
    html(
      'p',
      { class: 'hold' },
      html('span', { class: 'message' }, message),
      ' ',
      muted([setting, at && lineText(positionOf(at))].filter(Boolean).join(', at ')),
    ),
  );
}
