import type { Simulation } from '../analysis/simulate';
import { moveToFront } from '../base/data';
import { positionOf } from '../base/position';
import type { Step } from '../model/step';
import { isNumbered } from '../model/step';
import type { UnitOutline } from '../model/unit';
import { targetNamesOf } from '../model/unit';
import { formatTargetCount } from '../model/words';
import { paceText } from '../output/pace-text';
import { type Child, html, muted, paged } from './dom';
import type { State } from './state';
import { markNameOf } from './state';
import { chip, holdsView, verdictBadge } from './status';

const row = (label: string, ...content: Child[]): HTMLElement =>
  html('div', { class: 'row' }, html('b', {}, label), html('div', {}, ...content));

function stepRow(unit: UnitOutline, step: Step): HTMLElement {
  const { type, targets } = unit;
  const progress = type.describeStep?.(step).progress;
  if (progress)
    return row(
      step.name,
      html('meter', { min: 0, max: 100, value: progress.share, 'aria-label': 'share of traffic' }),
      ` ${progress.text} `,
      progress.next && muted(progress.next),
    );
  const members = targets.unknown ? (step.selector ?? 'all') : formatTargetCount(type.words, step.targets.length);
  return row(isNumbered(step.name) ? `step ${step.name}` : step.name, `${members}, `, muted(paceText(unit, step)));
}

function card(state: State, result: Simulation): HTMLElement {
  const { unit } = result;
  const { id, name, file, at, description, closedGate, assumptions, caveats } = unit;
  const { kind } = unit.type;
  const isOfInterest = (target: string): boolean =>
    state.marks.has(markNameOf(unit, target)) || (state.query !== '' && state.matchesTarget(unit, [target]));
  // Targets that are marked or searched for come first, so that the "more" button does not hide them.
  const chips = (targets: readonly string[]): HTMLElement =>
    paged('chips', moveToFront(targets, isOfInterest), 6, (target) => chip(target, state.statusOf(id, [target])));
  const notes = [...assumptions.map((text) => `This assumes that ${text}`), ...caveats];
  return html(
    'article',
    { 'aria-label': `${kind} ${name}` },
    html(
      'div',
      { class: 'heading' },
      html('h3', {}, name),
      muted(`${kind}, ${file}:${positionOf(at).line}`),
      verdictBadge(result),
    ),
    description && html('p', { class: 'description' }, description),
    html(
      'div',
      { class: 'columns' },
      html(
        'div',
        {},
        html('h4', {}, 'Steps'),
        paged('steps', unit.steps, 12, (step) => stepRow(unit, step)),
        closedGate && row(closedGate.step, muted(closedGate.isSoak ? 'waits for a soak' : 'awaits approval')),
      ),
      html(
        'div',
        {},
        html('h4', {}, 'Rounds'),
        paged('rounds', [...result.rounds.entries()], 12, ([index, targets]) =>
          row(`round ${result.roundNumbers[index]}`, chips(targets)),
        ),
        result.failed.length > 0 && row('fails on', chips(result.failed)),
        result.offline.length > 0 && row('offline', chips(result.offline)),
        result.untouched.length > 0 && row('never started', chips(result.untouched)),
      ),
    ),
    holdsView(result),
    notes.length > 0 &&
      html('details', {}, html('summary', {}, 'Assumptions and caveats'), ...notes.map((text) => html('p', {}, text))),
  );
}

export function unitsView(state: State): HTMLElement {
  const list = html('div');
  const isFound = (unit: UnitOutline): boolean =>
    state.matches([`${unit.type.kind} ${unit.name}`, unit.file, unit.description]) ||
    state.matchesTarget(unit, targetNamesOf(unit));
  state.watch(['marks', 'query'], () => {
    const affectedFirst = moveToFront(state.shown.filter(isFound), ({ id }) => state.isAffected(id));
    const results = affectedFirst.flatMap(({ id }) => state.results.get(id) ?? []);
    list.replaceChildren(
      results.length > 0 ? paged('cards', results, 20, (result) => card(state, result)) : muted('No units.'),
    );
  });
  return html('section', { id: 'units' }, html('h2', {}, 'Units'), list);
}
