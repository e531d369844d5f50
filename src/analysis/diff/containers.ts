// A unit that contains others applies the edits to their manifests step by step.
import { groupBy } from '../../base/data';
import type { UnitChange, VersionChange } from '../../model/change';
import type { UnitOutline } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import { isFileEdit } from './fields';
import { turnsOf } from './order';
import { radiusOfChange } from './radius';

/** Whether a unit's own manifest is new or edited, and not only the files that it deploys. */
export function isManifestEdited({ unit, status, fields, created, deleted, controls }: UnitChange): boolean {
  if (status !== 'changed') return status === 'created';
  const hasOtherTargets = unit.type.stepsHold === 'targets' && created.length + deleted.length + controls.length > 0;
  return hasOtherTargets || !fields.every(isFileEdit);
}

function containerOf({ after }: UnitChange, graph: UnitGraph): UnitOutline | undefined {
  const edge = after && graph.containedBy(after);
  return edge && graph.find(edge.from.unit);
}

function withOuterStep(change: UnitChange, container: UnitOutline | undefined): readonly VersionChange[] {
  if (!container || container.steps.length < 2 || !isManifestEdited(change)) return change.versions;
  const index = container.steps.findIndex(({ targets }) => targets.includes(change.unit.name));
  if (index < 0) return change.versions;
  const outerStep = { unit: container.name, step: container.type.words.step(container.steps[index].name), index };
  return change.versions.map((version) => ({ ...version, outerStep }));
}

/** Sets the order and the blast radius of each container, and tells each new version inside one its step there. */
export function withContainerOrder(changes: readonly UnitChange[], graph: UnitGraph): UnitChange[] {
  const byContainer = groupBy(changes.filter(isManifestEdited), (change) => containerOf(change, graph));
  return changes.map((inner) => {
    const { after, blastRadius } = inner;
    const change =
      inner.versions.length > 0 ? { ...inner, versions: withOuterStep(inner, containerOf(inner, graph)) } : inner;
    if (after?.type.stepsHold !== 'units') return change;
    const touched = new Set(byContainer.get(after)?.map(({ unit }) => unit.name));
    return {
      ...change,
      order: turnsOf(after, touched),
      blastRadius: { ...blastRadius, change: radiusOfChange(after, graph, touched) },
    };
  });
}
