import { reachable } from '../../base/connected';
import { cached, groupBy, toList } from '../../base/data';
import { targetNamesOf, type UnitOutline } from '../../model/unit';
import { UnitGraph } from '../../model/unit-graph';
import type { UnitType } from '../../model/unit-type';
import { memberId } from '../graph';
import { fromPortable } from '../portable';
import { awaitedIds } from '../simulator';
import { type Gate, withAllSteps, withApproved } from './gates';
import { distinctNames } from './names';
import type { OrderData } from './order';
import type { OrderNode } from './order-graph';

/** Some targets of one unit. */
export interface Place {
  readonly unit: string;
  readonly targets: readonly string[];
}

/** Whether a node stands for all the targets of a unit. */
export function isWhole({ role, holder }: OrderNode): boolean {
  return role === 'unit' || (role === 'child' && holder !== undefined);
}

/** Whether a first install of a unit ignores its steps. */
export function skipsSteps({ type, promotion }: UnitOutline): boolean {
  return Boolean(type.skipsStepsOnFirstInstall || promotion);
}

/** The units, gates and nodes of a report, as its page reads them back. */
export class OrderModel {
  /** With no gate approved. */
  readonly units: UnitGraph;
  readonly gates: readonly Gate[];
  readonly nodes: ReadonlyMap<string, OrderNode>;
  /** What sets a unit apart from others of its kind and name, by its id. */
  readonly distinctions: ReadonlyMap<string, string>;
  private readonly unitNames: ReadonlyMap<UnitOutline, string>;
  private readonly gateNames: ReadonlyMap<Gate, string>;
  private readonly gatesByUnit: ReadonlyMap<string, readonly Gate[]>;
  private readonly nodesByUnit: ReadonlyMap<string, readonly OrderNode[]>;
  private readonly nodesByInner: ReadonlyMap<string | undefined, readonly OrderNode[]>;

  constructor(
    readonly data: OrderData,
    typesOf: (engine: string) => readonly UnitType[],
  ) {
    this.units = fromPortable(data.units, typesOf);
    const opened = fromPortable({ units: data.gates.map((gate) => gate.opened), edges: [] }, typesOf).units;
    this.gates = data.gates.map(({ step }, index) => ({ step, opened: opened[index] }));
    this.gatesByUnit = groupBy(this.gates, (gate) => gate.opened.id);
    this.distinctions = new Map(data.distinctions);
    this.unitNames = distinctNames(this.units.units, (unit) => this.namesOf(unit, unit.name));
    this.gateNames = distinctNames(this.gates, ({ opened, step }) => this.namesOf(opened, `${opened.name}/${step}`));
    const { nodes } = data.graph;
    this.nodes = new Map(nodes.map((node) => [node.id, node]));
    this.nodesByUnit = groupBy(nodes, (node) => node.holder ?? node.unit);
    this.nodesByInner = groupBy(nodes, ({ inner }) => inner);
  }

  /** Ever longer names for a unit, or for a part of it. */
  private namesOf({ id, type }: UnitOutline, name: string): string[] {
    const distinction = this.distinctions.get(id);
    if (distinction === undefined) return [name, `${name} (${type.kind})`];
    return [name, `${name} (${distinction})`, `${name} (${type.kind} ${distinction})`];
  }

  /** A name that no other unit on the page has. */
  nameOf(unitId: string): string {
    const unit = this.units.find(unitId);
    return (unit && this.unitNames.get(unit)) ?? unitId;
  }

  /** A name that no other gate has. Unless it has a namesake, it is the name that `waves simulate --approve` takes. */
  gateName(gate: Gate): string {
    return this.gateNames.get(gate) ?? gate.step;
  }

  /** The gates that `approval` may mean for a unit, nearest first. They may be those of units that it waits for. */
  gatesNamed(unitId: string, approval: string): Gate[] {
    const ids = reachable([unitId], (id) => {
      const unit = this.units.find(id);
      return unit && [...awaitedIds(unit, this.units), ...toList(this.units.containedBy(unit)?.from.unit)];
    });
    const gates = [...ids].flatMap((id) => this.gatesOf(id));
    return gates.filter(({ step, opened }) => approval === step || approval === `${opened.name}/${step}`);
  }

  gatesOf(unitId: string): readonly Gate[] {
    return this.gatesByUnit.get(unitId) ?? [];
  }

  withApprovals(isApproved: (gate: Gate) => boolean): UnitGraph {
    const units = this.units.units.map((unit) => withApproved(unit, this.gatesOf(unit.id), isApproved));
    return new UnitGraph(units, this.units.edges);
  }

  /** A unit with all its steps, as its nodes show them. */
  outlineOf(unitId: string): UnitOutline | undefined {
    const unit = this.units.find(unitId);
    return unit && withAllSteps(unit, this.gatesOf(unitId));
  }

  /** The gate at the step that a node stands for. */
  gateAt({ unit, role, step = -1 }: OrderNode): Gate | undefined {
    const name = role === 'step' ? this.outlineOf(unit)?.steps[step]?.name : undefined;
    return this.gatesOf(unit).find((gate) => gate.step === name);
  }

  /** Whether a node starts only once its own gate is approved. The pause of a canary comes after its step. */
  waitsAtGate(node: OrderNode, firstInstall: boolean): boolean {
    const unit = this.outlineOf(node.unit);
    if (!unit || !this.gateAt(node) || (firstInstall && skipsSteps(unit))) return false;
    return unit.type.stepsHold !== 'progress' || Boolean(unit.steps[node.step ?? -1]?.isGate);
  }

  /** The targets that a node stands for. */
  readonly placeOf = cached((node: OrderNode): Place => {
    const { role, label, step = -1, holder } = node;
    const unitId = holder ?? node.unit;
    const unit = this.outlineOf(unitId);
    if (isWhole(node)) return { unit: unitId, targets: unit ? targetNamesOf(unit) : [label] };
    if (role === 'child' || role === 'awaited') return { unit: unitId, targets: [label] };
    const targets = role === 'step' ? (unit?.steps[step] ?? unit?.closedGate)?.targets : node.targets;
    return { unit: node.unit, targets: targets ?? [] };
  });

  /** The nodes whose place is in a unit. */
  nodesIn(unitId: string): readonly OrderNode[] {
    return this.nodesByUnit.get(unitId) ?? [];
  }

  /** The narrowest node that has a target. Without a target, or if none has it, the node for the unit. */
  nodeOf(unitId: string, target?: string): OrderNode | undefined {
    const member = target === undefined ? undefined : this.nodes.get(memberId(unitId, target));
    if (member?.role === 'child') return member;
    const own = this.nodesIn(unitId).filter(({ role }) => role === 'unit' || role === 'step' || role === 'child');
    const having = own.filter((node) => target !== undefined && this.placeOf(node).targets.includes(target));
    const narrowest = having.find((node) => !isWhole(node)) ?? having[0];
    return narrowest ?? this.nodes.get(unitId) ?? this.nodesByInner.get(unitId)?.[0] ?? own[0];
  }
}
