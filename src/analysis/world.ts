import { groupBy, sorted } from '../base/data';
import { formatCount, formatList } from '../base/text';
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

/** The place of a unit in one that contains it. */
interface Parent {
  readonly run: Run;
  readonly target: number;
  readonly edge: Edge;
}

/** One unit's run, and what has happened in it so far. */
export interface Track {
  readonly run: Run;
  readonly rounds: string[][];
  readonly roundNumbers: number[];
  /** The targets that are started and online, and have not applied the release yet. */
  pending: number[];
  readonly offline: string[];
  readonly parents: Parent[];
}

/** Runs units that wait for each other, in common rounds. */
export class World {
  readonly tracks = new Map<string, Track>();
  private readonly runs = new Map<string, Run>();

  constructor(
    units: readonly UnitOutline[],
    private readonly graph: UnitGraph,
    private readonly scenario: Scenario,
  ) {
    for (const unit of units) {
      const run = new Run(unit, graph, Boolean(scenario.firstInstall));
      this.runs.set(unit.id, run);
      this.tracks.set(unit.id, { run, rounds: [], roundNumbers: [], pending: [], offline: [], parents: [] });
    }
    for (const run of this.runs.values()) {
      for (const { name, inner, edge } of graph.nestedIn(run.unit).values())
        this.tracks.get(inner.id)?.parents.push({ run, target: run.indexes.get(name) ?? 0, edge });
    }
  }

  private hasBegun({ parents }: Track): boolean {
    const letsItBegin = ({ run, target, edge }: Parent): boolean =>
      run.states[target] !== WAITING || (edge.holds === 'first-install' && !run.firstInstall);
    return parents.length === 0 || parents.some(letsItBegin);
  }

  /** The nested unit that a target stands for, if the target finishes only when that unit is done. */
  private awaitedInner({ run, parents }: Track, target: number): Track | undefined {
    const inner = this.graph.nestedIn(run.unit).get(run.names[target])?.inner;
    if (!inner) return undefined;
    const isAwaited = run.controller.awaitsNested?.(target, inner, parents.length > 0) ?? true;
    return isAwaited ? this.tracks.get(inner.id) : undefined;
  }

  /** A nested unit counts as done without its targets that are in no step. */
  private isDoneForParent(run: Run): boolean {
    if (run.isDone) return true;
    const isHealthy = (target: number): boolean => run.states[target] === HEALTHY;
    const { unmatched, steps } = run.unit;
    return unmatched.length > 0 && steps.every(({ targets }) => run.indexesOf(targets).every(isHealthy));
  }

  private obstacle(track: Track, target: number): Hold | undefined {
    const inner = this.awaitedInner(track, target)?.run;
    if (inner && !this.isDoneForParent(inner)) return { message: inner.unit.type.words.unfinished, at: inner.unit.at };
    return track.run.controller.obstacle?.(target, this.runs);
  }

  /** What a step waits for is healthy if no run here has it, unless the scenario names it. */
  private isMet(waiter: UnitOutline, { to, text }: Edge): boolean {
    const run = to.map(({ unit }) => this.runs.get(unit)).findLast(Boolean);
    if (run) return run.states[run.indexes.get(text) ?? -1] === HEALTHY;
    return !this.scenario.fails?.(waiter, text) && !this.scenario.isOffline?.(waiter, text);
  }

  /** Lets one controller start what it can. Returns whether it started anything. */
  private reconcile({ run, rounds, roundNumbers, pending, offline }: Track, roundNumber: number): boolean {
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
  round(number: number): boolean {
    const active = [...this.tracks.values()].filter((track) => !track.run.isDone && this.hasBegun(track));
    let hasMoved = false;
    for (const track of active) if (this.reconcile(track, number)) hasMoved = true;
    const ready = active.map((track) => new Set(track.pending.filter((target) => !this.obstacle(track, target))));
    for (const [index, track] of active.entries()) {
      const { run } = track;
      for (const target of ready[index]) run.finish(target, !this.scenario.fails?.(run.unit, run.names[target]));
      track.pending = track.pending.filter((target) => !ready[index].has(target));
      if (ready[index].size > 0) hasMoved = true;
    }
    return hasMoved;
  }

  /** The step to approve, if nothing but a gate keeps a unit from going on: its own gate, or that of a nested unit. */
  gateOf(track: Track, seen: readonly Track[] = []): string | undefined {
    const { run, pending, offline } = track;
    if (seen.includes(track) || !this.hasBegun(track) || offline.length > 0 || run.states.includes(FAILED))
      return undefined;
    const nestedGate = (target: number): string | undefined => {
      const inner = this.awaitedInner(track, target);
      return inner && this.gateOf(inner, [...seen, track]);
    };
    const gates = pending.length > 0 ? pending.map(nestedGate) : run.controller.holds().map(({ approval }) => approval);
    return gates.includes(undefined) ? undefined : gates[0];
  }

  /** One hold for each reason why started targets cannot finish. */
  private obstaclesOf(track: Track): Hold[] {
    const blocked = track.pending.flatMap((target) => {
      const hold = this.obstacle(track, target);
      return hold ? [{ name: track.run.names[target], hold }] : [];
    });
    return [...groupBy(blocked, ({ hold }) => hold.message).values()].map((same) => {
      const [{ hold }] = same;
      return { ...hold, message: `${formatList(same.map(({ name }) => name))} cannot finish: ${hold.message}` };
    });
  }

  holdsOf(track: Track): Hold[] {
    const { run, parents } = track;
    if (!run.isDone && !this.hasBegun(track)) {
      const parent = parents[0].run.unit;
      return [{ message: `its ${parent.type.words.unit} ${parent.name} never reaches it`, at: parent.at }];
    }
    const holds = [...this.obstaclesOf(track), ...run.controller.holds()];
    const { unmatched, at } = run.unit;
    if (unmatched.length > 0)
      holds.push({
        message: `${formatCount(unmatched.length, 'target')} in no step (${formatList(unmatched)}) will never start`,
        at,
      });
    return holds;
  }
}
