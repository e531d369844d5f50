// Adds the dependencies that resources show to the drawing of `waves graph`.
import { groupBy, unique } from '../base/data';
import type { Repository } from '../model/repository';
import { type Graph, type GraphEdge, type GraphNode, memberId } from './graph';
import { type End, type InferredEdge, inferredEdgesOf, neededText } from './resources/inferred';
import { unitGraphOf } from './units';

const MAX_NEEDS = 3;

function needText(edge: InferredEdge): string {
  return `${edge.need.resource.subject} needs ${neededText(edge)}.`;
}

/** `isWanted` says whether to draw a target that has no node, because it is in no unit with steps. */
export function withInferredEdges(drawn: Graph, repository: Repository, isWanted: (name: string) => boolean): Graph {
  const units = unitGraphOf(repository);
  const ids = new Set(drawn.nodes.map(({ id }) => id));

  /** The node of its step, of its unit, or of its place in the unit that contains it. */
  const drawnId = ({ placement: { renderable, parent }, name }: End): string | undefined => {
    const unit = units.find(renderable.unit);
    const step = unit?.steps.findIndex(({ targets }) => targets.includes(name));
    const member =
      parent && memberId(parent.renderable.unit, unit ? units.memberNameOf(unit) : renderable.document.name);
    return [`${renderable.unit}#${step}`, renderable.unit, member].find((id) => id !== undefined && ids.has(id));
  };
  const isShown = (end: End): boolean =>
    drawnId(end) !== undefined || (repository.selects(end.placement.renderable.document) && isWanted(end.name));
  const added = new Map<string, GraphNode>();
  const idOf = (end: End): string => {
    const { unit, subject } = end.placement.renderable;
    const id = drawnId(end);
    if (id === undefined) added.set(unit, { id: unit, label: subject, groups: [], unit, role: 'unit' });
    return id ?? unit;
  };

  const edges = inferredEdgesOf(repository)
    .filter(({ isDeclared, consumer }) => !isDeclared && isShown(consumer))
    .map((edge) => ({ from: idOf(edge.provider), to: idOf(edge.consumer), edge }))
    .filter(({ from, to }) => from !== to);
  const distinct = [...groupBy(edges, ({ from, to }) => `${from}\0${to}`).values()].map((same): GraphEdge => {
    const [{ from, to }] = same;
    return { from, to, inferred: true, needs: unique(same.map(({ edge }) => needText(edge))).slice(0, MAX_NEEDS) };
  });
  return { nodes: [...drawn.nodes, ...added.values()], edges: [...drawn.edges, ...distinct] };
}
