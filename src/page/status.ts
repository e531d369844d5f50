import type { Result, Status } from '../analysis/report/what-if';
import { groupBy } from '../base/data';
import { positionOf } from '../base/position';
import type { Hold } from '../model/run';
import { isKnown } from '../model/unit';
import { reachText } from '../output/reach-text';
import { completionText, type Verdict, verdictOf } from '../output/simulation-verdict';
import { html, paged } from './dom';
import { paragraph } from './fact-parts';
import type { State } from './state';

/** Each status has a sign, so that colour is never the only difference. */
export const STATUS_WORDS: Record<Status, { readonly sign: string; readonly text: string }> = {
  started: { sign: '●', text: 'gets the release' },
  gated: { sign: '‖', text: 'awaits approval' },
  manual: { sign: '▷', text: 'awaits a manual sync' },
  failing: { sign: '✕', text: 'fails' },
  offline: { sign: '⊘', text: 'offline' },
  blocked: { sign: '◐', text: 'cannot finish' },
  untouched: { sign: '○', text: 'never starts' },
  unknown: { sign: '?', text: 'not simulated' },
};

type ShownVerdict = Verdict | 'needs a manual sync';

const shownVerdictOf = (result: Result): ShownVerdict =>
  result.needsManualSync ? 'needs a manual sync' : verdictOf(result);

const VERDICT_CLASSES: Record<ShownVerdict, string> = {
  'needs a manual sync': 'manual',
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

export function verdictBadge(simulation: Result): HTMLElement {
  const verdict = shownVerdictOf(simulation);
  const isCutShort = verdict === 'stalled' && isKnown(simulation.unit) && simulation.untouched.length > 0;
  const stop = isCutShort ? reachText(simulation) : verdict;
  return html(
    'span',
    { class: `badge ${VERDICT_CLASSES[verdict]}` },
    verdict === 'complete' ? completionText(simulation) : stop,
  );
}

/** Such as ", 1 stalled, 3 awaiting approval". It follows the number of units. */
export function verdictCountText({ shown, results }: State): string {
  const byVerdict = groupBy(
    shown.flatMap(({ id }) => results.get(id) ?? []),
    shownVerdictOf,
  );
  const labels = [
    ['stalled', 'stalled'],
    ['ends unhealthy', 'unhealthy'],
    ['awaits approval', 'awaiting approval'],
    ['needs a manual sync', 'awaiting a manual sync'],
  ] as const;
  const counts = labels.flatMap(([verdict, label]) =>
    byVerdict.has(verdict) ? `${byVerdict.get(verdict)?.length} ${label}` : [],
  );
  return counts.map((count) => `, ${count}`).join('');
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
export function holdsView(simulation: Result): HTMLElement {
  const verdict = shownVerdictOf(simulation);
  const tone = VERDICT_CLASSES[verdict];
  if (verdict === 'ends unhealthy')
    return html('p', { class: `reason ${tone}` }, 'Nothing stops the rollout, so the release reaches every target.');
  return paged('reasons', simulation.holds, 4, (hold) => holdView(hold, hold.approval === undefined ? tone : 'gated'));
}
