import type { GraphNode } from '../analysis/graph';
import { button, type Child, html, muted, paged } from './dom';
import type { State, Status } from './state';
import { chip, holdsView } from './status';

/** The label of a node. A step of another unit than the selected one also names that unit. */
function buttonLabel(state: State, { unit, label, detail, groups }: GraphNode): string {
  const needsGroup = unit !== state.selection?.unit && detail && groups[0];
  return needsGroup ? `${label} in ${groups[0]}` : label;
}

/** Shows the selected node. If none is selected, it shows the nodes that the search finds. */
export function selectionView(state: State): HTMLElement {
  const section = html('section', { id: 'selection', tabindex: -1 });

  const nodeButton = (node: GraphNode): HTMLElement =>
    button(buttonLabel(state, node), () => {
      state.select(node);
      section.focus();
    });

  const group = (title: string, nodes: readonly GraphNode[]): Child =>
    nodes.length > 0 &&
    html('div', { role: 'group', 'aria-label': title }, html('h4', {}, title), paged('chips', nodes, 12, nodeButton));

  /** Whether a node is a unit inside another, such as an Application of a root. */
  const isChild = (node: GraphNode): boolean =>
    state.units.find(node.unit)?.type.stepsHold === 'units' && !node.junction;

  const waits = (node: GraphNode): Child[] => {
    const direct = new Set(state.before(node));
    const indirect = state.ancestors(node).filter((other) => !direct.has(other));
    const unit = state.units.find(node.unit);
    const steps = unit && isChild(node) ? unit.steps : [];
    const previousWave = steps[steps.findIndex(({ targets }) => targets.includes(node.label)) - 1];
    const hasTargets = node.detail && state.targetsIn(node).length > 0;
    const dependencies = unit && hasTargets ? state.units.dependenciesOf(unit).map(({ text }) => text) : [];
    if (direct.size === 0 && !previousWave && dependencies.length === 0)
      return [html('p', {}, 'It waits for nothing.')];
    return [
      group('Waits for', [...direct]),
      group('Waits indirectly for', indirect),
      previousWave && html('p', {}, `Its root syncs it after ${previousWave.name}.`),
      dependencies.length > 0 && html('p', {}, `Each cluster also needs ${dependencies.join(', ')}.`),
    ];
  };

  const details = (node: GraphNode): Child[] => {
    const targets = state.targetsIn(node);
    const result = state.results.get(node.unit);
    const statusOf = (target: string): Status => state.statusOf(node.unit, [target]);
    return [
      html('h2', {}, node.label),
      muted([...node.groups, node.detail].filter(Boolean).join(', ')),
      ...waits(node),
      group('Holds back', state.after(node)),
      !isChild(node) && targets.length > 0 && html('h4', {}, 'Targets'),
      !isChild(node) && paged('chips', targets, 6, (target) => chip(target, statusOf(target))),
      result && targets.some((target) => statusOf(target) !== 'started') && holdsView(result),
    ];
  };

  const overview = (): Child[] => {
    const found = state.query ? [...state.nodes.values()].filter((node) => state.matchesNode(node)) : [];
    return [
      html('h2', {}, 'Selection'),
      muted('Select a node to see what it waits for. The arrow keys move along the graph.'),
      group('Found', found),
    ];
  };

  state.watch(['selection', 'marks', 'query'], () => {
    const content = state.selection ? details(state.selection) : overview();
    section.replaceChildren(html('div', {}, ...content));
  });
  return section;
}
