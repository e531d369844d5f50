// The change under review. Its verdict is at the top of the page.
import type { FactList, ShownChange, ShownUnitChange } from '../analysis/report/facts';
import { formatCount } from '../base/text';
import { type Child, html, muted, paged } from './dom';
import { fold, mentionView, paragraph, section, tag, withCode } from './fact-parts';
import { findingList } from './findings-view';
import type { State } from './state';
import { shortCommit } from './summary-view';

function listView({ title, tone, items }: FactList): HTMLElement {
  return html(
    'div',
    { class: tone ? `reason ${tone}` : 'fact-list', role: 'group', 'aria-label': title },
    html('h4', {}, title),
    paged('items', items, 8, ({ text, details = [] }) =>
      html(
        'div',
        {},
        paragraph(text),
        details.length > 0 && paged('item-details', details, 5, (line) => paragraph(line)),
      ),
    ),
  );
}

/** What the change does to one unit. */
export function unitChangeView({ findings: all }: ShownChange, { lists, findings }: ShownUnitChange): Child[] {
  const line = (index: number): HTMLElement => {
    const { severity, rule, message } = all[index];
    return html('p', {}, tag(severity, severity), ' ', ...withCode(message), ' ', muted(rule));
  };
  return [
    ...lists.map(listView),
    findings.length > 0 &&
      html('div', { class: 'fact-list' }, html('h4', {}, 'Findings'), paged('items', findings, 5, line)),
  ];
}

export function changeView(state: State, change: ShownChange): HTMLElement {
  const { base, baseCommit, totals, lists, findings, units } = change;
  const { lookup } = state;
  const unitRow = (one: ShownUnitChange): HTMLElement => {
    const unit = lookup.unit(one.unit);
    const summary = [
      html('b', {}, one.title),
      one.deletes && tag('deletes', 'error'),
      one.findings.length > 0 && muted(formatCount(one.findings.length, 'finding')),
    ];
    return fold(summary, () => [
      html('span', { class: 'place' }, one.file),
      ...unitChangeView(change, one),
      unit && html('p', {}, mentionView(state, { text: `Go to ${unit.kind} ${unit.label}`, unit: unit.id })),
    ]);
  };
  return section(
    'change',
    'Change',
    `since ${base}, at ${shortCommit(baseCommit)}`,
    units.length + lists.length + findings.length === 0 && paragraph(change.verdictText),
    totals.length > 0 && html('p', {}, totals.join('; ')),
    html(
      'div',
      { class: 'cards' },
      lists.length > 0 && html('article', { 'aria-label': 'What the change does' }, ...lists.map(listView)),
      units.length > 0 &&
        html(
          'article',
          { 'aria-label': 'Changes by unit' },
          html('h3', {}, 'Changes by unit'),
          paged('lines', units, 8, unitRow),
        ),
    ),
    findings.length > 0 && html('h4', {}, 'Findings about this change'),
    findings.length > 0 && findingList(state, findings),
  );
}
