import type { Excerpt, Facts, Passage, ShownFinding } from '../analysis/report/facts';
import { groupBy } from '../base/data';
import { formatCount } from '../base/text';
import { html, paged } from './dom';
import { advice, fold, mentionList, paragraph, placeView, section, tag, withCode } from './fact-parts';
import type { State } from './state';

const MOST_IN_FULL = 3;
const GENERATED = '`waves synth` generates this file. Make the fix in the source, and run it again.';

function excerptView(excerpt: Excerpt, index: number): HTMLElement {
  const { source, line, note, isHidden } = excerpt;
  return html(
    'div',
    { class: index === 0 ? 'excerpt' : 'excerpt related' },
    placeView(excerpt),
    source &&
      html('pre', { 'data-line': line ?? '' }, html('span', {}, source[0], html('mark', {}, source[1]), source[2])),
    isHidden && html('p', { class: 'muted' }, 'The line is not shown, because the file may contain a credential.'),
    note && paragraph(note, 'excerpt-note'),
  );
}

const passageView = ({ text, isCode }: Passage): HTMLElement =>
  isCode ? html('pre', { tabindex: 0 }, text) : paragraph(text);

function findingCard(state: State, finding: ShownFinding): HTMLElement {
  const { severity, rule, message, consequence, fix, excerpts, mentions, isNew, autofix, isGenerated } = finding;
  const present = mentions.filter(({ whyAbsent }) => !whyAbsent);
  const absent = mentions.filter(({ whyAbsent }) => whyAbsent);
  return html(
    'article',
    { class: `finding ${severity}`, 'aria-label': `${severity} ${rule}` },
    html(
      'div',
      { class: 'heading' },
      tag(severity, severity),
      html('h3', {}, rule),
      isNew && tag('new in this change', 'info'),
    ),
    paragraph(message, 'finding-message'),
    paged('excerpts', [...excerpts.entries()], 4, ([index, excerpt]) => excerptView(excerpt, index)),
    paragraph(consequence),
    advice('Fix:', fix),
    isGenerated && paragraph(GENERATED, 'muted'),
    autofix &&
      html(
        'div',
        { class: `reason ${autofix.changesRollout ? 'warning' : 'complete'}` },
        paragraph(`\`waves lint --fix\` mends this: ${autofix.summary}`),
        autofix.effect && paragraph(autofix.effect),
      ),
    present.length > 0 &&
      html(
        'div',
        { class: 'go-to', role: 'group', 'aria-label': 'Go to' },
        html('b', {}, 'Go to:'),
        mentionList(state, present),
      ),
    ...absent.map(({ text, whyAbsent = '' }) => html('p', { class: 'muted' }, `${text} `, ...withCode(whyAbsent), '.')),
    fold(['About this rule'], () => state.data.facts.rules[rule]?.map(passageView) ?? []),
  );
}

/** Repeats of one rule are behind a button, so that they do not bury the other rules. */
export function findingList(state: State, findings: readonly ShownFinding[]): HTMLElement {
  const groups = [...groupBy(findings, ({ rule, severity }) => `${rule} ${severity}`).values()];
  const repeats = (same: readonly ShownFinding[]): HTMLElement => {
    const rest = same.slice(MOST_IN_FULL);
    const cards = (some: readonly ShownFinding[]): HTMLElement =>
      paged('cards', some, 20, (one) => findingCard(state, one));
    return html(
      'div',
      {},
      cards(same.slice(0, MOST_IN_FULL)),
      rest.length > 0 &&
        html(
          'div',
          { class: 'repeats' },
          fold([`${rest.length} more of ${rest[0].rule}`], () => [cards(rest)]),
        ),
    );
  };
  return paged('finding-groups', groups, 12, repeats);
}

/** It must not read as a pass for what was not checked. */
function noFindings({ coverage, scope }: Facts): HTMLElement {
  const { uncheckedCount, hidden, settings, notSelected } = coverage;
  const link = (text: string): HTMLElement => html('a', { href: '#coverage' }, text);
  if (uncheckedCount > 0) {
    const gaps = link(`${formatCount(uncheckedCount, 'object')} could not be checked in full`);
    return html('p', {}, 'No findings in what was checked. This is not a pass: ', gaps, '.');
  }
  if (scope.found === '') return html('p', {}, 'No findings. This is not a pass: the page has no unit.');
  const hasHidden = hidden.length + settings.length + notSelected > 0;
  return hasHidden ? html('p', {}, 'No findings, apart from ', link('what is hidden'), '.') : paragraph('No findings.');
}

function searchTextsOf({ rule, message, severity, excerpts, mentions }: ShownFinding): string[] {
  return [rule, message, severity, ...excerpts.map(({ file }) => file), ...mentions.map(({ text }) => text)];
}

export function findingsView(state: State): HTMLElement {
  const { facts } = state.data;
  const list = html('div');
  state.watch(['query'], () => {
    const found = facts.findings.filter((finding) => state.matches(searchTextsOf(finding)));
    const left = facts.findings.length - found.length;
    list.replaceChildren(
      facts.findings.length === 0 ? noFindings(facts) : findingList(state, found),
      left > 0 ? paragraph(`The search hides ${formatCount(left, 'finding')}.`, 'muted') : '',
    );
  });
  return section('findings', 'Findings', facts.findings.length > 0 ? facts.tally : '', list);
}
