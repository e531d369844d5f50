import { append, groupBy } from '../../base/data';
import type { Glob } from '../../base/glob';
import { tracked } from '../../base/progress';
import { parentPath } from '../../base/tree';
import type { UnitChange, UnitPair } from '../../model/change';
import type { TargetSpec } from '../../model/target';
import type { Unit } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import type { Sides } from '../../repository/sides';
import { misspeltKinds, syntaxFaults } from '../../repository/unusable-documents';
import { unitGraphOf } from '../units';
import type { ComparisonContext } from './compare-unit';
import { compareUnit } from './compare-unit';
import { changedFiles, isDeployable } from './files';
import { turnsOf } from './order';
import { pairsOf, templateOf } from './pairs';
import { perhapsMovedText, possibleNewPlaces, submoduleUnknowns } from './submodules';
import { hidesDeletion, unknownsOf } from './unknowns';
import { unrenderedCause, unrenderedLines } from './unrendered';

/** A strategy whose edit reaches several units. */
export interface SharedStrategyChange {
  readonly strategy: string;
  readonly units: readonly string[];
}

export interface Comparison {
  readonly changes: readonly UnitChange[];
  readonly sharedStrategies: readonly SharedStrategyChange[];
  /** What could not be compared, and why. */
  readonly unknown: readonly string[];
  /** Something that could not be compared may delete running resources. */
  readonly mayDelete: boolean;
}

function isChanged(change: UnitChange): boolean {
  const { status, created, deleted, abandoned, fields, moves, controls, edges, order } = change;
  const lists = [created, deleted, abandoned, fields, moves, controls, edges, order];
  return status !== 'changed' || lists.some(({ length }) => length > 0);
}

/** Whether a unit's own manifest is new or edited, and not only the files that it deploys. */
function isManifestEdited({ unit, status, fields, created, deleted, controls }: UnitChange): boolean {
  if (status !== 'changed') return status === 'created';
  const hasOtherTargets = unit.type.stepsHold === 'targets' && created.length + deleted.length + controls.length > 0;
  return hasOtherTargets || fields.some(({ path }) => !path.startsWith('files'));
}

/** Sets `order` for each unit that contains others. Such a unit applies the edits to their manifests step by step. */
function withContainerOrder(changes: readonly UnitChange[], graph: UnitGraph): UnitChange[] {
  const containerName = ({ unit }: UnitChange): string | undefined => {
    const edge = graph.containedBy(unit);
    return edge && graph.find(edge.from.unit)?.name;
  };
  const byContainer = groupBy(changes.filter(isManifestEdited), containerName);
  return changes.map((change) => {
    const { after } = change;
    if (after?.type.stepsHold !== 'units') return change;
    const touched = new Set(byContainer.get(after.name)?.map(({ unit }) => unit.name));
    return { ...change, order: turnsOf(after, touched) };
  });
}

/** Finds the new target that deploys the same thing to the same place as a deleted one. */
function successorFinder(pairs: readonly UnitPair[]): ComparisonContext['successorOf'] {
  // If the targets are clusters, the cluster must be the same too, and the successor is named after its unit.
  const keyOf = ({ type }: Unit, { name, identity }: TargetSpec): string =>
    `${type.targetsAreClusters ? name : ''}\0${identity}`;
  const successors = new Map<string, string>();
  for (const { unit, created } of pairs) {
    for (const spec of created.filter(({ identity }) => identity))
      successors.set(keyOf(unit, spec), unit.type.targetsAreClusters ? unit.name : spec.name);
  }
  return (unit, spec) => successors.get(keyOf(unit, spec));
}

function sharedStrategyChanges(changes: readonly UnitChange[]): SharedStrategyChange[] {
  // The approval of a gate edits the manifest's strategy too, and is not a change to the shared one.
  const edited = changes.filter(
    ({ hasNewStrategy, before, after }) =>
      hasNewStrategy && before && after?.sharedStrategy && before.closedGate?.step === after.closedGate?.step,
  );
  return [...groupBy(edited, ({ unit }) => unit.sharedStrategy ?? '')]
    .filter(([, users]) => users.length > 1)
    .map(([strategy, users]) => ({ strategy, units: users.map(({ unit }) => unit.name) }));
}

/** Maps each file, and each folder above it, to the files at or below that path. The root is the empty path. */
function indexByPath(files: readonly string[]): Map<string, string[]> {
  const below = new Map<string, string[]>([['', [...files]]]);
  for (const file of files) {
    for (let path = file; path !== ''; path = parentPath(path)) append(below, path, file);
  }
  return below;
}

/** Whether a unit may lose targets that cannot be listed, and their resources with them. */
function mayDeleteUnlisted({ mayLoseTargets, before, after }: UnitChange): boolean {
  return (
    mayLoseTargets && before !== undefined && templateOf(before).cascades && !after?.definition().keepsUnlistedTargets
  );
}

export function compareRepositories(sides: Sides, only: Glob): Comparison {
  const files = changedFiles(sides.before, sides.after, sides.candidates);
  const before = unitGraphOf(sides.before);
  const after = unitGraphOf(sides.after);
  const pairs = pairsOf(before, after);
  const context = { before, after, changedBelow: indexByPath(files), successorOf: successorFinder(pairs) };
  const all = Array.from(tracked('comparing object', pairs), (pair) => compareUnit(pair, context));
  const isSelected = ({ before: old, after: now }: UnitChange): boolean =>
    (old !== undefined && sides.before.selects(old.document)) ||
    (now !== undefined && sides.after.selects(now.document));
  const wanted = withContainerOrder(all, after).filter((change) => only(change.unit.name) && isSelected(change));
  const causes = new Map(wanted.map((change) => [change, unrenderedCause(sides, change)]));
  const selected = wanted.filter((change) => !causes.get(change));
  // A controller prunes nothing while it fails to render.
  const mayBePruned = (change: UnitChange): boolean =>
    causes.get(change)?.rendering.unknown !== undefined &&
    change.unit.document.renderedBy !== undefined &&
    change.deleted.some(({ cascades }) => cascades);
  // A file that cannot be applied deletes nothing: the controller fails on it, and does not prune.
  const misspelt = misspeltKinds(sides.after).map(({ document }) => document);
  const unusable = new Set([...syntaxFaults(sides.after), ...misspelt].map(({ file }) => file));
  const changed = selected.filter((change) => isChanged(change) && (change.after || !unusable.has(change.unit.file)));
  const newPlacesOf = possibleNewPlaces(sides, pairs);
  const perhapsMoved = changed.filter((change) => newPlacesOf(change).length > 0);
  const changes = changed.filter((change) => newPlacesOf(change).length === 0);
  return {
    changes,
    sharedStrategies: sharedStrategyChanges(changes),
    unknown: [
      ...submoduleUnknowns(sides, changed.length > 0 || files.some(isDeployable)),
      ...perhapsMoved.map((change) => perhapsMovedText(change, newPlacesOf(change))),
      ...unrenderedLines([...causes.values()].flatMap((cause) => cause ?? [])),
      ...unknownsOf(sides, selected, context.changedBelow),
    ],
    mayDelete:
      perhapsMoved.some(({ deleted }) => deleted.some(({ cascades }) => cascades)) ||
      wanted.some(mayBePruned) ||
      hidesDeletion(sides, files) ||
      changes.some(mayDeleteUnlisted),
  };
}
