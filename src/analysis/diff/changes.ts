import { reachable } from '../../base/connected';
import { groupBy, unique } from '../../base/data';
import type { Glob } from '../../base/glob';
import { tracked } from '../../base/progress';
import type { Document } from '../../kube/manifest';
import type { ChangeSet, FieldEdit, UnitChange, UnitPair } from '../../model/change';
import type { Unit } from '../../model/unit';
import { releaseFileTest } from '../../repository/release-folders';
import type { IndexedRepository } from '../../repository/repository';
import type { Sides } from '../../repository/sides';
import { misspeltKinds, syntaxFaults } from '../../repository/unusable-documents';
import { unitGraphOf } from '../units';
import { withApprovedRelease } from './approvals';
import { compareUnit } from './compare-unit';
import { withContainerOrder } from './containers';
import { contextOf } from './context';
import { copiesIn } from './copies';
import { changedFilesOf, isDeployable } from './files';
import { settledPairs } from './ownership';
import { pairsOf, templateOf } from './pairs';
import { withoutReleaseCopies } from './release-copies';
import { ResourceComparer, type TargetOutcome } from './resources';
import { plansIn } from './resources/inputs';
import { ownersIn } from './resources/targets';
import { settingEdits } from './settings';
import { perhapsMovedText, possibleNewPlaces, submoduleUnknowns } from './submodules';
import { approvalLines, uncomparedLines } from './uncompared';
import { UnexplainedFiles } from './unexplained-files';
import { unknownsOf } from './unknowns';
import { unrenderedCause, unrenderedLines } from './unrendered';

/** A strategy whose edit reaches several units. */
export interface SharedStrategyChange {
  readonly strategy: string;
  readonly units: readonly string[];
}

export interface Comparison extends ChangeSet {
  readonly sharedStrategies: readonly SharedStrategyChange[];
  /** The edits to waves.yaml that matter to a reviewer. */
  readonly settings: readonly FieldEdit[];
  /** What could not be compared, and why. */
  readonly unknown: readonly string[];
  /** Something that could not be compared may delete running resources. */
  readonly mayDelete: boolean;
  /** Every resource that was rendered on either side. */
  readonly renderedResources: () => readonly Document[];
}

/** Whether a change does more than declare a release. */
export function hasEffect(change: UnitChange): boolean {
  const { status, created, deleted, abandoned, changed, fields, moves, controls, edges, order, gate } = change;
  const lists = [created, deleted, abandoned, changed, fields, moves, controls, edges, order];
  return status !== 'changed' || gate !== undefined || lists.some(({ length }) => length > 0);
}

const isChanged = (change: UnitChange): boolean => hasEffect(change) || change.declared.length > 0;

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

/** Whether a unit may lose targets that cannot be listed, and their resources with them. */
function mayDeleteUnlisted({ mayLoseTargets, before, after }: UnitChange): boolean {
  return (
    mayLoseTargets && before !== undefined && templateOf(before).cascades && !after?.definition().keepsUnlistedTargets
  );
}

/**
 * The lint findings of the two sides are compared next. Those of a target with the same inputs are the same, so it is
 * not rendered, unless the rules that another unit sets for it have changed.
 */
function limitRendering(
  sides: Sides,
  changes: readonly UnitChange[],
  outcomes: readonly TargetOutcome[],
  { renderings }: ResourceComparer,
): void {
  const tests = changes.filter(hasEffect).flatMap(({ unit }) => unit.definition().governs ?? []);
  const targets = outcomes.map(({ target }) => target);
  renderings.render(targets.filter(({ own }) => tests.some((governs) => governs(own.spec))));
  for (const side of [sides.before, sides.after])
    side.leaveUnrendered([...plansIn(side).values()].filter(({ renderable }) => !renderings.has(renderable)));
}

/** Whether the paths on the command line name a unit's file, or something that it deploys. */
function isSelected({ before, after }: Sides, pair: UnitPair, outcomes: readonly TargetOutcome[]): boolean {
  if ((pair.before && before.selects(pair.before.document)) || (pair.after && after.selects(pair.after.document)))
    return true;
  return outcomes.some(({ inputs }) => inputs.touchedFiles().some((file) => after.isSelected(file)));
}

/** The units in a release that no target runs yet, or any more. */
function idleUnitsOf(side: IndexedRepository): Unit[] {
  const isInRelease = releaseFileTest(side.outputs);
  return unitGraphOf(side).units.filter(({ file, document }) => isInRelease(file) && !ownersIn(side).has(document));
}

/** Compares every unit, whether the command reports on it or not. */
function compareAll(sides: Sides): Map<UnitChange, readonly TargetOutcome[]> {
  const comparer = new ResourceComparer(sides);
  const isOwnerRendered = ({ document }: Unit): boolean => ownersIn(sides.before).has(document);
  const idle = new Set([...[sides.before, sides.after].flatMap(idleUnitsOf), ...copiesIn(sides)]);
  const pairs = settledPairs(
    pairsOf(unitGraphOf(sides.before), unitGraphOf(sides.after), isOwnerRendered, idle),
    sides,
    comparer,
  );
  const outcomes = comparer.compare(pairs.flatMap(comparer.targetsOf));
  const context = contextOf(sides, pairs, outcomes, comparer);
  const compared = Array.from(tracked('comparing object', pairs), (pair) => compareUnit(pair, context));
  const changes = withContainerOrder(compared, sides);
  limitRendering(sides, changes, outcomes, comparer);
  const all = changes.map((change, index) =>
    withApprovedRelease({ change, outcomes: [...context.outcomesOf(pairs[index]).values()] }, sides),
  );
  return new Map(all.map((item) => [item.change, item.outcomes]));
}

/** `changes`, and the units that those contained before the change, at any depth. */
function withFormerContents(changes: readonly UnitChange[], all: readonly UnitChange[], sides: Sides): Set<UnitChange> {
  const graph = unitGraphOf(sides.before);
  const byContainer = groupBy(all, ({ before }) => before && graph.containedBy(before)?.from.unit);
  return reachable(changes, ({ before }) => before && byContainer.get(before.id));
}

/** `shown` has the ids of the units on a report's page. Those are compared too, with all that they contain. */
export function compareRepositories(sides: Sides, only: Glob, shown?: ReadonlySet<string>): Comparison {
  const files = changedFilesOf(sides);
  const outcomesOf = compareAll(sides);
  const all = [...outcomesOf.keys()];
  const outcomes = [...outcomesOf.values()].flat();
  const isAsked = (change: UnitChange): boolean =>
    (change.after !== undefined && shown?.has(change.after.id)) ||
    (only(change.unit.name) && isSelected(sides, change, outcomesOf.get(change) ?? []));
  const asked = all.filter(isAsked);
  const withContents = shown && withFormerContents(asked, all, sides);
  const wanted = withContents ? all.filter((change) => withContents.has(change)) : asked;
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
  const usable = selected.filter((change) => change.after || !unusable.has(change.unit.file));
  const changed = withoutReleaseCopies(usable.filter(isChanged), sides);
  const newPlacesOf = possibleNewPlaces(sides, all);
  const perhapsMoved = changed.filter((change) => newPlacesOf(change).length > 0);
  const changes = changed.filter((change) => newPlacesOf(change).length === 0);
  const reported = usable.flatMap((change) => outcomesOf.get(change) ?? []);
  const byUnit = new Map(all.filter(hasEffect).map((change) => [change.after, change]));
  const unexplained = new UnexplainedFiles(sides, outcomes);
  return {
    changes,
    graph: unitGraphOf(sides.after),
    changeOf: (unit) => byUnit.get(unit),
    sharedStrategies: sharedStrategyChanges(changes),
    settings: settingEdits(sides),
    unknown: [
      ...submoduleUnknowns(sides, changed.length > 0 || files.touched().filter(isDeployable).some(files.isEdited)),
      ...perhapsMoved.map((change) => perhapsMovedText(change, newPlacesOf(change))),
      ...unrenderedLines(
        [...causes.values()].flatMap((cause) => cause ?? []),
        reported,
      ),
      ...uncomparedLines(reported),
      ...approvalLines(changes),
      ...unknownsOf(sides, selected, unexplained),
    ],
    mayDelete:
      perhapsMoved.some(({ deleted }) => deleted.some(({ cascades }) => cascades)) ||
      wanted.some(mayBePruned) ||
      reported.some(({ doubts }) => doubts.some(({ atRisk }) => atRisk.length > 0)) ||
      unexplained.hidesDeletion() ||
      changes.some(mayDeleteUnlisted),
    renderedResources: () =>
      unique(outcomes.flatMap(({ old, now }) => [old?.resources ?? [], now?.resources ?? []])).flat(),
  };
}
