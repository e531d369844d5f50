import type { GraphNode } from '../analysis/graph';
import { button, type Child, html, muted, paged } from './dom';
import type { State } from './state';
import { chip, holds } from './status';

/** Shows the selected node, or while there is none the nodes that the search finds. */
export function selectionView(state: State): HTMLElement {
  const section = html('section', { id: 'selection', tabindex: -1 });

  const group = (title: string, nodes: readonly GraphNode[]): Child =>
    nodes.length > 0 &&
    html(
      'div',
      { role: 'group', 'aria-label': title },
      html('h4', {}, title),
      paged('chips', nodes, 12, (node) =>
        button(
          node.unit === state.selection?.unit || !node.detail || !node.groups[0]
            ? node.label
            : `${node.label} in ${node.groups[0]}`,
          () => {
            state.select(node);
            section.focus();
          },
        ),
      ),
    );

  const details = (node: GraphNode): Child[] => {
    const direct = new Set(state.before(node));
    const targets = state.targetsIn(node);
    const result = state.results.get(node.unit);
    const unit = state.units.find(node.unit);
    const isChild = unit?.type.stepsHold === 'units' && !node.junction;
    const wave = isChild ? unit.steps.findIndex((step) => step.targets.includes(node.label)) : 0;
    const needs = unit && node.detail && targets.length > 0 ? state.units.dependenciesOf(unit) : undefined;
    return [
      html('h2', {}, node.label),
      muted([...node.groups, node.detail].filter(Boolean).join(', ')),
      direct.size === 0 && wave < 1 && !needs?.length && html('p', {}, 'It waits for nothing.'),
      group('Waits for', [...direct]),
      group(
        'And through those',
        state.ancestors(node).filter((other) => !direct.has(other)),
      ),
      wave > 0 && html('p', {}, `Its root syncs it after ${unit?.steps[wave - 1].name}.`),
      !!needs?.length && html('p', {}, `Each cluster also needs ${needs.map(({ text }) => text).join(', ')}.`),
      group('Holds back', state.after(node)),
      !isChild && targets.length > 0 && html('h4', {}, 'Targets'),
      !isChild && paged('chips', targets, 6, (target) => chip(target, state.statusOf(node.unit, [target]))),
      result && targets.some((target) => state.statusOf(node.unit, [target]) !== 'started') && holds(result),
    ];
  };

  const overview = (): Child[] => [
    html('h2', {}, 'Selection'),
    muted('Select a node to see what it waits for. Arrow keys move along the graph.'),
    state.query &&
      group(
        'Found',
        [...state.nodes.values()].filter((node) => state.matchesNode(node)),
      ),
  ];

  state.watch(['selection', 'marks', 'query'], () =>
    section.replaceChildren(html('div', {}, ...(state.selection ? details(state.selection) : overview()))),
  );
  return section;
}
