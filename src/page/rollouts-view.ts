import type { ReportedRollout } from '../analysis/report';
import type { Simulation } from '../analysis/simulate';
import type { Position } from '../base/position';
import { type Phase, phasesOf, targetsOf } from '../model/rollout';
import { amountOf, paceText } from '../output/plan-text';
import { type Child, html, muted, paged } from './dom';
import type { State } from './state';
import { chip, holds, verdict } from './status';

const row = (label: string, ...content: Child[]): HTMLElement =>
  html('div', { class: 'row' }, html('b', {}, label), html('div', {}, ...content));

function canaryStep({ name, canary, stable, share = 0, followedBy }: Phase<Position>): HTMLElement {
  return row(
    name,
    html('meter', { min: 0, max: 100, value: share, 'aria-label': 'share of traffic' }),
    ` ${canary} canary + ${stable} stable, ${share}% of traffic `,
    followedBy && muted(`then ${followedBy.join(', ')}`),
  );
}

function step(rollout: ReportedRollout, phase: Phase<Position>): HTMLElement {
  if (rollout.kind === 'Rollout') return canaryStep(phase);
  const members = rollout.unknown ? (phase.selector ?? 'all') : amountOf(rollout, phase.targets.length);
  return row(
    /^\d+$/.test(phase.name) ? `step ${phase.name}` : phase.name,
    `${members}, `,
    muted(paceText(rollout, phase)),
  );
}

function card(state: State, rollout: ReportedRollout, result: Simulation<Position>): HTMLElement {
  const { id, kind, name, file, at, description, gate, assumptions, caveats } = rollout;
  // What is marked or searched for comes first, so that it is never behind "more".
  const rank = (target: string): number =>
    Number(state.marks.has(state.unitOf(rollout, target)) || (!!state.query && state.matchesTarget(rollout, [target])));
  const chips = (targets: readonly string[]): HTMLElement =>
    paged(
      'chips',
      [...targets].sort((a, b) => rank(b) - rank(a)),
      6,
      (target) => chip(target, state.statusOf(id, [target])),
    );
  const notes = [...assumptions.map((text) => `Assumes that ${text}`), ...caveats];
  return html(
    'article',
    { 'aria-label': `${kind} ${name}` },
    html('div', { class: 'heading' }, html('h3', {}, name), muted(`${kind}, ${file}:${at.line}`), verdict(result)),
    description && html('p', { class: 'description' }, description),
    html(
      'div',
      { class: 'columns' },
      html(
        'div',
        {},
        html('h4', {}, 'Steps'),
        paged('steps', phasesOf(rollout), 12, (phase) => step(rollout, phase)),
        gate && row(gate.step, muted('awaits approval')),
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
        result.untouched.length > 0 && row('never', chips(result.untouched)),
      ),
    ),
    holds(result),
    notes.length > 0 &&
      html('details', {}, html('summary', {}, 'Assumptions and caveats'), ...notes.map((text) => html('p', {}, text))),
  );
}

export function rolloutsView(state: State): HTMLElement {
  const list = html('div');
  state.watch(['marks', 'query'], () => {
    const found = state.shown
      .filter(
        (rollout) =>
          state.matches([`${rollout.kind} ${rollout.name}`, rollout.file, rollout.description]) ||
          state.matchesTarget(rollout, targetsOf(rollout)),
      )
      .sort((a, b) => Number(state.isAffected(b.id)) - Number(state.isAffected(a.id)))
      .flatMap((rollout) => [state.results.get(rollout.id) ?? []].flat().map((result) => ({ rollout, result })));
    list.replaceChildren(
      found.length > 0
        ? paged('cards', found, 20, ({ rollout, result }) => card(state, rollout, result))
        : muted('No rollout.'),
    );
  });
  return html('section', { id: 'rollouts' }, html('h2', {}, 'Rollouts'), list);
}
