// The graph of `waves graph`, with what the report's page needs to select, simulate and fold its nodes.

import { groupBy, remember, toList } from '../../base/data';
import type { Glob } from '../../base/glob';
import { parentPath } from '../../base/tree';
import type { Edge, Ref } from '../../model/edge';
import type { Repository } from '../../model/repository';
import { isKnown, isPlanned, type UnitOutline } from '../../model/unit';
import { UnitGraph } from '../../model/unit-graph';
import { drawGraph, type GraphEdge, type GraphNode, memberId } from '../graph';
import { withInferredEdges } from '../inferred-graph';
import { unitGraphOf } from '../units';
import { componentGraph, hasOwnTargets, withoutSecondNodes } from './set-nodes';

export interface OrderNode extends Omit<GraphNode, 'role'> {
  readonly role?: GraphNode['role'] | 'component';
  /** For a component of a stack: its targets. */
  readonly targets?: readonly string[];
  /** For a child: the id of the child's own unit. */
  readonly inner?: string;
  /** The simulated unit that has its targets, for an awaited target, or for a child that stands for a whole set. */
  readonly holder?: string;
  /** The titles of the folds that it is in, outermost first. */
  readonly folds: readonly string[];
}

export interface OrderGraph {
  readonly nodes: readonly OrderNode[];
  readonly edges: readonly GraphEdge[];
}

/** With more declared dependencies than this for each child, the order of the steps is drawn in their place. */
const MAX_ARROWS_PER_CHILD = 10;

function readableEdges(unit: UnitOutline, all: UnitGraph): readonly Edge[] {
  const declared = all.targetDependenciesOf(unit);
  const arrows = declared.reduce((sum, { to }) => sum + to.length, 0);
  const isDense = arrows > MAX_ARROWS_PER_CHILD * declared.length;
  return all.edgesFrom(unit).filter(({ isCompiled }) => !(isDense && isCompiled));
}

/** A node for each unit that deploys something, but has no steps and is in no other unit. */
function loneNodes(repository: Repository, only: Glob): GraphNode[] {
  const all = unitGraphOf(repository);
  return all.units
    .filter((unit) => unit.deployer && !isPlanned(unit) && !all.containedBy(unit))
    .filter(({ document, name }) => repository.selects(document) && only(name))
    .map(({ id, name, type, file }) => ({
      id,
      label: name,
      groups: [`${type.kind}s with no known order`, parentPath(file) || '.'],
      unit: id,
      role: 'unit',
    }));
}

/** Returns a function that gives the folds of a node. A nested unit shares a fold with its node in its container. */
function foldFinder(nodes: readonly GraphNode[], repository: Repository): (node: GraphNode) => readonly string[] {
  const all = unitGraphOf(repository);
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const renderables = groupBy(repository.renderables(), ({ unit }) => unit);
  const outerFolds = new Map<string, readonly string[]>();

  const foldsAround = (unitId: string, title: string): readonly string[] =>
    remember(outerFolds, unitId, () => {
      // This entry ends the recursion if units contain each other.
      outerFolds.set(unitId, [title]);
      const unit = all.find(unitId);
      const place = unit && all.containedBy(unit)?.from;
      const member = place && place.unit !== unitId ? byId.get(memberId(place.unit, place.target ?? '')) : undefined;
      return member ? [...foldsOf(member), member.label] : [title];
    });

  const foldsOf = ({ unit, role, groups }: GraphNode): readonly string[] => {
    if (groups.length === 0) return [];
    if (role !== 'unit') return [...foldsAround(unit, groups[0]), ...groups.slice(1)];
    const owner = renderables.get(unit)?.[0].owner?.subject;
    return owner ? [groups[0], owner] : groups.slice(0, all.find(unit)?.type.controller ? 1 : 2);
  };
  return foldsOf;
}

/** `units` have all their steps, whatever their gates. `only` selects among the units that have no steps. */
export function orderGraphOf(
  units: readonly UnitOutline[],
  distinctions: ReadonlyMap<string, string>,
  repository: Repository,
  only: Glob,
): OrderGraph {
  const all = unitGraphOf(repository);
  const graph = new UnitGraph(
    units,
    units.flatMap((unit) => readableEdges(unit, all)),
  );
  const wholeUnits = units.flatMap(({ id }) => all.find(id) ?? []);
  const ordered = drawGraph(graph.planned, graph, distinctions);
  const lone = loneNodes(repository, only);
  const { nodes, edges } = withInferredEdges({ ...ordered, nodes: [...ordered.nodes, ...lone] }, repository, only);
  // Two steps of a unit may wait for the same target.
  const distinct = [...new Map(nodes.map((node) => [node.id, node])).values()];

  const contained = graph.edges.filter(({ relation }) => relation === 'contains');
  const inners = new Map(contained.map(({ from, text, to }) => [memberId(from.unit, text), to[0]?.unit]));
  const isSimulated = ({ unit }: Ref): boolean => toList(graph.find(unit)).some(isKnown);
  const stepWaits = units.flatMap((unit) => graph.stepWaitsOf(unit));
  const holders = new Map(
    stepWaits.map(({ from, text, to }) => [memberId(from.unit, text), to.findLast(isSimulated)?.unit]),
  );
  const drawnUnits = new Set(distinct.flatMap(({ role, unit }) => (role === 'unit' ? [] : unit)));
  const foldsOf = foldFinder(distinct, repository);

  const orderNode = (node: GraphNode): OrderNode => {
    const inner = inners.get(node.id);
    const isNested = inner !== undefined && inner !== node.unit && drawnUnits.has(inner);
    const own = foldsOf(node);
    const folds = isNested ? [...own, node.label] : own;
    const set = toList(graph.find(inner ?? '')).find(hasOwnTargets);
    return { ...node, inner, holder: node.role === 'awaited' ? holders.get(node.id) : set?.id, folds };
  };
  const parts = [
    withoutSecondNodes({ nodes: distinct.map(orderNode), edges }, units),
    ...wholeUnits.map((unit) => componentGraph(unit, distinctions.get(unit.id))),
  ];
  return { nodes: parts.flatMap((part) => part.nodes), edges: parts.flatMap((part) => part.edges) };
}
