import { cached, groupBy } from '../../base/data';
import { findTarget, targetNamesOf, type UnitOutline } from '../../model/unit';
import { UnitGraph } from '../../model/unit-graph';
import type { UnitType } from '../../model/unit-type';
import { fromPortable } from '../portable';
import { type Gate, withAllSteps, withApproved } from './gates';
import type { OrderData } from './order';
import type { OrderNode } from './order-graph';

/** Some targets of one unit. */
export interface Place {
  readonly unit: string;
  readonly targets: readonly string[];
}

/** The name under which the reader marks a target: its cluster, or else its own name. A canary is marked as a whole. */
export function markNameOf(unit: UnitOutline, target: string): string {
  return unit.type.stepsHold === 'progress' ? unit.name : (findTarget(unit, target)?.cluster ?? target);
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
    const { nodes } = data.graph;
    this.nodes = new Map(nodes.map((node) => [node.id, node]));
    this.nodesByUnit = groupBy(nodes, (node) => node.holder ?? node.unit);
    this.nodesByInner = groupBy(nodes, ({ inner }) => inner);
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
    const unit = this.outlineOf(node.unit);
    if (role === 'child' || role === 'awaited') return { unit: holder ?? node.unit, targets: [label] };
    if (role === 'unit') return { unit: node.unit, targets: unit ? targetNamesOf(unit) : [label] };
    const targets = role === 'step' ? (unit?.steps[step] ?? unit?.closedGate)?.targets : undefined;
    return { unit: node.unit, targets: targets ?? [] };
  });

  /** The nodes whose place is in a unit. */
  nodesIn(unitId: string): readonly OrderNode[] {
    return this.nodesByUnit.get(unitId) ?? [];
  }

  /** The narrowest node that has a target. Without a target, or if none has it, the node for the unit. */
  nodeOf(unitId: string, target?: string): OrderNode | undefined {
    const own = this.nodesIn(unitId).filter(({ role }) => role === 'unit' || role === 'step' || role === 'child');
    const having = own.filter((node) => target !== undefined && this.placeOf(node).targets.includes(target));
    const narrowest = having.find(({ role }) => role !== 'unit') ?? having[0];
    return narrowest ?? this.nodes.get(unitId) ?? this.nodesByInner.get(unitId)?.[0] ?? own[0];
  }
}
