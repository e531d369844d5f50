// Finds out which release `waves rollback` is meant to take back.

import { groupBy } from '../../base/data';
import { InputError } from '../../base/errors';
import { formatList, quote } from '../../base/text';
import { findLatest } from './latest';
import type { Track } from './track';

const promotedStepsOf = (track: Track): number[] =>
  [...track.steps.keys()].filter((step) => !track.followsSource(step));

/** A first step that follows a branch may have failed on a commit on which it was never healthy, and which has no name yet. */
function adoptFailedCommit(track: Track): void {
  const failed = track.active(0).filter((member) => track.observe(member).state === 'failed');
  const [name] = failed.flatMap((member) => (track.lookUp(member)?.revisions && track.releaseOf(member)) ?? []);
  if (name === undefined) return;
  track.latest = name;
  track.catalogue.adopt(name);
}

/** A source that has gone back to what a step had before is the cure. The fault is what that step has had since. */
function revertedRelease(track: Track, newest: string): string | undefined {
  const records = promotedStepsOf(track).flatMap((step) => track.recordOf(step) ?? []);
  const faults = records.flatMap(({ release, previous, next }) => {
    if (release === newest) return next ?? [];
    return previous === newest ? (next === undefined || next === newest ? release : next) : [];
  });
  return faults.at(-1);
}

/** The release in the given step, or else the newest that the source or any step has. */
function badRelease(track: Track, step: number | undefined): string | undefined {
  const { catalogue } = track;
  const { live, revision } = track.draft.circumstances;
  const isMoving = catalogue.movingOrigins().length > 0;
  const stored = catalogue.newestFirst();
  // The head of a local branch may be a commit that no step has seen.
  if (live || revision || !isMoving) findLatest(track);
  if (live && isMoving && track.followsSource(0)) adoptFailedCommit(track);
  const [newest] = catalogue.newestFirst();
  if (step !== undefined) return track.goalOf(step) ?? newest;
  if (catalogue.isRolledBack(newest)) return newest;
  const hasJustGoneBack = stored.indexOf(newest) > 0;
  return revertedRelease(track, newest) ?? (hasJustGoneBack ? stored[0] : newest);
}

export interface Choice {
  readonly track: Track;
  readonly bad: string;
}

/** In a stack, these are the components that have failed in the given step, or else those that changed last. */
export function chooseBadReleases(tracks: readonly Track[], step: number | undefined): Choice[] {
  const all = tracks.flatMap((track) => {
    const bad = badRelease(track, step);
    return bad === undefined ? [] : [{ track, bad }];
  });
  const failed = all.filter(({ track, bad }) => step !== undefined && track.hasFailed(step, bad));
  if (failed.length > 0) return failed;
  const lastChange = ({ track: { catalogue }, bad }: Choice): number =>
    catalogue.numberOf(step === undefined ? catalogue.newestFirst()[0] : bad);
  const last = Math.max(...all.map(lastChange));
  const chosen = all.filter((choice) => lastChange(choice) === last);
  if (step === undefined) refuseIfAmbiguous(chosen, tracks);
  return chosen;
}

function hasFailedAnywhere({ track, bad }: Choice): boolean {
  return [...track.steps.keys()].some((step) => track.hasFailed(step, bad));
}

/** Whether a step has another release than `bad` that has failed or, for all that a user has said, may have. */
function isInDoubt(track: Track, step: number, bad: string | undefined): boolean {
  const goal = track.goalOf(step);
  const isCure = bad !== undefined && goal === track.catalogue.newestFirst()[0];
  if (goal === bad || isCure || track.catalogue.isRolledBack(goal)) return false;
  return track.hasFailed(step, goal) || (bad !== undefined && track.recordOf(step)?.next !== undefined);
}

/** If the first step does not run the declared source yet, that source may be a revert, and so the cure. */
function refuseIfUnread(track: Track, bad: string): void {
  const isPromoted = promotedStepsOf(track).some((step) => track.goalOf(step) === bad);
  const isUnread = track.followsSource(0) && track.active(0).some((member) => track.observe(member).isUnapplied);
  if (isPromoted && isUnread && bad === track.latest)
    throw new InputError(
      `step ${quote(track.steps[0].name)} of ${track.catalogue.name} runs another source than the declared one, ${track.catalogue.labelOf(bad)}. If you have reverted the source, that is enough. To take back ${track.catalogue.labelOf(bad)} itself, name a step with --step. Nothing was changed.`,
    );
}

/** Taking back the newest release would not help if the trouble is with an older one, and might stop its fix. */
function refuseIfAmbiguous(choices: readonly Choice[], tracks: readonly Track[]): void {
  if (choices.some(hasFailedAnywhere)) return;
  for (const track of tracks) {
    const { catalogue, steps } = track;
    const bad = choices.find((choice) => choice.track === track)?.bad;
    const doubted = promotedStepsOf(track).findLast((step) => isInDoubt(track, step, bad));
    if (bad !== undefined) refuseIfUnread(track, bad);
    if (doubted === undefined) continue;
    const byGoal = groupBy([...steps.keys()], (step) => track.goalOf(step) ?? bad);
    const places = [...byGoal].map(
      ([goal = '', own]) => `${catalogue.labelOf(goal)} in ${formatList(own.map((step) => quote(steps[step].name)))}`,
    );
    const example = track.rollbackCommand(doubted);
    throw new InputError(
      `it is not clear which release to take back: ${catalogue.name} has ${places.join(', and ')}. Name the step, as in \`${example}\`. Nothing was changed.`,
    );
  }
}
