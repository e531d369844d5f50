import type { OrderNode } from '../analysis/report/order-graph';
import { isWhole, type Place, skipsSteps } from '../analysis/report/order-model';
import { toList } from '../base/data';
import { formatList } from '../base/text';
import type { UnitOutline } from '../model/unit';
import { answer } from './answer-view';
import { deployersView, isWorkload } from './deployers-view';
import { button, type Child, html, paged, toggle } from './dom';
import { paragraph } from './fact-parts';
import { liveFacts, targetFacts } from './facts';
import { captionOf, factPlaceOf } from './node-view';
import { SlicedWork } from './slices';
import type { State } from './state';
import { chip, holdsView, STATUS_WORDS } from './status';
import { reachView, stepsView, unorderedView } from './steps-view';

function actionsOf(state: State, node: OrderNode): ReturnType<typeof toggle>[] {
  const canFail = node.role !== 'absent' && state.waits.canFail(node);
  const isFailing = (): boolean => state.choices.failingNodes.has(node);
  const gateToggles = toList(state.model.gateAt(node)).map((gate) => {
    const isApproved = (): boolean => state.isApproved(gate);
    return toggle('Approve its gate', isApproved, () => state.approve([gate], !isApproved()), { class: 'check gated' });
  });
  return [
    ...(canFail
      ? [toggle('Mark as failing', isFailing, () => state.toggleFailing(node), { class: 'check failing' })]
      : []),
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
  if (node.role === 'absent') return 'It is not in this repository. The simulation assumes that it is ready.';
  if (!unit) return 'It is in none of the steps that this page shows.';
  const { unknown, error } = unit.targets;
  if (unknown) return `It cannot be simulated: ${unknown.reason}. To find out, ${unknown.remedy}.`;
  if (error) return `Its controller does nothing: ${error}.`;
  return state.model.placeOf(node).targets.length === 0 ? `It has no ${unit.type.words.targets}.` : undefined;
}

/** A nested unit whose node does not stand for its targets, such as a root, has other nodes with answers of their own. */
function nestedView(state: State, node: OrderNode): Child {
  const inner = node.holder || node.inner === node.unit ? undefined : state.units.find(node.inner ?? '');
  const [first] = inner ? state.model.nodesIn(inner.id) : [];
  if (!inner || !first) return undefined;
  const parts = inner.type.stepsHold === 'units' ? inner.type.words.targets : 'steps';
  return html(
    'div',
    { class: 'reason unknown' },
    html('p', {}, `${node.label} has ${parts} of its own. Select one of them to see what it holds back.`),
    button(`Go to its ${parts}`, () => state.select(first)),
  );
}

/** Says why a component also waits for those that depend on it. */
function componentView(state: State, node: OrderNode, { promotion }: UnitOutline): Child {
  if (node.role !== 'component') return undefined;
  const edges = state.data.graph.edges.filter(({ to }) => to === node.id);
  const earlier = edges.flatMap(({ from }) => state.model.nodes.get(from)?.label ?? []);
  const rule = promotion
    ? 'Components that depend on each other take each step together.'
    : 'All components take each step together.';
  return html(
    'div',
    { class: 'reason unknown' },
    earlier.length > 0 && html('p', {}, `It comes after ${formatList(earlier)}.`),
    html('p', {}, `${rule} So a failure in one step also keeps the others out of the later steps.`),
  );
}

/** Says so if the simulation gives the release to something that cannot be rendered. */
function unrenderedView({ lookup }: State, { unit: unitId, targets }: Place): Child {
  const child = lookup.onlyChildOf(unitId, targets);
  const unit = child ?? lookup.unit(unitId);
  const deployments = unit ? lookup.deploymentsOf(unit, child ? [] : targets) : [];
  const text = 'The simulation assumes that it renders, but it does not. See Resources below.';
  return deployments.some((one) => lookup.contentsOf(one).errors) && html('p', { class: 'reason error' }, text);
}

/** For a target that a step waits for, and that the page knows only by its name. */
function elsewhereView({ data }: State, { label }: OrderNode): HTMLElement {
  const place = data.facts.deployments.elsewhere.includes(label) ? 'in another repository' : 'not on this page';
  return paragraph(`It is ${place}, so its resources are not known.`, 'reason unknown');
}

/** The live status comes before all that is simulated. It is folded unless something is wrong. */
function liveView(state: State, { unit, targets }: Place): Child[] {
  const hasFault = state.lookup.flagsOf(unit, targets).some(({ tone }) => tone === 'error');
  return liveFacts(state, unit, targets, hasFault);
}

/** Where the node stands in the simulation with the reader's marks and gates. */
function standingView(state: State, node: OrderNode, unit: UnitOutline): Child[] {
  const { unit: unitId, targets } = state.model.placeOf(node);
  const result = state.results.get(unitId);
  const status = state.statusOfNode(node);
  const place = factPlaceOf(state, node);
  const listsTargets = unit.type.stepsHold === 'targets' && targets.length > 0;
  const hasReason = result && status !== 'started' && status !== 'unknown';
  return [
    node.role === 'step' && html('h4', {}, 'Step'),
    node.role === 'step' && stepsView(state, unit, node.step),
    html('h4', {}, state.hasLiveStatus ? 'In the simulation of the next release' : 'In the simulation'),
    listsTargets
      ? paged('chips', targets, 8, (target) => chip(target, state.statusOf(unitId, [target])))
      : chip(STATUS_WORDS[status].text, status),
    result && place && unrenderedView(state, place),
    hasReason && holdsView(result),
  ];
}

/** The selected node. A change of the marks leaves the answer and the buttons where they are. */
export function selectionView(state: State): HTMLElement {
  const section = html('section', { id: 'selection', tabindex: -1, 'aria-label': 'Selection' });
  const work = new SlicedWork(section);
  let paint = (): void => {};

  const draw = (node: OrderNode): void => {
    const unitId = isWhole(node) ? state.model.placeOf(node).unit : node.unit;
    const unit = node.role === 'absent' ? undefined : state.model.outlineOf(unitId);
    const place = factPlaceOf(state, node);
    const actions = actionsOf(state, node);
    const answers = html('div', { class: 'answer' });
    const standing = html('div');
    const reason = whyNotSimulated(state, node, unit);
    const isSkipped = unit && state.choices.firstInstall && skipsSteps(unit) && node.role === 'step';
    const isRacing = unit?.race && !state.choices.firstInstall;
    const hasCard = state.shown.some(({ id }) => id === unitId) && place !== undefined;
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
          hasCard && button('Show its unit', () => state.reveal(unitId)),
        ),
        ...(place ? liveView(state, place) : []),
        node.role === 'awaited' && !place && elsewhereView(state, node),
        reason && paragraph(reason, 'reason unknown'),
        answers,
        unit && isWorkload(state, unitId) && deployersView(state, unitId),
        nestedView(state, node),
        unit && componentView(state, node, unit),
        // On a first install, the answer itself says that the steps are skipped.
        unit && (isWhole(node) || node.role !== 'child') && !isSkipped && unorderedView(state, unit),
        isRacing && reachView(state, state.units.find(unitId) ?? unit),
        unit && assumptionsView(state, node, unit),
        standing,
        ...(place ? targetFacts(state, place.unit, place.targets) : []),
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
