// The top of the page: what it is about, what it lacks, and the answers that a reviewer needs first.
import type { Facts, ShownChange, Tone } from '../analysis/report/facts';
import { formatCount } from '../base/text';
import { type Child, html, paged } from './dom';
import { outLink, paragraph } from './fact-parts';

export const shortCommit = (commit: string): string => commit.slice(0, 7);

function originView({ origin, scope }: Facts): Child[] {
  const { name, url, commit, commitUrl, remark } = origin;
  const remarks = [scope.selection, remark].filter(Boolean).join(' ');
  return [
    (name ?? commit) !== undefined &&
      html(
        'h2',
        { class: 'origin' },
        outLink(name ?? 'This repository', url),
        commit && html('span', { class: 'commit' }, ' at ', outLink(shortCommit(commit), commitUrl)),
      ),
    scope.found && html('p', {}, scope.found),
    remarks && paragraph(remarks, 'muted'),
  ];
}

function verdictView({ base, verdictText, tone, lists, findings, tally }: ShownChange): HTMLElement {
  const unknown = lists.find((list) => list.tone === 'warning');
  return html(
    'a',
    { class: `tile verdict ${tone}`, href: '#change' },
    html('span', { class: 'tile-label' }, `Change since ${base}`),
    html('strong', {}, verdictText),
    unknown && html('span', {}, `${formatCount(unknown.items.length, 'part')} of the change could not be compared.`),
    findings.length > 0 && html('span', {}, `New findings: ${tally}.`),
  );
}

function tile(id: string, label: string, tone: Tone, value: string, detail?: string | false): HTMLElement {
  return html(
    'a',
    { class: `tile ${tone}`, href: `#${id}` },
    html('span', { class: 'tile-label' }, label),
    html('strong', {}, value),
    detail && html('span', {}, detail),
  );
}

function findingsTile({ findings, tally, coverage, scope }: Facts): HTMLElement {
  const isWhole = coverage.uncheckedCount === 0 && scope.found !== '';
  const hidden = coverage.hidden.map(({ title }) => title).join(', ');
  if (findings.length > 0) return tile('findings', 'Findings', findings[0].severity, tally, hidden);
  const tone = isWhole && !hidden ? 'complete' : 'unknown';
  return tile('findings', 'Findings', tone, isWhole ? 'none' : 'none in what was checked', hidden);
}

function tiles(facts: Facts): Child[] {
  const { releases, coverage } = facts;
  const isStuck = releases?.units.some(({ standing }) => standing === 'stuck');
  const unchecked = coverage.uncheckedCount;
  return [
    releases?.savedAt &&
      tile('releases', 'Live status', isStuck ? 'error' : 'unknown', releases.totals, `from ${releases.savedAt}`),
    findingsTile(facts),
    unchecked > 0 && tile('coverage', 'Not checked in full', 'warning', formatCount(unchecked, 'object')),
  ];
}

export function summaryView(facts: Facts): HTMLElement {
  const { change, scope } = facts;
  const notes = [...scope.warnings, ...scope.notes];
  return html(
    'section',
    { id: 'summary', class: 'facts', 'aria-label': 'Summary' },
    ...originView(facts),
    change && verdictView(change),
    notes.length > 0 &&
      html(
        'div',
        { class: 'reason warning' },
        paged('notes', notes, 4, (note) => paragraph(note)),
      ),
    html('div', { class: 'tiles' }, ...tiles(facts)),
  );
}
