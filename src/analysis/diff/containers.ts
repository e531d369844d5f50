// A unit that contains others applies the edits to their manifests step by step.
import { append } from '../../base/data';
import type { Document } from '../../kube/manifest';
import type { UnitChange } from '../../model/change';
import type { UnitOutline } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import type { Sides } from '../../repository/sides';
import { unitGraphOf } from '../units';
import { isFileEdit } from './fields';
import { turnsOf } from './order';
import { radiusOfChange } from './radius';
import { unrenderedCause } from './unrendered';

/** For a container that could not be rendered: whether a unit's own manifest seems to be new or edited. */
function seemsEdited({ unit, status, fields, created, deleted, controls }: UnitChange): boolean {
  if (status !== 'changed') return status === 'created';
  const hasOtherTargets = unit.type.stepsHold === 'targets' && created.length + deleted.length + controls.length > 0;
  return hasOtherTargets || !fields.every(isFileEdit);
}

function containerOf({ after }: UnitChange, graph: UnitGraph): UnitOutline | undefined {
  const edge = after && graph.containedBy(after);
  return edge && graph.find(edge.from.unit);
}

/** Several containers may share a unit. An edit to it then belongs to those whose own resources show it. */
function containerFinder(
  changes: readonly UnitChange[],
  graph: UnitGraph,
): (change: UnitChange) => readonly (UnitOutline | undefined)[] {
  const appliers = new Map<Document | undefined, UnitOutline[]>();
  for (const { after: container, resources } of changes) {
    if (container?.type.stepsHold === 'units') for (const { after } of resources) append(appliers, after, container);
  }
  return (change) => appliers.get(change.unit.document) ?? [containerOf(change, graph)];
}

function withOuterStep(change: UnitChange, container: UnitOutline | undefined, name: string): UnitChange {
  const index = container?.steps.findIndex(({ targets }) => targets.includes(name)) ?? -1;
  if (!container || container.steps.length < 2 || index < 0) return change;
  const outerStep = { unit: container.name, step: container.type.words.step(container.steps[index].name), index };
  return { ...change, versions: change.versions.map((version) => ({ ...version, outerStep })) };
}

/** Sets the order and the blast radius of each container, and tells each new version inside one its step there. */
export function withContainerOrder(changes: readonly UnitChange[], sides: Sides): UnitChange[] {
  const graph = unitGraphOf(sides.after);
  const compared = new Set<UnitOutline | undefined>(
    changes.flatMap(({ after, compared }) => (compared.size > 0 ? after : [])),
  );
  const applied = new Set(
    changes.flatMap(({ resources }) => resources.map(({ after, transfer }) => after ?? transfer?.document)),
  );
  const isEdited = (change: UnitChange): boolean =>
    compared.has(containerOf(change, graph))
      ? applied.has(change.unit.document)
      : seemsEdited(change) && !unrenderedCause(sides, change);
  const edited = new Set(changes.filter(isEdited));
  const containersOf = containerFinder(changes, graph);
  const byContainer = new Map<UnitOutline | undefined, string[]>();
  for (const change of edited) {
    for (const container of containersOf(change))
      append(byContainer, container, graph.memberNameOf(change.unit, container));
  }
  return changes.map((inner) => {
    const { after, blastRadius, versions } = inner;
    const isReleased = edited.has(inner) && versions.length > 0;
    const [container] = containersOf(inner);
    const change = isReleased ? withOuterStep(inner, container, graph.memberNameOf(inner.unit, container)) : inner;
    if (after?.type.stepsHold !== 'units') return change;
    const touched = new Set(byContainer.get(after));
    return {
      ...change,
      order: turnsOf(after, touched),
      blastRadius: { ...blastRadius, change: radiusOfChange(after, graph, touched) },
    };
  });
}
