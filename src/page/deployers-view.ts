// The link between a workload that has steps of its own and the targets that deploy it. It is not simulated.

import type { OrderNode } from '../analysis/report/order-graph';
import { groupBy } from '../base/data';
import { formatList } from '../base/text';
import { button, html, muted, paged } from './dom';
import { fullNameOf } from './node-view';
import type { State } from './state';

/** Whether a unit is a workload, which some target must deploy before its steps begin. */
export function isWorkload({ units }: State, unitId: string): boolean {
  return units.find(unitId)?.type.stepsHold === 'progress';
}

/** A button for each node that deploys a unit. A node that the page does not have is only named. */
function deployerButtons(state: State, unitId: string): HTMLElement | undefined {
  const deployers = state.lookup.unit(unitId)?.deployedBy;
  if (!deployers) return undefined;
  const byNode = groupBy(deployers, ({ unit = '', target, text }) => state.model.nodeOf(unit, target) ?? text);
  const view = ([node, same]: [OrderNode | string, typeof deployers]): HTMLElement => {
    if (typeof node === 'string') return muted(`${node}, which is not on this page`);
    const targets = formatList(
      same.flatMap(({ target }) => target ?? []),
      3,
    );
    const element = button(fullNameOf(node), () => state.select(node));
    if (targets) element.append(' ', muted(targets));
    return element;
  };
  return paged('chips', [...byNode], 6, view);
}

/** Says what the simulation of a workload leaves out, and leads to the nodes that have the rest of the answer. */
export function deployersView(state: State, unitId: string): HTMLElement {
  const buttons = deployerButtons(state, unitId);
  const name = state.model.nameOf(unitId);
  return html(
    'div',
    { class: 'reason warning', role: 'group', 'aria-label': 'Deployed by' },
    html(
      'p',
      {},
      html('b', {}, `The link from ${name} to what deploys it is not simulated. `),
      'In a cluster, it starts only when the release reaches that target. Its failure can fail the target, and so stop later steps.',
    ),
    html(
      'p',
      {},
      buttons ? 'To see which steps would stop, select what deploys it:' : 'No target here is known to deploy it.',
    ),
    buttons,
  );
}
