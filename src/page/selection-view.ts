import type { OrderNode } from '../analysis/report/order-graph';
import { toList } from '../base/data';
import type { UnitOutline } from '../model/unit';
import { answer } from './answer-view';
import { button, type Child, html, paged, toggle } from './dom';
import { paragraph } from './fact-parts';
import { targetFacts } from './facts';
import { captionOf } from './node-view';
import { SlicedWork } from './slices';
import type { State } from './state';
import { chip, holdsView, STATUS_WORDS } from './status';
import { reachView, stepsView, unorderedView } from './steps-view';

function actionsOf(state: State, node: OrderNode): ReturnType<typeof toggle>[] {
  const canFail = node.role !== 'absent' && state.waits.canFail(node);
  const isFailing = (): boolean => state.choices.failingNodes.has(node);
  const gateToggles = toList(state.model.gateAt(node)).map((gate) => {
    const isApproved = (): boolean => state.isApproved(gate);
    return toggle('Approve its gate', isApproved, () => state.approve([gate], !isApproved()), { class: 'gated' });
  });
  return [
    ...(canFail ? [toggle('Mark as failing', isFailing, () => state.toggleFailing(node), { class: 'failing' })] : []),
    ...gateToggles,
  ];
}

/** What the answer takes for granted. */
function assumptionsView(state: State, node: OrderNode, unit: UnitOutline): Child {
  const around = state.waits.unitsAround(node);
  const needsPerson = around.some(
    ({ id, manual, isPaused }) => manual || isPaused || state.model.gatesOf(id).length > 0,
  );
  const assumptions = [
    ...(needsPerson ? ['a person approves each gate, and starts whatever is manual or paused'] : []),
    ...unit.assumptions,
  ];
  const item = (text: string): HTMLElement => paragraph(`This assumes that ${text}.`, 'muted');
  return around.length > 0 && paged('assumptions', assumptions, 3, item);
}

/** Why the page cannot say what a node waits for. */
function whyNotSimulated(state: State, node: OrderNode, unit?: UnitOutline): string | undefined {
  if (state.waits.canFail(node)) return undefined;
  if (node.role === 'absent') return 'It is not in this repository. The simulation takes it to be ready.';
  if (!unit) return 'It is in none of the steps that this page shows.';
  const { unknown, error } = unit.targets;
  if (unknown) return `It cannot be simulated: ${unknown.reason}. To find out, ${unknown.remedy}.`;
  if (error) return `Its controller does nothing: ${error}.`;
  return state.model.placeOf(node).targets.length === 0 ? `It has no ${unit.type.words.targets}.` : undefined;
}

/** A nested unit has a node in its container, and others for its own rollout. Their answers differ. */
function nestedView(state: State, node: OrderNode): Child {
  const [first] = node.inner === undefined || node.inner === node.unit ? [] : state.model.nodesIn(node.inner);
  return (
    first &&
    html(
      'div',
      { class: 'reason unknown' },
      html('p', {}, `This node is the place of ${node.label} in its root. What it deploys has an order of its own.`),
      button('Go to that order', () => state.select(first)),
    )
  );
}

/** Where the node stands in the simulation with the reader's marks and gates. */
function standingView(state: State, node: OrderNode, unit: UnitOutline): Child[] {
  const { unit: unitId, targets } = state.model.placeOf(node);
  const result = state.results.get(unitId);
  const status = state.statusOfNode(node);
  const listsTargets = unit.type.stepsHold === 'targets' && targets.length > 0;
  const hasReason = result && status !== 'started' && status !== 'unknown';
  return [
    node.role === 'step' && html('h4', {}, 'Step'),
    node.role === 'step' && stepsView(state, unit, node.step),
    html('h4', {}, 'In the simulation'),
    listsTargets
      ? paged('chips', targets, 8, (target) => chip(target, state.statusOf(unitId, [target])))
      : chip(STATUS_WORDS[status].text, status),
    hasReason && holdsView(result),
  ];
}

/** The selected node. A change of the marks leaves the answer and the buttons where they are. */
export function selectionView(state: State): HTMLElement {
  const section = html('section', { id: 'selection', tabindex: -1, 'aria-label': 'Selection' });
  const work = new SlicedWork(section);
  let paint = (): void => {};

  const draw = (node: OrderNode): void => {
    const unit = node.role === 'absent' ? undefined : state.model.outlineOf(node.unit);
    const place = state.model.placeOf(node);
    const actions = actionsOf(state, node);
    const answers = html('div', { class: 'answer' });
    const standing = html('div');
    const reason = whyNotSimulated(state, node, unit);
    const isRacing = unit?.race && !state.choices.firstInstall;
    const hasCard = state.shown.some(({ id }) => id === node.unit) && node.role !== 'absent';
    section.replaceChildren(
      html(
        'div',
        {},
        html('h2', {}, node.label),
        html('p', { class: 'muted' }, [node.groups[0], captionOf(state, node)].filter(Boolean).join(', ')),
        html(
          'div',
          { class: 'chips actions' },
          ...actions.map(({ element }) => element),
          hasCard && button('Show its unit', () => state.reveal(node.unit)),
        ),
        reason && paragraph(reason, 'reason unknown'),
        answers,
        nestedView(state, node),
        unit && node.role !== 'child' && unorderedView(state, unit),
        isRacing && reachView(state, state.units.find(node.unit) ?? unit),
        unit && assumptionsView(state, node, unit),
        standing,
        ...(node.role === 'absent' ? [] : targetFacts(state, place.unit, place.targets)),
      ),
    );
    paint = () => {
      for (const action of actions) action.paint();
      standing.replaceChildren(html('div', {}, ...(unit ? standingView(state, node, unit) : [])));
    };
    paint();
    work.start(answer(state, node, answers));
  };

  state.watch(['selection', 'mode'], () => {
    // The button that had the focus is about to be removed.
    const hadFocus = section.contains(document.activeElement);
    work.stop();
    paint = () => {};
    if (state.selection) draw(state.selection);
    else
      section.replaceChildren(
        html('p', { class: 'muted' }, 'Select a node to see what it waits for, and what it holds back.'),
      );
    section.scrollTop = 0;
    if (hadFocus) section.focus();
  });
  state.watch(['marks'], () => paint());
  return section;
}
