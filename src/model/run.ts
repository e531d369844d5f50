import { type Rollout, targetsOf } from './rollout';

export const WAITING = 0;
export const STARTED = 1;
export const HEALTHY = 2;
export const FAILED = 3;

/** Something that keeps a rollout from going on. */
export interface Hold<At> {
  readonly message: string;
  /** The field that does it. */
  readonly setting?: string;
  readonly at?: At;
  /** Set if it is a gate: the step that a person must approve. */
  readonly approval?: string;
}

/** The model of a controller, for one rollout. Targets are indexes into `Run.names`. */
export interface Controller<At> {
  /** Reconciles until nothing changes, and calls `Run.start` for what it starts. */
  reconcile(): void;
  /** Hears that a target has started or has become healthy. */
  changed(target: number): void;
  /** Why a started target cannot be applied yet. */
  obstacle?(target: number, others: ReadonlyMap<string, Run<At>>): Hold<At> | undefined;
  /** A target's state in the engine's own words, or undefined if it does not exist. */
  stateOf?(target: number): string | undefined;
  /** Once nothing moves: what keeps the remaining targets from starting. */
  holds(): Hold<At>[];
}

export type ControllerFactory = <At>(run: Run<At>) => Controller<At>;

/** One rollout in progress. */
export class Run<At> {
  readonly names: readonly string[];
  readonly indexes: ReadonlyMap<string, number>;
  /** The targets of each step. */
  readonly members: readonly (readonly number[])[];
  readonly states: Uint8Array;
  readonly controller: Controller<At>;
  /** Those of the rollout's `externalWaits` that are not healthy now. */
  readonly unmetWaits = new Set<string>();
  private readonly manual: ReadonlySet<string>;
  private healthy = 0;
  private fresh: number[] = [];

  constructor(
    readonly rollout: Rollout<At>,
    readonly firstInstall: boolean,
    factory: ControllerFactory,
  ) {
    this.names = targetsOf(rollout);
    const indexes = new Map<string, number>();
    for (const name of this.names) indexes.set(name, indexes.size);
    this.indexes = indexes;
    this.members = rollout.steps.map((step) => step.targets.map((name) => indexes.get(name) ?? 0));
    this.states = new Uint8Array(this.names.length);
    this.manual = new Set(rollout.manual);
    this.controller = factory(this);
  }

  /** Whether the controller itself may start a target. */
  isStartable(target: number): boolean {
    return this.states[target] === WAITING && !this.manual.has(this.names[target]);
  }

  start(target: number): void {
    this.states[target] = STARTED;
    this.fresh.push(target);
    this.controller.changed(target);
  }

  finish(target: number, healthy: boolean): void {
    this.states[target] = healthy ? HEALTHY : FAILED;
    if (!healthy) return;
    this.healthy++;
    this.controller.changed(target);
  }

  /** Reconciles, and gives the targets that have started since the last call. */
  advance(): number[] {
    this.controller.reconcile();
    const started = this.fresh;
    this.fresh = [];
    return started;
  }

  get isDone(): boolean {
    return this.healthy === this.names.length;
  }

  namesOf(targets: readonly number[], ...states: number[]): string[] {
    return targets.filter((target) => states.includes(this.states[target])).map((target) => this.names[target]);
  }
}
