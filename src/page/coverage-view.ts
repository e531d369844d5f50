// What lint checked, what it could not check, and what it does not report.
import type { HiddenFindings, ShownCoverage } from '../analysis/report/facts';
import { formatCount } from '../base/text';
import { html, paged } from './dom';
import { advice, fold, mentionList, paragraph, placeView, section, tag, withCode } from './fact-parts';
import type { State } from './state';

function gapCard(state: State, { subjects, reason, remedy }: ShownCoverage['gaps'][number]): HTMLElement {
  const count = formatCount(subjects.length, 'object is', 'objects are');
  return html(
    'article',
    {},
    html('p', { class: 'finding-message' }, `${count} not checked in full, because `, ...withCode(reason), '.'),
    advice('Remedy:', remedy),
    mentionList(state, subjects, 4),
  );
}

function hiddenView({ title, findings }: HiddenFindings): HTMLElement {
  const list = (): HTMLElement =>
    paged('lines', findings, 20, ({ severity, rule, message, place }) =>
      html(
        'div',
        {},
        html('div', { class: 'heading' }, tag(severity, severity), html('b', {}, rule), placeView(place)),
        paragraph(message),
      ),
    );
  return html(
    'article',
    {},
    fold([title], () => [list()]),
  );
}

export function coverageView(state: State): HTMLElement {
  const { checked, gaps, hidden, settings } = state.data.facts.coverage;
  return section(
    'coverage',
    'What was checked',
    '',
    html('p', {}, checked),
    ...settings.map((text) => paragraph(text)),
    gaps.length > 0 && paged('cards', gaps, 6, (gap) => gapCard(state, gap)),
    hidden.length > 0 && html('div', { class: 'cards' }, ...hidden.map(hiddenView)),
  );
}
