// The box of one node or fold in a diagram.

import type { Flag } from '../analysis/report/facts';
import { type Fold, type Item, isFold, nodesIn } from '../analysis/report/folds';
import type { OrderNode } from '../analysis/report/order-graph';
import { worstOf } from '../analysis/report/what-if';
import { groupBy } from '../base/data';
import { formatCount } from '../base/text';
import { formatTargetCount } from '../model/words';
import { html } from './dom';
import { flagTag } from './fact-parts';
import { flagsOf } from './facts';
import type { State } from './state';
import { STATUS_WORDS } from './status';

/** The name of a node that tells it apart from those of other units. */
export function fullNameOf({ label, groups, role }: OrderNode): string {
  return role === 'unit' || groups.length === 0 ? label : `${label} in ${groups[0]}`;
}

export function captionOf({ model }: State, node: OrderNode): string {
  const { role, detail, groups, step = -1 } = node;
  const unit = model.outlineOf(node.unit);
  if (role === 'unit') {
    const count = model.placeOf(node).targets.length;
    return unit && !unit.targets.unknown ? formatTargetCount(unit.type.words, count) : '';
  }
  // The caption of a step that a closed gate keeps out of the manifest does not say so itself.
  const isAfterApproval = model.gateAt(node) && model.units.find(node.unit)?.closedGate && unit?.steps[step];
  return [detail ?? groups[1], isAfterApproval && 'after approval'].filter(Boolean).join(', ');
}

/** Such as "12 children, 3 steps". */
function contentText({ model }: State, { nodes }: Fold): string {
  const nounsOf = ({ role, unit }: OrderNode): string => {
    const words = model.units.find(unit)?.type.words;
    if (role === 'step') return 'step|steps';
    if (words && role === 'child') return `${words.target}|${words.targets}`;
    const noun = (role === 'unit' ? words?.unit : undefined) ?? 'node';
    return `${noun}|${noun}s`;
  };
  const counts = [...groupBy(nodes, nounsOf)].map(([nouns, same]) => {
    const [singular, plural] = nouns.split('|');
    return formatCount(same.length, singular, plural);
  });
  return counts.join(', ');
}

function flagsIn({ data, model }: State, item: Item): Flag[] {
  const places = nodesIn(item).flatMap((node) => (node.role === 'absent' ? [] : model.placeOf(node)));
  const flags = places.flatMap(({ unit, targets }) => flagsOf(data, unit, targets));
  return [...groupBy(flags, ({ text }) => text).values()].map(([first, ...others]) =>
    others.length > 0
      ? { ...first, text: `${others.length + 1} ${first.text}`, title: `${others.length + 1} ${first.text}` }
      : first,
  );
}

export interface Box {
  readonly element: HTMLElement;
  /** Shows the status. It never changes the size of the box. */
  paint(): void;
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
    unit && html('span', { class: 'caption' }, unit.name),
    html('span', { class: 'label' }, item.label),
    caption && html('span', { class: 'caption' }, caption),
    flags.length > 0 && html('span', { class: 'chips' }, ...flags.map(flagTag)),
  );
  const paint = (): void => {
    const statuses = nodesIn(item).map((node) => state.statusOfNode(node));
    const worst = worstOf(statuses);
    const { sign, text } = STATUS_WORDS[worst];
    const share = isFold(item) ? `${statuses.filter((status) => status === worst).length} of ${statuses.length}: ` : '';
    element.className = `node ${worst}${isFold(item) ? ' folded' : ''}`;
    element.dataset.sign = sign;
    element.title = [caption, share + text, ...flags.map(({ title }) => title)].filter(Boolean).join('; ');
    if (!isFold(item)) element.setAttribute('aria-pressed', String(item === state.selection));
  };
  return { element, paint };
}
