// The first sentence of a review.
import type { Review } from '../analysis/diff/review';
import { groupBy, unique } from '../base/data';
import { formatCount, formatList } from '../base/text';
import { changeName } from './diff-lines';

/** Something that a change does. */
export interface Outcome {
  /** It follows "This change" in a sentence. */
  readonly clause: string;
  readonly names: string;
}

/** The single resources that are lost, and then the units that lose whole targets. */
function lossNames({ changes, resources }: Review): string[] {
  const units = changes.flatMap((change) => {
    const { type, kind, status, unknown, deleted, newOwner } = change;
    const name = changeName(change);
    if (newOwner && !newOwner.isRace) return `${kind} ${name}`;
    const { length } = deleted.filter(({ cascades }) => cascades);
    if (length === 0) return [];
    if (status === 'deleted') return `${kind} ${name}`;
    const noun = type.words.changedTarget;
    return `${unknown ? `every ${noun}` : formatCount(length, noun)} of ${name}`;
  });
  const lost = resources.filter(({ isLoss, move }) => isLoss && move?.risk !== 'race');
  // What goes with a target is named by that target, unless the target stays and is only installed again.
  const named = units.length > 0 ? lost.filter(({ goesWithTarget }) => !goesWithTarget) : lost;
  // A unit is also a resource of its root, and must have one name as both.
  const keyOf = ({ kind, name, namespace }: { kind: string; name: string; namespace?: string }): string =>
    [kind, name, namespace].join('\0');
  const unitNames = new Map(changes.map((change) => [keyOf(change), changeName(change)]));
  return unique([...named.map((one) => `${one.kind} ${unitNames.get(keyOf(one)) ?? one.name}`), ...units]);
}

/** What a change leaves running with no owner. */
export function orphansOf({ changes, resources }: Review): Outcome | undefined {
  const deleted = changes.flatMap((change) => {
    const { type, kind, unknown } = change;
    return change.deleted
      .filter(({ leavesOrphans }) => leavesOrphans)
      .map(() => ({ noun: type.words.changedTarget, isListed: !unknown, unit: `${kind} ${changeName(change)}` }));
  });
  if (deleted.length > 0) {
    const counts = [...groupBy(deleted, ({ noun }) => noun)].map(([noun, same]) =>
      same.every(({ isListed }) => isListed) ? formatCount(same.length, noun) : `an unknown number of ${noun}s`,
    );
    const their = deleted.length === 1 && deleted[0].isListed ? 'its' : 'their';
    return {
      clause: `deletes ${formatList(counts)}, and leaves ${their} resources running with no owner`,
      names: formatList(unique(deleted.map(({ unit }) => unit)), 3),
    };
  }
  const units = changes.filter(({ whyLeft, abandoned }) => whyLeft || abandoned.length > 0);
  const left = [
    ...units.map((unit) => ({ kind: unit.kind, name: changeName(unit) })),
    ...resources.filter(({ isOrphan }) => isOrphan),
  ];
  if (left.length === 0) return undefined;
  const names = formatList(unique(left.map(({ kind, name }) => `${kind} ${name}`)), 3);
  return { clause: 'leaves resources running that are gone from Git', names };
}

/** The releases that wait for their first promotion. */
export function unpromotedOf({ changes }: Review): Outcome | undefined {
  const waiting = changes.flatMap(({ declared }) => declared).filter(({ step }) => step !== undefined);
  if (waiting.length === 0) return undefined;
  const what = waiting.length === 1 ? 'a release that waits' : `${waiting.length} releases that wait`;
  const names = waiting.map(({ name, release }) => `${name} ${release}`);
  return { clause: `declares ${what} for \`waves promote\``, names: formatList(names, 3) };
}

/** Whether a change is known to do nothing but declare releases. */
export function isOnlyDeclared({ changes, settings, unknown }: Review): boolean {
  return settings.length + unknown.length === 0 && changes.every((change) => change.isOnlyDeclared);
}

/** The verdict on a change that deletes no running resources. */
function changesText(review: Review): string {
  const { changes, settings, resources, unknown } = review;
  const orphans = orphansOf(review);
  if (orphans) {
    const doubt = unknown.length > 0 ? ' could not be compared in full. It' : '';
    return `This change${doubt} ${orphans.clause}: ${orphans.names}`;
  }
  const affected = [changes.length > 0 && formatCount(changes.length, 'object'), settings.length > 0 && 'waves.yaml'];
  const affects = `This change affects ${affected.filter(Boolean).join(' and ')}`;
  if (unknown.length > 0) return `${affects}, and not all of it could be compared`;
  const unpromoted = isOnlyDeclared(review) && unpromotedOf(review);
  if (unpromoted) return `This change only ${unpromoted.clause}: ${unpromoted.names}`;
  return resources.some(({ change }) => change === 'pruned')
    ? `${affects}, and prunes no long-running workload and no data`
    : `${affects}, and no deletion of running resources was found`;
}

export function verdictText(review: Review): string {
  const { verdict, changes, resources } = review;
  switch (verdict) {
    case 'deletes': {
      const names = formatList(lossNames(review), 3);
      return `This change deletes running resources${names && `: ${names}`}`;
    }
    case 'may-delete':
      return resources.some(({ isLoss, move }) => isLoss && move?.risk === 'race') ||
        changes.some(({ newOwner }) => newOwner)
        ? 'This change may delete running resources, because it moves them to another owner'
        : 'This change may delete running resources, because waves cannot see all that it does';
    case 'changes':
      return changesText(review);
    case 'unknown':
      return 'No changes were found, but some things could not be compared';
    default:
      return 'No changes to any unit';
  }
}
