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

/** The release in the given step, or else the newest that any step has. */
export function badRelease(track: Track, step: number | undefined): string | undefined {
  const { catalogue } = track;
  const { live, revision } = track.draft.circumstances;
  const isMoving = catalogue.movingOrigins().length > 0;
  // The head of a local branch may be a commit that no step has seen.
  if (live || revision || !isMoving) findLatest(track);
  if (live && isMoving && track.followsSource(0)) adoptFailedCommit(track);
  const [newest] = catalogue.newestFirst();
  if (step !== undefined) return track.goalOf(step) ?? newest;

  const steps = promotedStepsOf(track).toReversed();
  // A source that has gone back to what a step had before is the cure, not the fault.
  const reverted = steps.find((index) => {
    const { release, previous } = track.recordOf(index) ?? {};
    return track.goalOf(index) !== newest && !catalogue.isRolledBack(newest) && [release, previous].includes(newest);
  });
  if (reverted !== undefined) return track.goalOf(reverted);
  const goals = steps.map((index) => track.goalOf(index));
  const isOnlyDeclared = Object.values(catalogue.get(newest)?.reached ?? {}).every((how) => how === 'declared');
  const isFirstBad = track.followsSource(0) && (isOnlyDeclared || catalogue.isRolledBack(newest));
  return isFirstBad ? newest : catalogue.newestFirst().find((name) => goals.includes(name));
}

interface Choice {
  readonly track: Track;
  readonly bad: string;
}

function hasFailedAnywhere({ track, bad }: Choice): boolean {
  return [...track.steps.keys()].some((step) => track.hasFailed(step, bad));
}

/** Whether a step has another release than `bad` that has failed or, for all that a user has said, may have. */
function isInDoubt(track: Track, step: number, bad: string | undefined): boolean {
  const goal = track.goalOf(step);
  if (goal === bad || track.catalogue.isRolledBack(goal)) return false;
  return track.hasFailed(step, goal) || (bad !== undefined && track.recordOf(step)?.next !== undefined);
}

/** Taking back the newest release would not help if the trouble is with an older one, and might stop its fix. */
export function refuseIfAmbiguous(choices: readonly Choice[], tracks: readonly Track[]): void {
  if (choices.some(hasFailedAnywhere)) return;
  for (const track of tracks) {
    const { catalogue, steps } = track;
    const bad = choices.find((choice) => choice.track === track)?.bad;
    const doubted = promotedStepsOf(track).findLast((step) => isInDoubt(track, step, bad));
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
