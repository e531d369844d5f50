import type { Status } from '../analysis/report/what-if';
import type { Simulation } from '../analysis/simulate';
import { groupBy } from '../base/data';
import { positionOf } from '../base/position';
import { formatCount } from '../base/text';
import type { Hold } from '../model/run';
import { completionText, type Verdict, verdictOf } from '../output/simulation-verdict';
import { html, paged } from './dom';
import { paragraph } from './fact-parts';
import type { State } from './state';

/** Each status has a sign, so that colour is never the only difference. */
export const STATUS_WORDS: Record<Status, { readonly sign: string; readonly text: string }> = {
  started: { sign: '●', text: 'gets the release' },
  gated: { sign: '‖', text: 'awaits approval' },
  failing: { sign: '✕', text: 'fails' },
  offline: { sign: '⊘', text: 'offline' },
  blocked: { sign: '◐', text: 'cannot finish' },
  untouched: { sign: '○', text: 'never starts' },
  unknown: { sign: '?', text: 'not simulated' },
};

const VERDICT_CLASSES: Record<Verdict, string> = {
  complete: 'complete',
  'awaits approval': 'gated',
  stalled: 'stalled',
  'ends unhealthy': 'failing',
  unknown: 'unknown',
};

export function chip(name: string, status: Status): HTMLElement {
  const { sign, text } = STATUS_WORDS[status];
  return html('span', { class: `chip ${status}`, title: text, 'data-sign': sign }, name);
}

export function verdictBadge(simulation: Simulation): HTMLElement {
  const { untouched } = simulation;
  const verdict = verdictOf(simulation);
  const notStarted = verdict === 'stalled' && untouched.length > 0 ? `: ${untouched.length} never started` : '';
  return html(
    'span',
    { class: `badge ${VERDICT_CLASSES[verdict]}` },
    verdict === 'complete' ? completionText(simulation) : verdict + notStarted,
  );
}

/** Such as "7 units, 1 stalled, 3 awaiting approval". */
export function unitCountText({ shown, results }: State): string {
  const byVerdict = groupBy(
    shown.flatMap(({ id }) => results.get(id) ?? []),
    verdictOf,
  );
  const labels = [
    ['stalled', 'stalled'],
    ['ends unhealthy', 'unhealthy'],
    ['awaits approval', 'awaiting approval'],
  ] as const;
  const counts = labels.flatMap(([verdict, label]) =>
    byVerdict.has(verdict) ? `${byVerdict.get(verdict)?.length} ${label}` : [],
  );
  return [formatCount(shown.length, 'unit'), ...counts].join(', ');
}

function holdView({ message, setting, at }: Hold, tone: string): HTMLElement {
  const position = at && positionOf(at);
  return html(
    'div',
    { class: `reason ${tone}` },
    paragraph(message, 'message'),
    (setting || position) &&
      html(
        'p',
        { class: 'muted source' },
        setting && html('code', {}, setting),
        position && html('span', {}, `${position.file}:${position.line}`),
      ),
  );
}

/** Why a unit stops where it does. */
export function holdsView(simulation: Simulation): HTMLElement {
  const verdict = verdictOf(simulation);
  const tone = VERDICT_CLASSES[verdict];
  if (verdict === 'ends unhealthy')
    return html('p', { class: `reason ${tone}` }, 'Nothing stops the rollout, so the release reaches every target.');
  return paged('reasons', simulation.holds, 4, (hold) => holdView(hold, hold.approval === undefined ? tone : 'gated'));
}
