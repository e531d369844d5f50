// Who waits for whom. Every answer comes from two simulations: one in which a node fails, and one in which nothing does.

import { reachable } from '../../base/connected';
import { append, cached, remember } from '../../base/data';
import type { Edge } from '../../model/edge';
import { HEALTHY, WAITING } from '../../model/run';
import { isKnown, type UnitOutline } from '../../model/unit';
import { UnitGraph } from '../../model/unit-graph';
import { connectedUnits } from '../simulate';
import { attended, awaitedIds, Simulator } from '../simulator';
import type { OrderNode } from './order-graph';
import { isWhole, type OrderModel } from './order-model';

/** What happens to a node when another one fails. */
export interface Stop {
  /** How many of its targets do not get as far as they otherwise would. */
  readonly count: number;
  /** Some of those start, and cannot finish. The others never start. */
  readonly hasStarted: boolean;
}

/** Whether a declared order holds. It is `unknown` if the later node cannot be simulated, or never ends anyway. */
export type Holding = 'holds' | 'loose' | 'unknown';

/** The answers for an update, or for a first install. They assume that every gate is approved. */
export class Waits {
  private readonly graph: UnitGraph;
  private readonly groups = new Map<string, readonly UnitOutline[]>();
  /** For each unit, the units whose state its run looks at. */
  private readonly influences = new Map<string, string[]>();
  /** The names of the targets that a step of another unit waits for. */
  private readonly awaitedTargets: ReadonlySet<string>;
  private readonly neverMet: readonly Edge[];
  private readonly stopsByClass = new Map<string, ReadonlyMap<OrderNode, Stop>>();

  constructor(
    private readonly model: OrderModel,
    readonly firstInstall: boolean,
  ) {
    const { units, edges } = model.withApprovals(() => true);
    // A dependency that is never met is left out, and is put back when its node is the one that fails.
    this.neverMet = edges.filter(({ isNeverMet }) => isNeverMet);
    this.graph = new UnitGraph(
      units.map(attended),
      edges.filter(({ isNeverMet }) => !isNeverMet),
    );
    const known = this.graph.planned.filter(isKnown);
    for (const group of connectedUnits(known, known, this.graph))
      for (const { id } of group) this.groups.set(id, group);
    for (const unit of known) {
      for (const id of awaitedIds(unit, this.graph)) append(this.influences, unit.id, id);
      for (const { inner } of this.graph.nestedIn(unit).values()) append(this.influences, inner.id, unit.id);
    }
    this.awaitedTargets = new Set(known.flatMap((unit) => this.graph.stepWaitsOf(unit).map(({ text }) => text)));
  }

  private neverMetAt({ role, label }: OrderNode): Edge[] {
    return role === 'absent' ? this.neverMet.filter(({ text }) => text === label) : [];
  }

  private simulate(units: readonly UnitOutline[], failing?: OrderNode): Simulator {
    const place = failing && this.model.placeOf(failing);
    const targets = new Set(place?.targets);
    const restored = failing ? this.neverMetAt(failing) : [];
    const graph =
      restored.length > 0 ? new UnitGraph(this.graph.units, [...this.graph.edges, ...restored]) : this.graph;
    const fails = ({ id }: UnitOutline, target: string): boolean => id === place?.unit && targets.has(target);
    return new Simulator(units, graph, { firstInstall: this.firstInstall, fails }).runToEnd();
  }

  private readonly withoutFailure = cached((units: readonly UnitOutline[]) => this.simulate(units));

  /** The state in which each target of a node ends. */
  private statesOf(node: OrderNode, { records }: Simulator, targets = this.model.placeOf(node).targets): number[] {
    const run = records.get(this.model.placeOf(node).unit)?.run;
    return targets.flatMap((target) => run?.states[run.indexes.get(target) ?? -1] ?? []);
  }

  private stopOf(node: OrderNode, failing: OrderNode, before: Simulator, after: Simulator): Stop | undefined {
    const { unit, targets } = this.model.placeOf(node);
    const isSameUnit = unit === this.model.placeOf(failing).unit && failing.role !== 'absent';
    // A unit does not wait for its own steps, and the steps and components of a stack are made of each other.
    const isPart = isWhole(node) || isWhole(failing) || (node.role === 'component') !== (failing.role === 'component');
    if (isSameUnit && isPart) return undefined;
    const others = isSameUnit ? targets.filter((target) => !this.targetSetOf(failing).has(target)) : targets;
    const usual = this.statesOf(node, before, others);
    const stopped = this.statesOf(node, after, others).filter((state, index) => state < usual[index]);
    return stopped.length > 0
      ? { count: stopped.length, hasStarted: stopped.some((state) => state !== WAITING) }
      : undefined;
  }

  private readonly targetSetOf = cached((node: OrderNode) => new Set(this.model.placeOf(node).targets));
  private readonly unawaitedIn = cached((unit: UnitOutline) => new Set(unit.unawaited));

  /** The children in one step stop the same things, unless one is awaited by name, so one simulation serves for the whole class. */
  private classOf({ id, role, holder, label, step = -1, unit: unitId }: OrderNode): string {
    const unit = this.graph.find(unitId);
    if (!unit || role !== 'child' || holder || unit.steps[step].limit.value !== null) return id;
    const isSpecial = label === unit.name || this.awaitedTargets.has(label);
    return isSpecial ? id : [unitId, step, this.unawaitedIn(unit).has(label)].join('\0');
  }

  /** Whether the targets of a node take part in the simulation. */
  hasRun(node: OrderNode): boolean {
    const group = this.groups.get(this.model.placeOf(node).unit);
    return Boolean(group && this.statesOf(node, this.withoutFailure(group)).length > 0);
  }

  /** Whether the simulation can say what happens if a node fails. It also can for some nodes outside the repository. */
  canFail(node: OrderNode): boolean {
    if (node.role === 'absent') return this.neverMetAt(node).some(({ from }) => this.groups.has(from.unit));
    return this.hasRun(node) || (node.role === 'awaited' && this.groups.has(node.unit));
  }

  /** Whether some target of a node gets the release if nothing fails. */
  finishes(node: OrderNode): boolean {
    const group = this.groups.get(this.model.placeOf(node).unit);
    return Boolean(group && this.statesOf(node, this.withoutFailure(group)).includes(HEALTHY));
  }

  /** The units that are simulated together with a node. */
  unitsAround(node: OrderNode): UnitOutline[] {
    return (this.groups.get(this.model.placeOf(node).unit) ?? []).flatMap(({ id }) => this.model.units.find(id) ?? []);
  }

  /** Everything that stops if the release fails on all the targets of a node. */
  heldBackBy(failing: OrderNode): ReadonlyMap<OrderNode, Stop> {
    return remember(this.stopsByClass, this.classOf(failing), () => {
      const unitIds = [this.model.placeOf(failing).unit, ...this.neverMetAt(failing).map(({ from }) => from.unit)];
      const stops = new Map<OrderNode, Stop>();
      for (const group of new Set(unitIds.map((id) => this.groups.get(id)))) {
        if (!group) continue;
        const before = this.withoutFailure(group);
        const after = this.simulate(group, failing);
        for (const node of group.flatMap(({ id }) => this.model.nodesIn(id))) {
          const stop = this.stopOf(node, failing, before, after);
          if (stop) stops.set(node, stop);
        }
      }
      return stops;
    });
  }

  /** A unit, and all the units that can affect it, nearest first. */
  private readonly upstreamOf = cached((unit: UnitOutline): UnitOutline[] => {
    const ids = reachable([unit.id], (id) => this.influences.get(id));
    return [...ids].filter((id) => this.groups.has(id)).flatMap((id) => this.graph.find(id) ?? []);
  });

  /** `units` are all that can affect `node`. */
  private stopsWithin(units: readonly UnitOutline[], failing: OrderNode, node: OrderNode): boolean {
    return this.stopOf(node, failing, this.withoutFailure(units), this.simulate(units, failing)) !== undefined;
  }

  /**
   * Tries each node that could hold `node` back, and yields it if it does, or else undefined.
   * Each try may take a simulation, so the caller can pause between them.
   */
  *awaitedBy(node: OrderNode): Generator<OrderNode | undefined> {
    const unit = this.graph.find(this.model.placeOf(node).unit);
    if (!unit || !this.groups.has(unit.id)) return;
    const units = this.upstreamOf(unit);
    const ids = new Set(units.map(({ id }) => id));
    const absent = this.neverMet.flatMap(({ from, text }) => (ids.has(from.unit) && this.model.nodes.get(text)) || []);
    const verdicts = new Map<string, boolean>();
    for (const other of new Set([...absent, ...units.flatMap(({ id }) => this.model.nodesIn(id))])) {
      if (other === node || !this.canFail(other)) continue;
      const stopsIt = (): boolean => this.stopsWithin(units, other, node);
      yield remember(verdicts, this.classOf(other), stopsIt) ? other : undefined;
    }
  }

  private stopsAny(failing: OrderNode, others: readonly OrderNode[]): boolean {
    const unit = others.length === 1 ? this.graph.find(this.model.placeOf(others[0]).unit) : undefined;
    const upstream = unit ? this.upstreamOf(unit) : [];
    const groupSize = (unit && this.groups.get(unit.id)?.length) ?? 0;
    // A few units of a large group are much quicker to simulate than the group.
    if (upstream.length * 2 < groupSize && !this.stopsByClass.has(this.classOf(failing)))
      return this.stopsWithin(upstream, failing, others[0]);
    const stops = this.heldBackBy(failing);
    return others.some((other) => stops.has(other));
  }

  /** Whether any of `later` waits for any of `earlier`. */
  holding(earlier: readonly OrderNode[], later: readonly OrderNode[]): Holding {
    const failing = earlier.filter((node) => this.canFail(node));
    const classes = [...new Map(failing.map((node) => [this.classOf(node), node])).values()];
    if (classes.some((node) => this.stopsAny(node, later))) return 'holds';
    const isTested = [classes, later].every((nodes) => nodes.some((node) => this.finishes(node)));
    return isTested ? 'loose' : 'unknown';
  }
}

/** A unit may have a node for the whole of it, and one for each part. This keeps the first if all the parts are listed. */
export function withoutRepeats(nodes: readonly OrderNode[], model: OrderModel): OrderNode[] {
  const listed = new Set(nodes);
  const isListedWhole = cached((own: readonly OrderNode[]): boolean => {
    const isAllOrNone = (role: OrderNode['role']): boolean => {
      const parts = own.filter((node) => node.role === role && model.placeOf(node).targets.length > 0);
      return new Set(parts.map((part) => listed.has(part))).size < 2;
    };
    return own.some((node) => isWhole(node) && listed.has(node)) && isAllOrNone('step') && isAllOrNone('component');
  });
  return nodes.filter((node) => {
    if (!isWhole(node) && node.role !== 'step' && node.role !== 'component') return true;
    return isListedWhole(model.nodesIn(model.placeOf(node).unit)) === isWhole(node);
  });
}
