import { canonical, groupBy, unique } from '../../base/data';
import type { Document } from '../../kube/manifest';
import type { Deletion, FieldEdit, Turn, UnitChange, UnitPair, VersionChange } from '../../model/change';
import type { Place, VersionEdit } from '../../model/resource-change';
import type { TargetSpec } from '../../model/target';
import type { Unit } from '../../model/unit';
import { isPlanned } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import { blastRadiusOf, reachedTargets } from '../blast-radius';
import { editsBetween, isFileEdit, mergeEdits } from './fields';
import { gateChangeOf, versionTexts } from './gates';
import { edgeChanges, movesOf } from './moves';
import { hasNamesake } from './namesakes';
import { controlChanges, turnsOf } from './order';
import { declaredReleasesOf, promotionsOf } from './promotions';
import { radiusOfChange } from './radius';
import type { TargetOutcome } from './resources';
import { withNewStepNames } from './step-names';
import { type ResourceView, type TargetEdits, targetEditsOf } from './unit-edits';
import { imageEdits, versionEditsOf } from './versions';

/** What the comparison of one unit needs to know about the whole change. */
export interface ComparisonContext extends ResourceView {
  readonly before: UnitGraph;
  readonly after: UnitGraph;
  /** What happens to the resources of each of a unit's targets, by the name of the target. */
  readonly outcomesOf: (pair: UnitPair) => ReadonlyMap<string, TargetOutcome>;
  /** Whether a resource of the new side is the object of a unit. */
  readonly isUnit: (resource: Document) => boolean;
  /** What takes the place of a deleted target. */
  readonly successorOf: (unit: Unit, spec: TargetSpec) => Pick<Deletion, 'replacedBy' | 'movedTo'>;
  /** The charts and images that some targets run after the change. */
  readonly versionsRunBy: (outcomes: readonly TargetOutcome[]) => string[];
}

function whyUnlisted(unit: Unit | undefined): string | undefined {
  if (!unit || unit.targets.value) return undefined;
  const { error, unknown } = unit.targets;
  if (error) return `the controller stops, because ${error}`;
  return unknown && `${unknown.reason}; ${unknown.remedy}`;
}

/** How the dependencies, the steps and their members differ. */
function orderChanges(pair: UnitPair, context: ComparisonContext): Pick<UnitChange, 'edges' | 'moves' | 'controls'> {
  const { before, after, hasUnknownTargets, kept } = pair;
  if (!before || !after || !isPlanned(before) || !isPlanned(after)) return { edges: [], moves: [], controls: [] };
  const old = { unit: withNewStepNames(before, after, pair), graph: context.before };
  const now = { unit: after, graph: context.after };
  const edges = edgeChanges(old, now);
  if (before.targets.error || after.targets.error) return { edges, moves: [], controls: [] };
  const controls = hasUnknownTargets || kept.length > 0 ? controlChanges(old.unit, after) : [];
  return { edges, moves: movesOf(pair, old, now, edges), controls };
}

/** Whether an edit makes a unit go through steps that only mark its progress. */
function startsProgress({ type }: Unit, edits: readonly TargetEdits[]): boolean {
  const paths = edits.flatMap(({ printed, derivedPaths }) => [...printed.map(({ path }) => path), ...derivedPaths]);
  return paths.some((path) => type.startsSteps?.(path));
}

/** Whether its targets are deleted and then installed again, because their old owner cannot hand them over. */
function isInstalledAgain({ kept }: UnitPair): boolean {
  return kept.some(([old, now]) => old.hasExclusiveOwner !== now.hasExclusiveOwner);
}

/** The steps in which `touched` get the change. `withContainerOrder` adds those of a unit that contains others. */
function rolloutOrder(pair: UnitPair, touched: ReadonlySet<string>): Turn[] {
  const { after, hasUnknownTargets } = pair;
  if (!after || after.targets.error || touched.size === 0) return [];
  const { stepsHold } = after.type;
  if (stepsHold !== 'progress' && stepsHold !== 'targets') return [];
  return turnsOf(after, hasUnknownTargets || stepsHold === 'progress' ? undefined : touched, isInstalledAgain(pair));
}

/** Lists each new version once, with the targets that get it. */
function versionChanges(pair: UnitPair, edits: readonly TargetEdits[], context: ComparisonContext): VersionChange[] {
  const outcomes = context.outcomesOf(pair);
  const entries = edits.flatMap(({ target, edits: own }) => {
    const outcome = outcomes.get(target);
    const found = outcome ? versionEditsOf(outcome, own, context.isUnit) : imageEdits(own);
    return found.map((edit): [VersionEdit, string] => [edit, target]);
  });
  const placeOf = (target: string): Place => outcomes.get(target)?.place ?? { target };
  return [...groupBy(entries, ([edit]) => canonical(edit)).values()].map((same) => {
    const targets = unique(same.map(([, target]) => target));
    const order = rolloutOrder(pair, new Set(targets));
    const isManual = order.length === 0 && pair.kept.some(([, { isManual }]) => isManual);
    return { ...same[0][0], places: targets.map(placeOf), order, isManual };
  });
}

const UNSEEN_OWNER = 'an owner outside this repository';

function newOwnerOf(pair: UnitPair): UnitChange['newOwner'] {
  const isRace = !isInstalledAgain(pair);
  const [moved] = pair.kept.flatMap(([old, now]) => {
    const { owner: from = UNSEEN_OWNER } = old;
    const { owner: to = UNSEEN_OWNER } = now;
    const isMoved = !isRace || (old.owner && now.owner && from !== to);
    return old.cascades && isMoved ? { from, to, isRace } : [];
  });
  return moved;
}

function statusOf({ before, after }: UnitPair): UnitChange['status'] {
  if (!before) return 'created';
  return after ? 'changed' : 'deleted';
}

function deletionOf(pair: UnitPair, spec: TargetSpec, context: ComparisonContext): Deletion {
  const { effects = [], isCompared } = context.outcomesOf(pair).get(spec.name) ?? {};
  const keepsEverything = effects.length > 0 && effects.every(({ change }) => change === 'left');
  const cascades = spec.cascades && !keepsEverything;
  const successor = context.successorOf(pair.unit, spec);
  const leavesSomething = isCompared
    ? effects.some(({ change, transfer }) => change === 'left' && !transfer)
    : pair.unit.deployer !== undefined;
  return {
    name: spec.name,
    cascades,
    leavesOrphans: !cascades && leavesSomething && successor.replacedBy === undefined,
    reason: cascades ? spec.whyCascades : undefined,
    ...successor,
  };
}

/** The edits to the unit's own fields. An edit to the targeting is shown only if its effects cannot be. */
function ownEditsOf(pair: UnitPair, hasEffects: boolean): { shown: FieldEdit[]; mayLoseTargets: boolean } {
  const old = pair.before?.definition();
  const now = pair.after?.definition();
  if (!old || !now) return { shown: [], mayLoseTargets: false };
  const targetingEdits = editsBetween(old.targeting, now.targeting);
  const settingEdits = editsBetween(old.settings, now.settings).filter(
    ({ path }) => ![old, now].some(({ generatedSettings }) => generatedSettings?.test(path)),
  );
  const hasHiddenEffects = pair.hasUnknownTargets || Boolean(old.deploysUnseen);
  return {
    shown: [...settingEdits, ...(hasEffects && !hasHiddenEffects ? [] : targetingEdits)],
    mayLoseTargets: hasHiddenEffects && !targetingEdits.every(({ path }) => now.harmlessFields?.test(path)),
  };
}

export function compareUnit(pair: UnitPair, context: ComparisonContext): UnitChange {
  const { before, after, created, removed } = pair;
  const outcomes = context.outcomesOf(pair);
  const isChanged = ({ target, printed, derivedPaths }: TargetEdits): boolean =>
    printed.length + derivedPaths.length > 0 || Boolean(outcomes.get(target)?.effects.length);
  const edits = targetEditsOf(pair, outcomes, context).filter(isChanged);
  const getsNewFiles = ({ target, printed }: TargetEdits): boolean => {
    const outcome = outcomes.get(target);
    if (!outcome?.inputs.followsNewFiles) return false;
    return outcome.isCompared
      ? outcome.effects.some(({ transfer, isTakenOver }) => !transfer && !isTakenOver)
      : printed.some(isFileEdit);
  };
  const changed = edits.map(({ target }) => target);
  const { edges, moves, controls } = orderChanges(pair, context);
  const hasEffects = [created, removed, changed, moves, controls, edges].some(({ length }) => length > 0);
  const ownEdits = ownEditsOf(pair, hasEffects);

  const versions = versionChanges(pair, edits, context);
  const keepsRemoved = Boolean(pair.whyLeft || after?.definition().keepsUnlistedTargets);
  const hasProgressSteps = after?.type.stepsHold === 'progress';
  const rolled = new Set(hasProgressSteps && !startsProgress(after, edits) ? [] : changed);
  const touched = hasProgressSteps ? rolled : new Set([...changed, ...created.map(({ name }) => name)]);
  // The radius of a change is that of an update.
  const hasOwnRadius = after && after.type.stepsHold !== 'units' && !isInstalledAgain(pair);
  const outcomesFor = (targets: readonly string[]): TargetOutcome[] =>
    targets.flatMap((name) => outcomes.get(name) ?? []);
  return {
    ...pair,
    status: statusOf(pair),
    unknown: whyUnlisted(after) ?? whyUnlisted(before),
    root: outcomes.values().next().value?.place.root,
    hasNamesake: hasNamesake(pair, context.before, context.after),
    deleted: keepsRemoved ? [] : removed.map((spec) => deletionOf(pair, spec, context)),
    abandoned: keepsRemoved ? removed.map(({ name }) => name) : [],
    changed,
    changedByFiles: edits.filter(getsNewFiles).map(({ target }) => target),
    compared: new Set([...outcomes].flatMap(([name, { isCompared }]) => (isCompared ? name : []))),
    unseen: new Map(
      [...outcomes].flatMap(([name, { doubts }]) => doubts.map(({ unknown }) => [name, unknown] as const)),
    ),
    fields: mergeEdits([
      ...edits.flatMap(({ target, printed }) => printed.map((edit) => ({ target, edit }))),
      ...ownEdits.shown.map((edit) => ({ target: '', edit })),
    ]),
    resources: [...outcomes.values()].flatMap(({ effects }) => effects),
    versions,
    moves,
    controls,
    edges,
    newOwner: newOwnerOf(pair),
    gate: gateChangeOf(pair, changed, (targets) =>
      changed.length > 0 ? versionTexts(versions) : context.versionsRunBy(outcomesFor(targets)),
    ),
    promotions: promotionsOf(pair, changed),
    declared: declaredReleasesOf(pair, changed),
    blastRadius: {
      before: before && blastRadiusOf(before, context.before),
      after: after && blastRadiusOf(after, context.after),
      change: hasOwnRadius ? radiusOfChange(after, context.after, rolled) : undefined,
    },
    order: rolloutOrder(pair, touched),
    mayLoseTargets: ownEdits.mayLoseTargets,
    reachedAfter: () => (after ? reachedTargets(after, context.after, false) : []),
  };
}
