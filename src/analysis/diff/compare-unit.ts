import { cached, unique } from '../../base/data';
import type { Deletion, FieldEdit, Turn, UnitChange, UnitPair } from '../../model/change';
import { FILE_CONTENT } from '../../model/change';
import type { TargetSpec } from '../../model/target';
import type { Unit } from '../../model/unit';
import { isPlanned } from '../../model/unit';
import type { UnitGraph } from '../../model/unit-graph';
import { blastRadiusOf, reachedTargets } from '../blast-radius';
import { editsBetween, mergeEdits } from './fields';
import { edgeChanges, movesOf } from './moves';
import { controlChanges, turnsOf } from './order';

/** What the comparison of one unit needs to know about the whole change. */
export interface ComparisonContext {
  readonly before: UnitGraph;
  readonly after: UnitGraph;
  /** The changed files at or below each path. */
  readonly changedBelow: ReadonlyMap<string, readonly string[]>;
  /** The name of what takes the place of a deleted target. */
  readonly successorOf: (unit: Unit, spec: TargetSpec) => string | undefined;
}

/** Targets often share their values, so each pair of values is compared only once. */
const editsByValues = cached((before: object) => cached((after: object) => editsBetween(before, after)));

/** The edits to the fields of each target that stays, and to the files that it deploys. */
function targetEdits({ kept }: UnitPair, { changedBelow }: ComparisonContext): { target: string; edit: FieldEdit }[] {
  return kept.flatMap(([old, now]) => {
    const files = unique(now.inputs?.flatMap((input) => changedBelow.get(input) ?? []) ?? []);
    const fileEdits = files.map((file) => ({
      path: `files[${JSON.stringify(file)}]`,
      before: FILE_CONTENT,
      after: FILE_CONTENT,
    }));
    return [...editsByValues(old.value)(now.value), ...fileEdits].map((edit) => ({ target: now.name, edit }));
  });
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
  const old = { unit: before, graph: context.before };
  const now = { unit: after, graph: context.after };
  const edges = edgeChanges(old, now);
  if (before.targets.error || after.targets.error) return { edges, moves: [], controls: [] };
  const controls = hasUnknownTargets || kept.length > 0 ? controlChanges(before, after) : [];
  return { edges, moves: movesOf(pair, old, now, edges), controls };
}

/** The steps in which this change itself rolls out. `withContainerOrder` adds those of a unit that contains others. */
function rolloutOrder(
  { after, created, hasUnknownTargets }: UnitPair,
  edits: readonly { target: string; edit: FieldEdit }[],
): Turn[] {
  if (!after || after.targets.error) return [];
  const { type } = after;
  if (type.stepsHold === 'progress')
    return edits.some(({ edit }) => type.startsSteps?.(edit.path)) ? turnsOf(after) : [];
  const touched = new Set([...edits.map(({ target }) => target), ...created.map(({ name }) => name)]);
  if (type.stepsHold !== 'targets' || touched.size === 0) return [];
  return turnsOf(after, hasUnknownTargets ? undefined : touched);
}

function statusOf({ before, after }: UnitPair): UnitChange['status'] {
  if (!before) return 'created';
  return after ? 'changed' : 'deleted';
}

export function compareUnit(pair: UnitPair, context: ComparisonContext): UnitChange {
  const { unit, before, after, created, removed } = pair;
  const old = before?.definition();
  const now = after?.definition();
  const edits = targetEdits(pair, context);
  const changed = unique(edits.map(({ target }) => target));
  const { edges, moves, controls } = orderChanges(pair, context);

  const targetingEdits = old && now ? editsBetween(old.targeting, now.targeting) : [];
  const hasHiddenEffects = pair.hasUnknownTargets || Boolean(old?.deploysUnseen);
  const hasEffects = [created, removed, changed, moves, controls, edges].some(({ length }) => length > 0);
  // An edit to the targeting is shown only if its effects cannot be, because the effects are more useful.
  const shownTargeting = hasEffects && !hasHiddenEffects ? [] : targetingEdits;
  const ownEdits = old && now ? [...editsBetween(old.settings, now.settings), ...shownTargeting] : [];
  const isOrderField = ({ path }: FieldEdit): boolean =>
    Boolean(now?.orderFields?.some((field) => path.startsWith(field)));

  const keepsRemoved = Boolean(now?.keepsUnlistedTargets);
  const deletionOf = (spec: TargetSpec): Deletion => ({
    name: spec.name,
    cascades: spec.cascades,
    replacedBy: context.successorOf(unit, spec),
  });
  return {
    ...pair,
    status: statusOf(pair),
    unknown: whyUnlisted(after) ?? whyUnlisted(before),
    deleted: keepsRemoved ? [] : removed.map(deletionOf),
    abandoned: keepsRemoved ? removed.map(({ name }) => name) : [],
    changed,
    fields: mergeEdits([...edits, ...ownEdits.map((edit) => ({ target: '', edit }))]),
    moves,
    controls,
    edges,
    blastRadius: {
      before: before && blastRadiusOf(before, context.before),
      after: after && blastRadiusOf(after, context.after),
    },
    order: rolloutOrder(pair, edits),
    mayLoseTargets: hasHiddenEffects && !targetingEdits.every(isOrderField),
    reachedAfter: () => (after ? reachedTargets(after, context.after, false) : []),
  };
}
