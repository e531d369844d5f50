import type { GraphEdge, GraphNode } from '../analysis/graph';
import type { ReportData } from '../analysis/report';
import { type Simulation, simulateUnits } from '../analysis/simulate';
import { append, cached, groupBy, unique } from '../base/data';
import type { UnitOutline } from '../model/unit';
import { findTarget, targetNamesOf } from '../model/unit';
import type { UnitGraph } from '../model/unit-graph';

export type Mark = 'failing' | 'offline';
export type Status = Mark | 'blocked' | 'started' | 'untouched' | 'unknown';
type Topic = 'marks' | 'selection' | 'query';

const WORST_FIRST: readonly Status[] = ['failing', 'offline', 'blocked', 'untouched', 'started'];

/** The status of each target at the end of a simulation. A later list overrides an earlier one. */
const statusesOf = cached(({ rounds, untouched, failed, offline, blocked }: Simulation): Map<string, Status> => {
  const statuses = new Map<string, Status>();
  for (const name of rounds.flat()) statuses.set(name, 'started');
  for (const name of untouched) statuses.set(name, 'untouched');
  for (const name of blocked) statuses.set(name, 'blocked');
  for (const name of failed) statuses.set(name, 'failing');
  for (const name of offline) statuses.set(name, 'offline');
  return statuses;
});

/** The name under which the reader marks a target: its cluster, or else its own name. A canary is marked as a whole. */
export function markNameOf(unit: UnitOutline, target: string): string {
  return unit.type.stepsHold === 'progress' ? unit.name : (findTarget(unit, target)?.cluster ?? target);
}

/** What the reader has marked, selected and searched for, and the simulation that follows from it. */
export class State {
  readonly shown: readonly UnitOutline[];
  readonly nodes: ReadonlyMap<string, GraphNode>;
  readonly marks = new Map<string, Mark>();
  /** The simulation with nothing marked. */
  private readonly unmarked: ReadonlyMap<string, Simulation>;
  results: ReadonlyMap<string, Simulation>;
  selection?: GraphNode;
  query = '';
  private readonly listeners = new Map<Topic, (() => void)[]>();
  private readonly incomingEdges: ReadonlyMap<string, readonly GraphEdge[]>;
  private readonly outgoingEdges: ReadonlyMap<string, readonly GraphEdge[]>;

  constructor(
    readonly data: ReportData,
    readonly units: UnitGraph,
  ) {
    const selected = new Set(data.selected);
    this.shown = units.planned.filter(({ id }) => selected.has(id));
    this.nodes = new Map(data.graph.nodes.map((node) => [node.id, node]));
    this.incomingEdges = groupBy(data.graph.edges, ({ to }) => to);
    this.outgoingEdges = groupBy(data.graph.edges, ({ from }) => from);
    this.unmarked = this.simulate();
    this.results = this.unmarked;
  }

  /** Runs `listener` now, and after each change of a topic. */
  watch(topics: readonly Topic[], listener: () => void): void {
    for (const topic of topics) append(this.listeners, topic, listener);
    listener();
  }

  private notify(topic: Topic): void {
    for (const listener of this.listeners.get(topic) ?? []) listener();
  }

  private simulate(): Map<string, Simulation> {
    const markOf = (unit: UnitOutline, target: string): Mark | undefined => this.marks.get(markNameOf(unit, target));
    const results = simulateUnits(this.units.planned, this.units, {
      fails: (unit, target) => markOf(unit, target) === 'failing',
      isOffline: (unit, target) => markOf(unit, target) === 'offline',
    });
    return new Map(results.map((result) => [result.unit.id, result]));
  }

  toggle(name: string, mark: Mark): void {
    if (this.marks.get(name) === mark) this.marks.delete(name);
    else this.marks.set(name, mark);
    this.results = this.simulate();
    this.notify('marks');
  }

  clearMarks(): void {
    this.marks.clear();
    this.results = this.unmarked;
    this.notify('marks');
  }

  /** Whether the marks change the result of a unit. */
  isAffected(id: string): boolean {
    const now = this.results.get(id);
    const before = this.unmarked.get(id);
    return (['untouched', 'failed', 'offline', 'blocked'] as const).some(
      (list) => now?.[list].length !== before?.[list].length,
    );
  }

  select(node?: GraphNode): void {
    this.selection = node;
    this.notify('selection');
  }

  search(query: string): void {
    this.query = query.trim().toLowerCase();
    this.notify('query');
  }

  matches(texts: readonly (string | undefined)[]): boolean {
    return texts.some((text) => text?.toLowerCase().includes(this.query));
  }

  matchesTarget(unit: UnitOutline, targets: readonly string[]): boolean {
    return targets.some((target) => this.matches([target, markNameOf(unit, target)]));
  }

  matchesNode(node: GraphNode): boolean {
    const unit = this.units.find(node.unit);
    return (
      this.matches([node.label, node.groups[0]]) || Boolean(unit && this.matchesTarget(unit, this.targetsIn(node)))
    );
  }

  /** The nodes that a node waits for directly. */
  before({ id }: GraphNode): GraphNode[] {
    return unique((this.incomingEdges.get(id) ?? []).flatMap(({ from }) => this.nodes.get(from) ?? []));
  }

  /** The nodes that wait directly for a node. */
  after({ id }: GraphNode): GraphNode[] {
    return unique((this.outgoingEdges.get(id) ?? []).flatMap(({ to }) => this.nodes.get(to) ?? []));
  }

  /** Everything that a node waits for, nearest first. */
  ancestors(node: GraphNode): GraphNode[] {
    const found = new Set(this.before(node));
    // The loop also visits the nodes that it adds.
    for (const each of found) for (const other of this.before(each)) found.add(other);
    return [...found];
  }

  /** The targets that a node stands for. */
  readonly targetsIn = cached(({ id, label, junction, unit: unitId }: GraphNode): readonly string[] => {
    const unit = this.units.find(unitId);
    if (!unit || junction || !id.startsWith(unitId)) return [];
    if (unit.type.stepsHold === 'units') return [label];
    if (id === unitId) return targetNamesOf(unit);
    // A step's id ends in its index. The node after the last step is the closed gate.
    const step = unit.steps[Number(id.slice(unitId.length + 1))];
    return (step ?? unit.closedGate)?.targets ?? [];
  });

  /** The worst status among `targets`. */
  statusOf(unitId: string, targets: readonly string[]): Status {
    const result = this.results.get(unitId);
    const found = new Set(result ? targets.map((target) => statusesOf(result).get(target)) : []);
    return WORST_FIRST.find((status) => found.has(status)) ?? 'unknown';
  }
}
