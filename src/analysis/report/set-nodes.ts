// The nodes that the report has for a set, and that `waves graph` lacks or draws twice.

import { isKnown, targetNamesOf, type Unit, type UnitOutline } from '../../model/unit';
import type { OrderGraph } from './order-graph';

/** A node for each component of a stack, with an arrow from each that it comes after. */
export function componentGraph(unit: Unit, distinction: string | undefined): OrderGraph {
  const components = unit.components?.() ?? [];
  const groups = [`Stack ${unit.name}${distinction ? ` (${distinction})` : ''}`];
  const idOf = (name: string): string => `${unit.id}@${name}`;
  const names = new Set(components.map(({ name }) => name));
  return {
    nodes: components.map(({ name, targets }) => ({
      id: idOf(name),
      label: name,
      groups,
      folds: groups,
      unit: unit.id,
      role: 'component',
      targets,
    })),
    edges: components.flatMap(({ name, after }) =>
      after.flatMap((other) => (names.has(other) ? { from: idOf(other), to: idOf(name) } : [])),
    ),
  };
}

/** Whether the node of a unit in its container can stand for all the targets of that unit. */
export function hasOwnTargets(unit: UnitOutline): boolean {
  return unit.type.stepsHold === 'targets' && isKnown(unit) && targetNamesOf(unit).length > 0;
}

/** Leaves out the nodes that only repeat the node of a set in its container, and moves their arrows to that one. */
export function withoutSecondNodes({ nodes, edges }: OrderGraph, units: readonly UnitOutline[]): OrderGraph {
  const members = new Map(nodes.flatMap(({ id, role, holder }) => (role === 'child' && holder ? [[holder, id]] : [])));
  const replaced = new Map<string, string>();
  for (const { id, steps } of units) {
    const member = members.get(id);
    if (member === undefined) continue;
    replaced.set(id, member);
    if (steps.length === 1 && !steps[0].isGate) replaced.set(`${id}#0`, member);
  }
  const moved = edges
    .filter(({ contains, to }) => !(contains && replaced.has(to)))
    .map((edge) => ({ ...edge, from: replaced.get(edge.from) ?? edge.from, to: replaced.get(edge.to) ?? edge.to }));
  return { nodes: nodes.filter(({ id }) => !replaced.has(id)), edges: moved };
}
