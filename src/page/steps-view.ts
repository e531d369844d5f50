// The steps of a unit, and what limits their order.

import { blastRadiusOf } from '../analysis/blast-radius';
import { skipsSteps } from '../analysis/report/order-model';
import { append } from '../base/data';
import { formatList, quote } from '../base/text';
import { amountText } from '../model/limit';
import { type Step, stepLabel } from '../model/step';
import { pacingOf, type UnitOutline } from '../model/unit';
import type { Checkpoint } from '../model/unit-type';
import { formatTargetCount } from '../model/words';
import { blastRadiusText } from '../output/blast-radius-text';
import { fullPaceText } from '../output/pace-text';
import { type Child, html, muted, paged } from './dom';
import type { State } from './state';

export const row = (label: string, ...content: Child[]): HTMLElement =>
  html('div', { class: 'row' }, html('b', {}, label), html('div', {}, ...content));

/** The checkpoints that are not steps themselves, by the index of the step that they follow. */
function barriersOf(unit: UnitOutline): Map<number, Checkpoint[]> {
  const barriers = new Map<number, Checkpoint[]>();
  let next = 0;
  for (const checkpoint of pacingOf(unit).checkpoints) {
    if (checkpoint.name === unit.steps[next]?.name) next++;
    else append(barriers, Math.max(0, next - 1), checkpoint);
  }
  return barriers;
}

function barrierText({ type }: UnitOutline, { name, limit, targets }: Checkpoint): string {
  const awaited = targets.length > 0 ? formatTargetCount(type.words, targets.length) : `its ${type.words.targets}`;
  return `then the barrier ${quote(name)} waits for ${awaited}${limit.value === 0 ? '' : `, but tolerates ${amountText(limit)}`}`;
}

function stepContent(unit: UnitOutline, step: Step): Child[] {
  const { type, targets, steps } = unit;
  const progress = type.describeStep?.(step).progress;
  if (progress)
    return [
      html('meter', { min: 0, max: 100, value: progress.share, 'aria-label': 'share of traffic' }),
      ` ${progress.text} `,
      progress.next && muted(progress.next),
    ];
  const members = targets.unknown
    ? (step.selector ?? `its ${type.words.targets}`)
    : formatTargetCount(type.words, step.targets.length);
  const revisions = step.revisions ? `, at ${formatList(step.revisions, 2)}` : '';
  const pace = fullPaceText(unit, step, step === steps.at(-1));
  // One target cannot go together with others.
  if (step.targets.length === 1 && pace === type.words.noLimit) return [members + revisions];
  return [`${members}${revisions}, `, muted(pace)];
}

/** `unit` has all its steps. With `only`, just the step at that index is listed. */
export function stepsView(state: State, unit: UnitOutline, only?: number): HTMLElement {
  const barriers = barriersOf(unit);
  const gates = new Map(state.model.gatesOf(unit.id).map((gate) => [gate.step, gate]));
  const note = (text: string): HTMLElement => html('p', { class: 'muted' }, text);
  const stepRow = ([index, step]: [number, Step]): HTMLElement => {
    const gate = gates.get(step.name);
    const waits = state.units.stepWaitsOf(unit).filter(({ from }) => from.step === step.name);
    return row(
      stepLabel(step.name),
      ...stepContent(unit, step),
      gate && ' ',
      gate && html('span', { class: 'badge gated' }, state.isApproved(gate) ? 'approved' : 'needs approval'),
      ...waits.map(({ text }) => note(`first waits for the ${unit.type.words.awaited} ${text}`)),
      ...(barriers.get(index) ?? []).map((barrier) => note(barrierText(unit, barrier))),
    );
  };
  const steps = [...unit.steps.entries()].filter(([index]) => only === undefined || index === only);
  // Without known clusters, the steps behind a closed gate cannot be listed.
  const gate = only === undefined && !unit.isPaused ? unit.closedGate : undefined;
  return html(
    'div',
    {},
    paged('steps', steps, 12, stepRow),
    gate && row(gate.step, muted(gate.isSoak ? 'waits for a soak' : 'awaits approval')),
  );
}

/** What a bad release reaches, in the words of `waves plan`. They include the race, where steps can race. */
export function reachView({ units }: State, unit: UnitOutline): Child {
  const radius = blastRadiusOf(unit, units);
  if (!radius) return undefined;
  const isRace = unit.race !== undefined && radius.inRace !== radius.update;
  const text = blastRadiusText(unit, radius);
  return html('p', { class: isRace ? 'reason warning race' : 'reach' }, html('b', {}, 'Blast radius: '), text);
}

/** Says so if the controller ignores the steps, in general or in the chosen mode. */
export function unorderedView({ choices }: State, unit: UnitOutline): Child {
  const { type, steps } = unit;
  const isSkipped = choices.firstInstall && steps.length > 0 && skipsSteps(unit);
  const text = isSkipped ? 'A first install skips the steps.' : type.whyUnordered?.(unit);
  return text && html('p', { class: 'reason warning' }, text);
}
