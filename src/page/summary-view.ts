// The top of the page: what it is about, what it lacks, and the answers that a reviewer needs first.
import type { Facts, ShownChange, Tone } from '../analysis/report/facts';
import { formatCount } from '../base/text';
import { type Child, html, paged } from './dom';
import { outLink, paragraph, withCode } from './fact-parts';
import type { State } from './state';

export const shortCommit = (commit: string): string => commit.slice(0, 7);

function originView({ origin, scope }: Facts): Child[] {
  const { name, url, commit, commitUrl, remark } = origin;
  const remarks = [scope.selection, remark].filter(Boolean).join(' ');
  return [
    (name ?? commit) !== undefined &&
      html(
        'h2',
        { class: 'origin' },
        name && outLink(name, url),
        commit &&
          html(
            'span',
            { class: name ? 'commit' : '' },
            name ? ' at ' : 'Commit ',
            outLink(shortCommit(commit), commitUrl),
          ),
      ),
    scope.found && html('p', {}, scope.found),
    remarks && paragraph(remarks, 'muted'),
  ];
}

function verdictView({ base, verdictText, tone, remarks, findings, tally }: ShownChange): HTMLElement {
  return html(
    'a',
    { class: `tile verdict ${tone}`, href: '#change' },
    html('span', { class: 'tile-label' }, `Change since ${base}`),
    html('strong', {}, ...withCode(verdictText)),
    ...remarks.map((remark) => html('span', {}, ...withCode(remark))),
    findings.length > 0 && html('span', {}, `Findings about this change: ${tally}.`),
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

function findingsTile({ findings, tally, coverage, scope, change }: Facts): HTMLElement {
  const { uncheckedCount, notSelected } = coverage;
  const isWhole = uncheckedCount === 0 && scope.found !== '';
  const label = change ? 'Lint findings, old and new' : 'Findings';
  const hidden = coverage.hidden.map(({ title }) => title);
  if (notSelected > 0) hidden.push(`${formatCount(notSelected, 'finding')} left out by --only`);
  if (findings.length === 0) {
    const tone = isWhole && hidden.length === 0 ? 'complete' : 'unknown';
    return tile('findings', label, tone, isWhole ? 'none' : 'none in what was checked', hidden.join(', '));
  }
  const news = change ? [`${findings.filter(({ isNew }) => isNew).length || 'none'} from this change`] : [];
  return tile('findings', label, findings[0].severity, tally, [...news, ...hidden].join(', '));
}

/** A target that cannot be rendered has a finding, so lint does not count it among what it could not check. */
function coverageTiles({ data: { facts }, lookup }: State): Child[] {
  const { uncheckedCount } = facts.coverage;
  const { count, failing } = lookup.incomplete();
  const isSaidAlready = failing === 0 && count === uncheckedCount;
  const failures = failing > 0 && `${failing} cannot be rendered`;
  return [
    uncheckedCount > 0 && tile('coverage', 'Not checked in full', 'warning', formatCount(uncheckedCount, 'object')),
    count > 0 &&
      !isSaidAlready &&
      tile('resources', 'Resources not known', 'warning', formatCount(count, 'target'), failures),
  ];
}

function tiles(state: State): Child[] {
  const { facts } = state.data;
  const { releases } = facts;
  const isStuck = releases?.units.some(({ standing }) => standing === 'stuck');
  return [
    releases?.savedAt &&
      tile('releases', 'Live status', isStuck ? 'error' : 'unknown', releases.totals, `from ${releases.savedAt}`),
    findingsTile(facts),
    ...coverageTiles(state),
  ];
}

export function summaryView(state: State): HTMLElement {
  const { facts } = state.data;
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
    html('div', { class: 'tiles' }, ...tiles(state)),
  );
}
