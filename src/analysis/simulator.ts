import { groupBy, sorted } from '../base/data';
import { formatCount, formatList, quote } from '../base/text';
import type { Edge } from '../model/edge';
import type { Hold } from '../model/run';
import { FAILED, HEALTHY, Run, WAITING } from '../model/run';
import type { UnitOutline } from '../model/unit';
import type { UnitGraph } from '../model/unit-graph';

export interface Scenario {
  readonly firstInstall?: boolean;
  /** Whether a target takes the release and is then unhealthy. */
  readonly fails?: (unit: UnitOutline, target: string) => boolean;
  /** Whether a target can be started, but never applies the release. */
  readonly isOffline?: (unit: UnitOutline, target: string) => boolean;
}

/** A wait for a person's approval, or for another unit. If it has neither, it is a wait for something else. */
export type Wait = Pick<Hold, 'approval' | 'awaitedUnit'>;

/** The place of a unit in one that contains it. */
interface Parent {
  readonly run: Run;
  readonly target: number;
  readonly edge: Edge;
}

/** One unit's run, and what has happened in it so far. */
export interface RunRecord {
  readonly run: Run;
  readonly rounds: string[][];
  readonly roundNumbers: number[];
  /** The targets that are started and online, and have not applied the release yet. */
  pending: number[];
  readonly offline: string[];
  readonly parents: Parent[];
  /** The units that look at the state of this one. */
  readonly watchers: RunRecord[];
}

/** The ids of the units whose runs that of `unit` waits for, apart from the units that contain it. */
export function awaitedIds(unit: UnitOutline, graph: UnitGraph): string[] {
  const dependencies = graph.dependenciesOf(unit).flatMap(({ to }) => to);
  const nested = [...graph.nestedIn(unit).values()].map(({ inner }) => inner.id);
  const waits = graph.stepWaitsOf(unit).flatMap(({ to }) => to.slice(-1));
  return [...dependencies.map((ref) => ref.unit), ...nested, ...waits.map((ref) => ref.unit)];
}

/** The unit if a person does all that it asks for, and no target is offline. Only a failure or a gate can stop it. */
export function attended(unit: UnitOutline): UnitOutline {
  return { ...unit, manual: undefined, offline: undefined, isPaused: false };
}

function withWatchers(records: ReadonlySet<RunRecord>): Set<RunRecord> {
  return new Set([...records].flatMap((record) => [record, ...record.watchers]));
}

/** Runs units that wait for each other, in common rounds. */
export class Simulator {
  readonly records = new Map<string, RunRecord>();
  private readonly runs = new Map<string, Run>();
  /** The units that may move in the next round. Skipping the others keeps the work for a long chain linear. */
  private awake: ReadonlySet<RunRecord>;

  constructor(
    units: readonly UnitOutline[],
    private readonly graph: UnitGraph,
    private readonly scenario: Scenario,
  ) {
    for (const unit of units) {
      const run = new Run(unit, graph, Boolean(scenario.firstInstall));
      run.peers = this.runs;
      this.runs.set(unit.id, run);
      const history = { rounds: [], roundNumbers: [], pending: [], offline: [] };
      this.records.set(unit.id, { run, ...history, parents: [], watchers: [] });
    }
    for (const record of this.records.values()) {
      const { run } = record;
      for (const { name, inner, edge } of graph.nestedIn(run.unit).values()) {
        const nested = this.records.get(inner.id);
        nested?.parents.push({ run, target: run.indexes.get(name) ?? 0, edge });
        if (nested) record.watchers.push(nested);
      }
      const stepWaits = graph.stepWaitsOf(run.unit).flatMap(({ to }) => to.map(({ unit }) => unit));
      for (const id of [...awaitedIds(run.unit, graph), ...stepWaits]) this.records.get(id)?.watchers.push(record);
    }
    this.awake = new Set(this.records.values());
  }

  private hasBegun({ parents }: RunRecord): boolean {
    const letsItBegin = ({ run, target, edge }: Parent): boolean =>
      run.states[target] !== WAITING || (edge.holds === 'first-install' && !run.firstInstall);
    return parents.length === 0 || parents.some(letsItBegin);
  }

  /** The nested unit that a target stands for, if the target finishes only when that unit is done. */
  private awaitedInner({ run, parents }: RunRecord, target: number): RunRecord | undefined {
    const inner = this.graph.nestedIn(run.unit).get(run.names[target])?.inner;
    if (!inner) return undefined;
    const isAwaited = run.controller.awaitsNested?.(target, inner, parents.length > 0) ?? true;
    return isAwaited ? this.records.get(inner.id) : undefined;
  }

  /** The parent of a nested unit does not wait for targets that are not in any step. */
  private isDoneForParent(run: Run): boolean {
    if (run.isDone) return true;
    const isHealthy = (target: number): boolean => run.states[target] === HEALTHY;
    const { unmatched, steps } = run.unit;
    return unmatched.length > 0 && steps.every(({ targets }) => run.indexesOf(targets).every(isHealthy));
  }

  private obstacle(record: RunRecord, target: number): Hold | undefined {
    const inner = this.awaitedInner(record, target)?.run;
    if (inner && !this.isDoneForParent(inner))
      return { message: inner.unit.type.words.unfinished, awaitedUnit: inner.unit.id, at: inner.unit.at };
    return record.run.controller.obstacle?.(target, this.runs);
  }

  /** Whether the target that a step waits for is healthy. One that is not simulated is, unless the scenario names it. */
  private isMet(waiter: UnitOutline, { to, text }: Edge): boolean {
    const run = to.map(({ unit }) => this.runs.get(unit)).findLast(Boolean);
    if (run) return run.states[run.indexes.get(text) ?? -1] === HEALTHY;
    return !this.scenario.fails?.(waiter, text) && !this.scenario.isOffline?.(waiter, text);
  }

  /** Lets one controller start what it can. Returns whether it started anything. */
  private reconcile({ run, rounds, roundNumbers, pending, offline }: RunRecord, roundNumber: number): boolean {
    run.unmetWaits.clear();
    for (const edge of this.graph.stepWaitsOf(run.unit)) if (!this.isMet(run.unit, edge)) run.unmetWaits.add(edge);
    const started = run.advance();
    if (started.length === 0) return false;
    rounds.push(sorted(started.map((target) => run.names[target])));
    roundNumbers.push(roundNumber);
    const knownOffline = new Set(run.unit.offline);
    for (const target of started) {
      const name = run.names[target];
      if (knownOffline.has(name) || this.scenario.isOffline?.(run.unit, name)) offline.push(name);
      else pending.push(target);
    }
    return true;
  }

  /** Every controller reconciles, and then whatever can be applied is applied. Returns whether anything moved. */
  private round(number: number): boolean {
    // A reconcile can change what the watchers of a unit see, even if it starts nothing.
    const active = [...withWatchers(this.awake)].filter((record) => !record.run.isDone && this.hasBegun(record));
    const moved = new Set(active.filter((record) => this.reconcile(record, number)));
    const ready = active.map((record) => new Set(record.pending.filter((target) => !this.obstacle(record, target))));
    for (const [index, record] of active.entries()) {
      const { run } = record;
      for (const target of ready[index]) run.finish(target, !this.scenario.fails?.(run.unit, run.names[target]));
      record.pending = record.pending.filter((target) => !ready[index].has(target));
      if (ready[index].size > 0) moved.add(record);
    }
    this.awake = withWatchers(moved);
    return moved.size > 0;
  }

  /** Goes through the rounds until nothing moves. */
  runToEnd(): this {
    let round = 1;
    while (this.round(round)) round++;
    return this;
  }

  /** What a unit that has stopped waits for. It is empty if no approval could help, as after a failure. */
  waitsOf(record: RunRecord): Wait[] {
    const { run, pending, offline, parents } = record;
    if (!this.hasBegun(record)) return [{ awaitedUnit: parents[0].run.unit.id }];
    if (offline.length > 0 || run.states.includes(FAILED)) return [];
    return pending.length > 0 ? pending.map((target) => this.obstacle(record, target) ?? {}) : run.controller.holds();
  }

  /** One hold for each reason why started targets cannot finish. */
  private obstaclesOf(record: RunRecord): Hold[] {
    const blocked = record.pending.flatMap((target) => {
      const hold = this.obstacle(record, target);
      return hold ? [{ name: record.run.names[target], hold }] : [];
    });
    return [...groupBy(blocked, ({ hold }) => hold.message).values()].map((same) => {
      const [{ hold }] = same;
      return { ...hold, message: `${formatList(same.map(({ name }) => name))} cannot finish: ${hold.message}` };
    });
  }

  holdsOf(record: RunRecord): Hold[] {
    const { run, parents } = record;
    if (!run.isDone && !this.hasBegun(record)) {
      const parent = parents[0].run.unit;
      return [{ message: `its ${parent.type.words.unit} ${quote(parent.name)} never reaches it`, at: parent.at }];
    }
    const holds = [...this.obstaclesOf(record), ...run.controller.holds()];
    const { unmatched, held = [], at } = run.unit;
    if (!run.firstInstall)
      for (const { targets, reason } of held)
        holds.push({ message: `a hold keeps ${formatList(targets)} on an older release: ${reason}`, at });
    if (unmatched.length > 0) {
      const count = formatCount(unmatched.length, 'target');
      const reason = unmatched.length === 1 ? 'no step selects it' : 'no step selects them';
      holds.push({ message: `${count} (${formatList(unmatched)}) will never start, because ${reason}`, at });
    }
    return holds;
  }
}
