import type { ChangeSummary, Review } from '../analysis/diff/review';
import { groupBy } from '../base/data';
import { formatCount, formatList } from '../base/text';
import type { ControlChange, FieldChange } from '../model/change';
import { HIDDEN_VALUE } from '../model/change';
import type { BlastRadius } from '../model/unit-type';
import { orderLines } from './diff-order';

export function verdictText({ verdict, changes }: Review): string {
  return {
    deletes: 'This change deletes running resources',
    'may-delete': 'This change may delete running resources, because waves cannot list everything that it affects',
    changes: `This change affects ${formatCount(changes.length, 'object')}, and no deletion of running resources was found`,
    unknown: 'No changes were found, but some things could not be compared',
    none: 'No changes to any unit',
  }[verdict];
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

function valuesText({ before, after }: FieldChange): string {
  if (before !== after) return `${before ?? 'unset'} → ${after ?? 'unset'}`;
  return before === HIDDEN_VALUE ? 'changed (hidden)' : 'changed';
}

function fieldText(field: FieldChange, { type, unknown }: ChangeSummary): string {
  const { path, targets, varies } = field;
  const edit = `${path}: ${valuesText(field)}`;
  if (unknown || targets.length === 0 || type.stepsHold !== 'targets') return edit;
  const where = targets.length > 2 ? formatCount(targets.length, type.words.changedTarget) : formatList(targets);
  const example = varies ? `; these are the values of ${targets[0]}` : '';
  return `${edit} (in ${where}${example})`;
}

export function titleOf({ kind, name, namespace, status }: ChangeSummary): string {
  const fullName = namespace ? `${namespace}/${name}` : name;
  return `${kind} ${fullName}: ${status}`;
}

/** The targets that a change deletes, stops managing and creates. */
function targetLines({ type, unknown, created, deleted, abandoned }: ChangeSummary): string[] {
  const noun = type.words.changedTarget;
  const line = (verb: string, names: readonly string[], effect = ''): string[] => {
    if (names.length === 0) return [];
    if (!unknown) return [`${verb} ${formatCount(names.length, noun)}${effect}: ${formatList(names)}`];
    // One name, which may be a template or empty, stands for all the targets that cannot be listed.
    const named = names[0] ? ` named ${names[0]}` : '';
    return [`${verb} every ${noun}${named}${effect}`];
  };
  const withResources = deleted.filter(({ cascades }) => cascades).map(({ name }) => name);
  const alone = deleted.filter(({ cascades }) => !cascades).map(({ name }) => name);
  return [
    ...line('deletes', withResources, ', including the running resources'),
    ...line('deletes', alone, `, ${type.words.deletedAlone}`),
    ...line('no longer manages', abandoned),
    ...line('creates', created),
  ];
}

function radiusText(radius: BlastRadius | undefined): string {
  if (!radius) return 'unknown';
  const { update, total, inRace = update } = radius;
  const race = inRace === update ? '' : ` (up to ${inRace} in a race)`;
  return `${update} of ${total}${race}`;
}

function blastRadiusLines({ status, blastRadius }: ChangeSummary): string[] {
  if (status === 'deleted' || !(blastRadius.before || blastRadius.after)) return [];
  const before = radiusText(blastRadius.before);
  const after = radiusText(blastRadius.after);
  if (status === 'created') return [`blast radius: ${after}`];
  return [before === after ? `blast radius: ${after}, as before` : `blast radius: ${before} → ${after}`];
}

function controlText({ what, before, after }: ControlChange): string {
  if (before && after) return `${what}: ${before} → ${after}`;
  return after ? `adds ${what}: ${after}` : `removes ${what}: ${before}`;
}

/** Everything that a change does to one unit, with one fact on each line. */
export function changeLines(change: ChangeSummary): string[] {
  return [
    ...targetLines(change),
    ...change.fields.map((field) => fieldText(field, change)),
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
