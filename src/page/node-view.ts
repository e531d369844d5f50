// The box of one node or fold in a diagram.

import type { Flag } from '../analysis/report/facts';
import { type Fold, type Item, isFold, nodesIn } from '../analysis/report/folds';
import type { OrderNode } from '../analysis/report/order-graph';
import { isWhole, type Place } from '../analysis/report/order-model';
import { type Status, worstOf } from '../analysis/report/what-if';
import { groupBy, unlessEmpty } from '../base/data';
import { formatCount } from '../base/text';
import { formatTargetCount } from '../model/words';
import { html } from './dom';
import { flagTag } from './fact-parts';
import type { State } from './state';
import { STATUS_WORDS } from './status';

/** The name of a node that tells it apart from those of other units. */
export function fullNameOf({ label, groups, role }: OrderNode): string {
  return role === 'unit' || groups.length === 0 ? label : `${label} in ${groups[0]}`;
}

export function captionOf({ model }: State, node: OrderNode): string {
  const { role, detail, groups, step = -1 } = node;
  const place = model.placeOf(node);
  const unit = model.outlineOf(place.unit);
  if (isWhole(node) || role === 'component') {
    const count = unit && !unit.targets.unknown && formatTargetCount(unit.type.words, place.targets.length);
    return [role === 'child' && groups[1], count].filter(Boolean).join(', ');
  }
  // The caption of a step that a closed gate keeps out of the manifest does not say so itself.
  const isAfterApproval = model.gateAt(node) && model.units.find(node.unit)?.closedGate && unit?.steps[step];
  return [detail ?? groups[1], isAfterApproval && 'after approval'].filter(Boolean).join(', ');
}

/** Such as "12 children". The steps of its units are counted only if it has nothing else. */
function contentText({ model }: State, { nodes }: Fold): string {
  const nounsOf = ({ role, unit }: OrderNode): string => {
    const words = model.units.find(unit)?.type.words;
    if (role === 'step') return 'step|steps';
    if (role === 'component') return 'component|components';
    if (words && role === 'child') return `${words.target}|${words.targets}`;
    const noun = (role === 'unit' ? words?.unit : undefined) ?? 'node';
    return `${noun}|${noun}s`;
  };
  const counted = unlessEmpty(nodes.filter(({ role }) => role !== 'step')) ?? nodes;
  const counts = [...groupBy(counted, nounsOf)].map(([nouns, same]) => {
    const [singular, plural] = nouns.split('|');
    return formatCount(same.length, singular, plural);
  });
  return counts.join(', ');
}

/** Where the facts about a node are, if the page has any. Those about a child come from its container. */
export function factPlaceOf({ model, lookup }: State, node: OrderNode): Place | undefined {
  if (node.role === 'absent') return undefined;
  if (node.role === 'child') return { unit: node.unit, targets: [node.label] };
  if (node.role !== 'awaited' || node.holder) return model.placeOf(node);
  // The unit of this node is the one that waits for it, and the facts of that are not its own.
  const own = lookup.onlyUnitNamed(node.label);
  return own && { unit: own.id, targets: [] };
}

function flagsIn(state: State, item: Item): Flag[] {
  const places = nodesIn(item).flatMap((node) => factPlaceOf(state, node) ?? []);
  const flags = places.flatMap(({ unit, targets }) => state.lookup.flagsOf(unit, targets));
  return [...groupBy(flags, ({ text }) => text).values()].map(([first, ...others]) =>
    others.length > 0
      ? { ...first, text: `${others.length + 1} ${first.text}`, title: `${others.length + 1} ${first.text}` }
      : first,
  );
}

export interface Box {
  readonly element: HTMLElement;
  /** Shows the status, and returns it. It never changes the size of the box. */
  paint(): Status;
}

/** With `namesUnit`, the box says which unit the node belongs to, because its diagram has several. */
export function boxOf(state: State, item: Item, namesUnit: boolean): Box {
  const unit =
    isFold(item) || !namesUnit || item.role === 'unit' || item.role === 'absent'
      ? undefined
      : state.units.find(item.unit);
  const caption = isFold(item) ? contentText(state, item) : captionOf(state, item);
  const flags = flagsIn(state, item).slice(0, 2);
  const element = html(
    'button',
    { type: 'button', tabindex: -1, 'aria-label': isFold(item) ? `Open ${item.label}` : fullNameOf(item) },
    unit &&
      html(
        'span',
        { class: 'caption' },
        state.model.distinctions.has(unit.id) ? state.model.nameOf(unit.id) : unit.name,
      ),
    html('span', { class: 'label' }, item.label),
    caption && html('span', { class: 'caption' }, caption),
    flags.length > 0 && html('span', { class: 'chips' }, ...flags.map(flagTag)),
  );
  const paint = (): Status => {
    const statuses = nodesIn(item).map((node) => state.statusOfNode(node));
    const worst = worstOf(statuses);
    const { sign, text } = STATUS_WORDS[worst];
    const share = isFold(item) ? `${statuses.filter((status) => status === worst).length} of ${statuses.length}: ` : '';
    element.className = `node ${worst}${isFold(item) ? ' folded' : ''}`;
    element.dataset.sign = sign;
    element.title = [caption, share + text, ...flags.map(({ title }) => title)].filter(Boolean).join('; ');
    if (!isFold(item)) element.setAttribute('aria-pressed', String(item === state.selection));
    return worst;
  };
  return { element, paint };
}
