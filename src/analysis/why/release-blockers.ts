// What keeps a release from a target of a unit that `waves promote` takes through its steps.

import { shellWord } from '../../base/text';
import type { ReleasedUnit } from '../../model/releasing';
import type { Circumstances, Move, Wait } from '../releases/outcome';
import { previewPromotion } from '../releases/preview';
import { causeLink } from './causes';
import { type Link, link } from './links';

/** A wait as a sentence without its full stop. */
export function waitText({ name, release, message }: Wait): string {
  return `${release === undefined ? name : `${name} ${release}`}: ${message}`;
}

export function releaseBlockers(unit: ReleasedUnit, target: string | undefined, circumstances: Circumstances): Link[] {
  const { moves, waits } = previewPromotion(unit, circumstances);
  const { steps, at } = unit;
  const hold = unit.held?.find(({ targets }) => target !== undefined && targets.includes(target));
  if (hold)
    return [
      { ...link(`a hold keeps it on what it runs: ${hold.reason}`, at), next: `waves resume ${shellWord(unit.name)}` },
    ];

  const own = steps.findIndex(({ targets }) => target !== undefined && targets.includes(target));
  const isInTheWay = ({ step }: Wait | Move): boolean => own < 0 || steps.findIndex(({ name }) => name === step) <= own;
  const ofWaits = waits
    .filter(isInTheWay)
    .flatMap((wait) => [
      { ...link(waitText(wait), at), next: wait.next },
      ...(wait.causes ?? []).map((cause) => causeLink(cause, at)),
    ]);
  const ofMoves = moves.filter(isInTheWay).map(({ name, to, targets }) => ({
    ...link(`${name} ${to} may go on, but has not been promoted yet`, at, targets),
    next: `waves promote ${shellWord(unit.name)} --status FILE`,
  }));
  return [...ofWaits, ...ofMoves];
}
