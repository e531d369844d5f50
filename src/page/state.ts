import type { GraphEdge, GraphNode } from '../analysis/graph';
import type { ReportData, ReportedRollout } from '../analysis/report';
import { type Simulation, simulate } from '../analysis/simulate';
import { append, cached, groupBy, unique } from '../base/data';
import type { Position } from '../base/position';
import { phasesOf, type Rollout, targetsOf } from '../model/rollout';

export type Mark = 'failing' | 'offline';
export type Status = Mark | 'blocked' | 'started' | 'untouched' | 'unknown';
type Topic = 'marks' | 'selection' | 'query';

const WORST_FIRST: readonly Status[] = ['failing', 'offline', 'blocked', 'untouched', 'started'];

const statusesOf = cached(
  ({ rounds, untouched, failed, offline, blocked }: Simulation<Position>): Map<string, Status> =>
    new Map(
      (
        [
          [rounds.flat(), 'started'],
          [untouched, 'untouched'],
          [blocked, 'blocked'],
          [failed, 'failing'],
          [offline, 'offline'],
        ] as const
      ).flatMap(([names, status]) => names.map((name): [string, Status] => [name, status])),
    ),
);

/** What the reader has marked, selected and searched for, and the simulation that follows from it. */
export class State {
  readonly shown: readonly ReportedRollout[];
  readonly rollouts: ReadonlyMap<string, ReportedRollout>;
  readonly nodes: ReadonlyMap<string, GraphNode>;
  readonly marks = new Map<string, Mark>();
  /** The simulation with nothing marked. */
  private readonly unmarked: ReadonlyMap<string, Simulation<Position>>;
  results: ReadonlyMap<string, Simulation<Position>>;
  selection?: GraphNode;
  query = '';
  private readonly clusters: ReadonlyMap<string, ReadonlyMap<string, string>>;
  private readonly listeners = new Map<Topic, (() => void)[]>();
  private readonly entering: ReadonlyMap<string, readonly GraphEdge[]>;
  private readonly leaving: ReadonlyMap<string, readonly GraphEdge[]>;

  constructor(readonly data: ReportData) {
    this.shown = data.rollouts.filter(({ selected }) => selected);
    this.rollouts = new Map(data.rollouts.map((rollout) => [rollout.id, rollout]));
    this.nodes = new Map(data.graph.nodes.map((node) => [node.id, node]));
    this.clusters = new Map(data.rollouts.map(({ id, clusters }) => [id, new Map(clusters)]));
    this.entering = groupBy(data.graph.edges, ({ to }) => to);
    this.leaving = groupBy(data.graph.edges, ({ from }) => from);
    this.unmarked = this.simulate();
    this.results = this.unmarked;
  }

  /** Runs `listener` now, and after each change of a topic. */
  watch(topics: readonly Topic[], listener: () => void): void {
    for (const topic of topics) append(this.listeners, topic, listener);
    listener();
  }

  private tell(topic: Topic): void {
    for (const listener of this.listeners.get(topic) ?? []) listener();
  }

  private simulate(): Map<string, Simulation<Position>> {
    const has =
      (mark: Mark) =>
      (rollout: Rollout<unknown>, target: string): boolean =>
        this.marks.get(this.unitOf(rollout, target)) === mark;
    const { rollouts } = this.data;
    const results = simulate(rollouts, rollouts, { fails: has('failing'), isOffline: has('offline') });
    return new Map(results.map((result) => [result.id, result]));
  }

  /** What a mark is put on: a target's cluster, a canary as a whole, or else the target itself. */
  unitOf({ id, kind, name }: Rollout<unknown>, target: string): string {
    return kind === 'Rollout' ? name : (this.clusters.get(id)?.get(target) ?? target);
  }

  toggle(unit: string, mark: Mark): void {
    if (this.marks.get(unit) === mark) this.marks.delete(unit);
    else this.marks.set(unit, mark);
    this.results = this.simulate();
    this.tell('marks');
  }

  clearMarks(): void {
    this.marks.clear();
    this.results = this.unmarked;
    this.tell('marks');
  }

  /** Whether a rollout ends differently with the marks than without. */
  isAffected(id: string): boolean {
    const [now, before] = [this.results.get(id), this.unmarked.get(id)];
    return (['untouched', 'failed', 'offline', 'blocked'] as const).some(
      (list) => now?.[list].length !== before?.[list].length,
    );
  }

  select(node?: GraphNode): void {
    this.selection = node;
    this.tell('selection');
  }

  search(query: string): void {
    this.query = query.trim().toLowerCase();
    this.tell('query');
  }

  matches(texts: readonly (string | undefined)[]): boolean {
    return texts.some((text) => text?.toLowerCase().includes(this.query));
  }

  matchesTarget(rollout: Rollout<unknown>, targets: readonly string[]): boolean {
    return targets.some((target) => this.matches([target, this.unitOf(rollout, target)]));
  }

  matchesNode(node: GraphNode): boolean {
    const rollout = this.rollouts.get(node.rollout);
    return (
      this.matches([node.label, node.groups[0]]) ||
      Boolean(rollout && this.matchesTarget(rollout, this.targetsIn(node)))
    );
  }

  before({ id }: GraphNode): GraphNode[] {
    return unique((this.entering.get(id) ?? []).flatMap(({ from }) => this.nodes.get(from) ?? []));
  }

  after({ id }: GraphNode): GraphNode[] {
    return unique((this.leaving.get(id) ?? []).flatMap(({ to }) => this.nodes.get(to) ?? []));
  }

  /** All that a node waits for, nearest first. */
  ancestors(node: GraphNode): GraphNode[] {
    const found = new Set(this.before(node));
    for (const each of found) for (const other of this.before(each)) found.add(other);
    return [...found];
  }

  readonly targetsIn = cached(({ id, label, junction, rollout: owner }: GraphNode): readonly string[] => {
    const rollout = this.rollouts.get(owner);
    if (!rollout || junction || !id.startsWith(owner)) return [];
    if (rollout.kind === 'AppOfApps') return [label];
    if (id === owner) return targetsOf(rollout);
    return phasesOf(rollout)[Number(id.slice(owner.length + 1))]?.targets ?? rollout.awaitingApproval ?? [];
  });

  /** The worst that becomes of any of `targets`. */
  statusOf(rollout: string, targets: readonly string[]): Status {
    const result = this.results.get(rollout);
    const found = new Set(result ? targets.map((target) => statusesOf(result).get(target)) : []);
    return WORST_FIRST.find((status) => found.has(status)) ?? 'unknown';
  }
}
