import { isFileEdit } from '../analysis/diff/fields';
import type { ChangeSummary, Review } from '../analysis/diff/review';
import { canonical, groupBy, unique } from '../base/data';
import { formatCount, formatList } from '../base/text';
import type { ChangeRadius, ControlChange, FieldChange, FieldEdit } from '../model/change';
import { HIDDEN_VALUE } from '../model/change';
import { placeText } from '../model/resource-change';
import { orderLines } from './diff-order';

/** A title, and the lines that a reader may open. */
export interface Block {
  readonly title: string;
  /** The file or the targets that it is in. */
  readonly place: string;
  readonly lines: readonly string[];
}

/** Such as "created: 3 Applications, 1 Rollout". It is empty if there are none. */
function totalLines(changes: readonly ChangeSummary[], field: 'created' | 'changed' | 'deleted'): string[] {
  const listed = changes.filter(({ unknown }) => !unknown);
  const parts = [...groupBy(listed, ({ type }) => type.words.changedTarget)].flatMap(([noun, group]) => {
    const amount = group.reduce((sum, change) => sum + change[field].length, 0);
    return amount > 0 ? formatCount(amount, noun) : [];
  });
  return parts.length > 0 ? [`${field}: ${parts.join(', ')}`] : [];
}

/** The totals, and the units that each shared strategy reaches. */
export function summaryLines({ changes, sharedStrategies }: Review): string[] {
  return [
    ...totalLines(changes, 'created'),
    ...totalLines(changes, 'changed'),
    ...totalLines(changes, 'deleted'),
    ...sharedStrategies.map(
      ({ strategy, units }) =>
        `the shared strategy ${strategy} changes ${formatCount(units.length, 'unit')}: ${formatList(units)}`,
    ),
  ];
}

function valuesText({ before, after }: FieldEdit): string {
  if (before !== after) return `${before ?? 'unset'} → ${after ?? 'unset'}`;
  return before === HIDDEN_VALUE ? 'changed (hidden)' : 'changed';
}

export function editText(edit: FieldEdit): string {
  return `${edit.path}: ${valuesText(edit)}`;
}

function fieldText(field: FieldChange, { type, unknown }: ChangeSummary): string {
  const { targets, varies } = field;
  const edit = editText(field);
  if (unknown || targets.length === 0 || type.stepsHold !== 'targets') return edit;
  const where = targets.length > 2 ? formatCount(targets.length, type.words.changedTarget) : formatList(targets);
  const example = varies ? `; these are the values of ${targets[0]}` : '';
  return `${edit} (in ${where}${example})`;
}

/** The files of the targets that could not be rendered, in one line. */
function fileLines({ fields }: ChangeSummary): string[] {
  const files = unique(fields.filter(isFileEdit).map(({ path }) => path.replace(/^files(\["|\.)|"\]$/g, '')));
  return files.length > 0 ? [`not rendered, with edits to ${formatList(files)}`] : [];
}

type Named = Pick<ChangeSummary, 'name' | 'namespace'> & Partial<Pick<ChangeSummary, 'hasNamesake'>>;

/** The name of a unit, with its namespace if another unit in its root has that name too. */
export function changeName({ name, namespace, hasNamesake }: Named): string {
  return hasNamesake && namespace ? `${namespace}/${name}` : name;
}

/** The name of a unit, and what tells it from others with that name. */
export function changeLabel(change: Named & Pick<ChangeSummary, 'root' | 'distinction'>): string {
  const { name, root, distinction } = change;
  return distinction ? `${name} (${distinction})` : placeText({ target: changeName(change), root });
}

export function changeTitle({ kind, name, namespace, root, distinction, status, whyLeft }: ChangeSummary): string {
  const label = changeLabel({
    name: namespace ? `${namespace}/${name}` : name,
    root,
    distinction: distinction === namespace ? undefined : distinction,
  });
  return `${kind} ${label}: ${whyLeft ? 'gone from Git' : status}`;
}

function targetLine({ type, unknown }: ChangeSummary, verb: string, names: readonly string[], effect = ''): string[] {
  const noun = type.words.changedTarget;
  if (names.length === 0) return [];
  if (!unknown) return [`${verb} ${formatCount(names.length, noun)}${effect}: ${formatList(names)}`];
  // One name, which may be a template or empty, stands for all the targets that cannot be listed.
  const named = names[0] ? ` named ${names[0]}` : '';
  return [`${verb} every ${noun}${named}${effect}`];
}

const WITH_RESOURCES = 'including the running resources';

/** The targets that a change deletes or moves, and what that does to their resources. */
function deletionLines(change: ChangeSummary): string[] {
  const groups = groupBy(change.deleted, ({ cascades, movedTo, reason }) => canonical([cascades, movedTo, reason]));
  return [...groups.values()].flatMap((same) => {
    const [{ cascades, movedTo, reason }] = same;
    const resources = cascades ? WITH_RESOURCES : change.type.words.deletedAlone;
    const move = movedTo ? ` in a move to ${movedTo}` : '';
    const effect = `${move}, ${resources}${reason ? `, because ${reason}` : ''}`;
    return targetLine(
      change,
      'deletes',
      same.map(({ name }) => name),
      effect,
    );
  });
}

/** For the headline: what a unit deletes, or what it leaves running. Each line names the unit. */
export function removalLines(change: ChangeSummary, fate: 'deleted' | 'left'): string[] {
  const { type, kind, status, abandoned, whyLeft, hasResources } = change;
  const subject = `${kind} ${changeLabel(change)}`;
  if (whyLeft) return fate === 'left' ? [`${subject} is not pruned, because ${whyLeft}`] : [];
  const deleted = change.deleted.filter(({ cascades }) => (cascades || !hasResources) === (fate === 'deleted'));
  const [first] = deleted;
  if (first && status === 'deleted' && type.stepsHold !== 'targets') {
    const move = first.movedTo ? ` in a move to ${first.movedTo}` : '';
    return [`${subject} is deleted${move}, ${first.cascades ? WITH_RESOURCES : type.words.deletedAlone}`];
  }
  const lines = [
    ...deletionLines({ ...change, deleted }),
    ...targetLine(change, 'no longer manages', fate === 'left' ? abandoned : []),
  ];
  return lines.map((line) => `${subject}: ${line}`);
}

/** The targets that a change deletes, stops managing and creates. */
function targetLines(change: ChangeSummary): string[] {
  const { created, abandoned, whyLeft } = change;
  return [
    ...deletionLines(change),
    ...(whyLeft ? [`keeps running, because ${whyLeft}`] : targetLine(change, 'no longer manages', abandoned)),
    ...targetLine(change, 'creates', created),
  ];
}

function radiusText(radius: ChangeRadius | undefined): string {
  if (!radius) return 'unknown';
  const { update, total, inRace = update } = radius;
  const race = inRace === update ? '' : ` (up to ${inRace} in a race)`;
  return `${update} of ${total}${race}`;
}

/** That of a release to every target is shown only if the unit is new, or if the change alters it. */
function blastRadiusLines({ status, blastRadius }: ChangeSummary): string[] {
  const own = blastRadius.change ? [`blast radius of this change: ${radiusText(blastRadius.change)}`] : [];
  const before = radiusText(blastRadius.before);
  const after = radiusText(blastRadius.after);
  if (status === 'deleted' || before === after) return own;
  return [
    ...own,
    `blast radius: ${status === 'created' ? after : `${before} → ${after}`}, for a release to every target`,
  ];
}

function controlText({ what, before, after }: ControlChange): string {
  if (before && after) return `${what}: ${before} → ${after}`;
  return after ? `adds ${what}: ${after}` : `removes ${what}: ${before}`;
}

/** Everything that a change does to one unit, with one fact on each line. */
function changeLines(change: ChangeSummary): string[] {
  return [
    ...targetLines(change),
    ...change.fields.filter((field) => !isFileEdit(field)).map((field) => fieldText(field, change)),
    ...fileLines(change),
    ...change.moves.map(
      ({ targets, from, to, why }) => `moves ${formatList(targets)} from ${from} to ${to}, because ${why}`,
    ),
    ...change.controls.map(controlText),
    ...change.edges.map(
      ({ dependent, dependency, added }) => `${dependent} ${added ? 'now waits' : 'no longer waits'} for ${dependency}`,
    ),
    ...blastRadiusLines(change),
    ...orderLines(change.order, change.type),
  ];
}

/** A unit with no steps, whose resources are all that differs, has no block. */
export function unitBlocks(changes: readonly ChangeSummary[]): Block[] {
  const blocks = changes.map((change) => ({
    title: changeTitle(change),
    place: change.file,
    lines: changeLines(change),
  }));
  return blocks.filter(({ lines }) => lines.length > 0);
}
