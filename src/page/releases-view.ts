// Where each release stands. Nothing here comes from the simulation.
import type { Remark, ShownReleases, ShownStatus, ShownStep, TargetGroup } from '../analysis/report/facts';
import { formatList } from '../base/text';
import { type Child, html, muted, paged } from './dom';
import { fold, mentionView, paragraph, section, tag, withCode } from './fact-parts';
import type { State } from './state';

export const releasesTitle = ({ savedAt }: ShownReleases): string => (savedAt ? 'Live status' : 'Releases');

export const standingTag = ({ standingText, tone }: ShownStatus): HTMLElement => tag(standingText, tone);

function stepRow({ name, members, releases, health }: ShownStep): HTMLElement {
  const releaseView = ({ text, targets }: TargetGroup): HTMLElement =>
    html(
      'span',
      { class: releases.length > 1 ? 'whole-line' : '', title: formatList(targets, 20) },
      html('code', {}, text),
      releases.length > 1 && ` on ${formatList(targets, 1)}`,
    );
  const healthView = ({ text, tone, targets }: TargetGroup): HTMLElement => {
    const names = tone === 'complete' ? '' : `: ${formatList(targets, 2)}`;
    return tag(`${targets.length} ${text}${names}`, tone, formatList(targets, 20));
  };
  return html(
    'div',
    { class: 'stage' },
    html('div', {}, html('b', {}, name), members && ' ', members && muted(members)),
    html('div', { class: 'heading' }, ...releases.map(releaseView), ...health.map(healthView)),
  );
}

const nextView = (next: string | undefined): Child => next && html('p', {}, muted('Next: '), next);

function remarkView({ label, tone, text, next, causes = [] }: Remark): HTMLElement {
  return html(
    'div',
    { class: `reason ${tone}` },
    html('p', {}, html('b', {}, `${label}: `), ...withCode(text)),
    causes.length > 0 &&
      paged('causes', causes, 3, (cause) => html('div', {}, paragraph(cause.text), nextView(cause.next))),
    nextView(next),
  );
}

/** Why a unit waits, and then its steps. */
export function statusView({ steps, remarks }: ShownStatus): Child[] {
  return [
    remarks.length > 0 && paged('remarks', remarks, 3, remarkView),
    steps.length > 0 && paged('lines', steps, 8, stepRow),
  ];
}

/** Up to this many units that are not stuck are open at first. */
const MOST_OPEN = 3;

export function releasesView(state: State, releases: ShownReleases): HTMLElement {
  const { lookup } = state;
  const titleOf = ({ unit }: ShownStatus): string => `${lookup.unit(unit)?.kind} ${lookup.unit(unit)?.label}`;
  const list = html('div');
  state.watch(['query'], () => {
    const found = releases.units.filter(
      (status) =>
        state.matches([titleOf(status), status.standingText]) ||
        status.steps.some((step) => [...step.releases, ...step.health].some(({ targets }) => state.matches(targets))),
    );
    const card = (status: ShownStatus): HTMLElement => {
      const title = titleOf(status);
      const goTo = html('p', {}, mentionView(state, { text: `Go to ${title}`, unit: status.unit }));
      const isOpen = status.standing === 'stuck' || found.length <= MOST_OPEN;
      const summary = [html('h3', {}, title), standingTag(status)];
      return html(
        'article',
        { 'aria-label': title },
        fold(summary, () => [...statusView(status), goTo], isOpen),
      );
    };
    const none = state.query ? 'The search finds no unit here.' : 'The page has no unit to show the status of.';
    list.replaceChildren(found.length > 0 ? paged('cards', found, 6, card) : html('p', {}, none));
  });
  const source = releases.savedAt
    ? `This is what the clusters reported at ${releases.savedAt}. It is not simulated, and What if does not change it.`
    : 'This is what releases.yaml gives each step. To see what really runs and what is stuck, run `waves report --status FILE`.';
  return section('releases', releasesTitle(releases), releases.totals, paragraph(source, 'muted'), list);
}
