import type { BlastRadius } from '../analysis/blast-radius';
import type { Change } from '../analysis/diff/changes';
import type { FieldChange } from '../analysis/diff/fields';
import { formatCount, formatList } from '../base/text';
import type { Review } from '../commands/diff';

const NOUNS = {
  Application: 'Application',
  ApplicationSet: 'Application',
  FleetBundle: 'bundle deployment',
  GitRepo: 'GitRepo',
  Rollout: 'Rollout',
};

export function verdictText({ verdict, changes }: Review): string {
  return {
    deletes: 'This change deletes running resources',
    'may-delete': 'This change may delete running resources: not all that it edits can be listed',
    changes: `This change affects ${formatCount(changes.length, 'object')}, and no deletion of running resources was found`,
    unknown: 'Nothing differs in what could be compared, but not everything could be',
    none: 'No changes to any rollout',
  }[verdict];
}

/** The totals, and each shared strategy's reach. */
export function summaryLines({ changes, sharedStrategies }: Review): string[] {
  const totals = (['created', 'changed', 'deleted'] as const).flatMap((field) => {
    const amounts = new Map<string, number>();
    for (const change of changes.filter(({ unknown }) => !unknown))
      amounts.set(NOUNS[change.kind], (amounts.get(NOUNS[change.kind]) ?? 0) + change[field].length);
    const parts = [...amounts].filter(([, amount]) => amount > 0).map(([noun, amount]) => formatCount(amount, noun));
    return parts.length > 0 ? `${field}: ${parts.join(', ')}` : [];
  });
  return [
    ...totals,
    ...sharedStrategies.map(
      ({ strategy, rollouts }) =>
        `the shared strategy ${strategy} changes ${formatCount(rollouts.length, 'rollout')}: ${formatList(rollouts)}`,
    ),
  ];
}

function fieldText({ path, before, after, targets, varies }: FieldChange, change: Change): string {
  const values =
    before === after
      ? `${before === '(hidden)' ? 'changed (hidden)' : 'changed'}`
      : `${before ?? 'unset'} → ${after ?? 'unset'}`;
  const hasMany =
    !change.unknown && targets.length > 0 && (change.kind === 'ApplicationSet' || change.kind === 'FleetBundle');
  const where = targets.length > 2 ? formatCount(targets.length, NOUNS[change.kind]) : formatList(targets);
  return `${path}: ${values}${hasMany ? ` (in ${where}${varies ? `; shown for ${targets[0]}` : ''})` : ''}`;
}

export function titleOf({ kind, name, namespace, status }: Change): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}: ${status}`;
}

/** All that one change does, a fact a line. */
export function changeLines(change: Change): string[] {
  const { kind, unknown, created, deleted, abandoned, blastRadius: { before, after } = {} } = change;
  const listed = (names: readonly string[]): string =>
    unknown
      ? `every ${NOUNS[kind]}${names[0] ? ` named ${names[0]}` : ''}`
      : `${formatCount(names.length, NOUNS[kind])}: ${formatList(names)}`;
  const gone = (cascades: boolean, text: string): string[] => {
    const names = deleted.filter((item) => item.cascades === cascades).map(({ name }) => name);
    return names.length > 0 ? [`deletes, ${text}, ${listed(names)}`] : [];
  };
  const race = ({ update, inRace = update }: BlastRadius): string =>
    inRace === update ? '' : ` (up to ${inRace} in a race)`;
  const radius = (side: typeof before): string => (side ? `${side.update} of ${side.total}${race(side)}` : 'unknown');
  const radii =
    change.status === 'changed' && radius(before) !== radius(after)
      ? `${radius(before)} → ${radius(after)}`
      : `${radius(after)}${change.status === 'changed' ? ', as before' : ''}`;
  return [
    ...gone(true, 'with the running resources'),
    ...gone(false, kind === 'GitRepo' ? 'with its bundles as shown' : 'leaving the resources running'),
    ...(abandoned.length > 0 ? [`no longer manages ${listed(abandoned)}`] : []),
    ...(created.length > 0 ? [`creates ${listed(created)}`] : []),
    ...change.fields.map((field) => fieldText(field, change)),
    ...change.moves.map(
      ({ targets, from, to, why }) => `moves ${formatList(targets)} from ${from} to ${to}, as ${why}`,
    ),
    ...change.controls.map(({ what, before, after }) =>
      before && after ? `${what}: ${before} → ${after}` : `${after ? 'adds' : 'removes'} ${what}: ${after ?? before}`,
    ),
    ...change.edges.map(
      ({ dependent, dependency, added }) => `${dependent} ${added ? 'now waits' : 'no longer waits'} for ${dependency}`,
    ),
    ...(change.status !== 'deleted' && (before || after) ? [`blast radius: ${radii}`] : []),
    ...change.order.map(
      ({ step, targets, pace }, index) =>
        `rolls ${index + 1}. ${step}${targets.length > 0 ? `: ${formatList(targets, 3)}` : ''}; ${pace}`,
    ),
  ];
}
