import type { Site } from '../base/position';
import type { Edge } from './edge';
import type { UnitOutline } from './unit';
import { targetNamesOf } from './unit';
import type { UnitGraph } from './unit-graph';

export const WAITING = 0;
export const STARTED = 1;
export const HEALTHY = 2;
export const FAILED = 3;

/** Something that keeps a unit from going on. */
export interface Hold {
  readonly message: string;
  /** The field that causes it. */
  readonly setting?: string;
  readonly at?: Site;
  /** Set if it is a gate: the step that a person must approve. */
  readonly approval?: string;
  /** Set if it ends when another unit goes on: the id of that unit. */
  readonly awaitedUnit?: string;
}

/** The model of a controller, for one unit. A target is given as its index in `Run.names`. */
export interface Controller {
  /** Reconciles until nothing changes, and calls `Run.start` for each target that it starts. */
  reconcile(): void;
  /** Called when a target has started or has become healthy. */
  changed(target: number): void;
  /** Why a started target cannot be applied yet. `others` has the runs of related units, by id. */
  obstacle?(target: number, others: ReadonlyMap<string, Run>): Hold | undefined;
  /** A target's state in the engine's own words, or undefined if the target does not exist yet. */
  stateOf?(target: number): string | undefined;
  /** Whether a target finishes only when the unit that it stands for is done. By default it does. */
  awaitsNested?(target: number, inner: UnitOutline, isNestedItself: boolean): boolean;
  /** What prevents the remaining targets from starting. It is called when the simulation has stopped. */
  holds(): Hold[];
}

/** One release on its way through a unit's steps. */
export class Run<Detail = unknown, StepDetail = unknown> {
  readonly unit: UnitOutline<Detail, StepDetail>;
  readonly names: readonly string[];
  readonly indexes: ReadonlyMap<string, number>;
  readonly states: Uint8Array;
  readonly controller: Controller;
  /** The waits of its steps that are not met at present. The simulator keeps this up to date. */
  readonly unmetWaits = new Set<Edge>();
  /** The runs that are simulated together with it, by the id of their unit. */
  peers: ReadonlyMap<string, Run> = new Map();
  private readonly manual: ReadonlySet<string>;
  private healthyCount = 0;
  private newlyStarted: number[] = [];

  constructor(
    unit: UnitOutline<Detail, StepDetail>,
    readonly graph: UnitGraph,
    readonly firstInstall: boolean,
  ) {
    if (!unit.type.controller) throw new Error(`a ${unit.type.kind} has no steps to run`);
    this.unit = firstInstall && unit.type.skipsStepsOnFirstInstall ? { ...unit, steps: [] } : unit;
    this.names = targetNamesOf(this.unit);
    const indexes = new Map<string, number>();
    for (const name of this.names) indexes.set(name, indexes.size);
    this.indexes = indexes;
    this.states = new Uint8Array(this.names.length);
    this.manual = new Set(unit.manual);
    this.controller = unit.type.controller(this);
  }

  indexesOf(names: readonly string[]): number[] {
    return names.map((name) => this.indexes.get(name) ?? 0);
  }

  /** Whether the controller may start a target by itself. */
  isStartable(target: number): boolean {
    return this.states[target] === WAITING && !this.manual.has(this.names[target]);
  }

  start(target: number): void {
    this.states[target] = STARTED;
    this.newlyStarted.push(target);
    this.controller.changed(target);
  }

  finish(target: number, isHealthy: boolean): void {
    this.states[target] = isHealthy ? HEALTHY : FAILED;
    if (!isHealthy) return;
    this.healthyCount++;
    this.controller.changed(target);
  }

  /** Reconciles, and returns the targets that have started since the last call. */
  advance(): number[] {
    this.controller.reconcile();
    const started = this.newlyStarted;
    this.newlyStarted = [];
    return started;
  }

  get isDone(): boolean {
    return this.healthyCount === this.names.length;
  }

  /** The names of those `targets` that are in one of the `states`. */
  namesOf(targets: readonly number[], ...states: number[]): string[] {
    return targets.filter((target) => states.includes(this.states[target])).map((target) => this.names[target]);
  }
}
