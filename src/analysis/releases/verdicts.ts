// Decides when a step has finished a release, and says why it has not.

import { digText } from '../../base/data';
import { timeText } from '../../base/duration';
import { quote } from '../../base/text';
import { latestOf } from '../../model/live';
import { goalOf } from '../../model/release-tracks';
import type { Member } from '../../model/releasing';
import { including } from './catalogue';
import { explainSoak, explainUnfinished } from './evidence';
import type { Track } from './track';

/** Since when a target has been healthy on its release. One whose release changed no resource has been for longer. */
function healthySince(track: Track, member: Member): number | undefined {
  const { since } = track.givenTo(member);
  return latestOf([track.observe(member).since, since ? Date.parse(since) : undefined]);
}

/** The time from which a step that is healthy on `release` has soaked, if the status does not reach that time. */
function endOfSoak(track: Track, step: number, release: string): number | undefined {
  const soak = (track.steps[step].soak ?? 0) * 1000;
  if (soak === 0) return undefined;
  const unfinished = new Set(track.unfinished(step, release));
  const healthy = track.active(step).filter((member) => !unfinished.has(member));
  const ends = healthy.flatMap((member) => {
    const { seenAt } = track.observe(member);
    const end = (healthySince(track, member) ?? seenAt ?? 0) + soak;
    return seenAt !== undefined && end > seenAt ? end : [];
  });
  // What the step can still tolerate need not have soaked.
  return ends.sort((a, b) => b - a).at(Math.max(0, track.paceOf(step).tolerance - unfinished.size));
}

/** Whether waves cannot tell if a step that it sees no target of is really empty. */
export function mayHaveUnseenTargets(track: Track, step: number): boolean {
  return track.members[step].length === 0 && track.draft.unit.targets.value === undefined;
}

function hasFinished(track: Track, step: number, release: string): boolean {
  if (track.isChecked && mayHaveUnseenTargets(track, step)) return false;
  if (track.isAllHeld(step)) return false;
  return track.unfinished(step, release).length <= track.paceOf(step).tolerance;
}

export function hasPassed(track: Track, step: number, release: string): boolean {
  return Boolean(track.catalogue.get(release)?.passed?.includes(track.steps[step].name));
}

/** Whether a later step still depends on this step's verdict on a release. */
function isAwaited(track: Track, step: number, release: string): boolean {
  const { catalogue, steps } = track;
  const { number = 0, reached = {} } = catalogue.get(release) ?? {};
  return steps.some(({ name }, later) => {
    const record = later > step ? track.recordOf(later) : undefined;
    const isOwedCheck = reached[name] === 'all-at-once' && record?.release === release && track.isChecked;
    const lacksIt = record && [record.release, goalOf(record)].some((own) => catalogue.numberOf(own) < number);
    return lacksIt || isOwedCheck;
  });
}

/** Whether the step is healthy on a release that a later step awaits, and only has to stay so for a while. */
export function isSoaking(track: Track, step: number): boolean {
  const release = track.goalOf(step);
  if (release === undefined || track.catalogue.isRolledBack(release) || hasPassed(track, step, release)) return false;
  return (
    isAwaited(track, step, release) &&
    hasFinished(track, step, release) &&
    endOfSoak(track, step, release) !== undefined
  );
}

/** Whether the status is older than one that showed the release failing in this step. */
function predatesFailure(track: Track, step: number, release: string): boolean {
  const failedAt = digText(track.catalogue.get(release)?.failed, track.steps[step].name);
  return track.isChecked && failedAt !== undefined && (track.lastSeen(step) ?? Infinity) < Date.parse(failedAt);
}

/** Records that a step has finished its release, or that a release has failed there after all. */
export function recordVerdicts(track: Track, step: number): void {
  const { catalogue, draft } = track;
  const { name } = track.steps[step];
  const awaited = catalogue.newestFirst().filter((one) => isAwaited(track, step, one) && !catalogue.isRolledBack(one));
  for (const release of awaited) {
    const entry = catalogue.get(release);
    const isPassed = hasPassed(track, step, release);
    const subject = `${catalogue.name} ${catalogue.labelOf(release)}`;
    if (entry && isPassed && track.hasFailed(step, release)) {
      catalogue.revoke(release, name);
      entry.failed = { ...entry.failed, [name]: timeText(track.lastSeen(step) ?? draft.circumstances.now) };
      draft.recorded(`${subject} has failed in step ${quote(name)}, which it had passed.`);
    }
    const passesNow = !isPassed && release === track.goalOf(step) && hasFinished(track, step, release);
    if (entry && passesNow && endOfSoak(track, step, release) === undefined && !predatesFailure(track, step, release)) {
      entry.passed = including(entry.passed, name);
      if (track.isChecked) delete entry.failed?.[name];
      track.newVerdicts.push({ release, step });
    }
  }
}

/** Says what keeps a step from finishing the release that it has. */
export function explainStep(track: Track, step: number): void {
  const { catalogue, draft } = track;
  const release = track.goalOf(step);
  const { name } = track.steps[step];
  const about = { name: catalogue.name, step: name, release: release && catalogue.labelOf(release) };
  const where = `step ${quote(name)}`;
  const isWanted = release !== undefined && isAwaited(track, step, release) && !hasPassed(track, step, release);
  if (release !== undefined && catalogue.isRolledBack(release)) {
    const next = track.followsSource(step) ? 'correct or revert the source' : track.rollbackCommand(step);
    draft.wait({ ...about, reason: 'rolled-back', message: `${where} still has a release that was rolled back`, next });
    return;
  }
  const unhealthy = track.active(step).filter((member) => !track.isHealthy(member) && !track.moved.has(member));
  const isTolerated = unhealthy.length <= track.paceOf(step).tolerance && track.recordOf(step)?.next === undefined;
  if (unhealthy.length > 0 && !isTolerated) {
    const explanation = explainUnfinished(track.observed(unhealthy), draft.unit.type.words);
    const mayRollBack = explanation.reason === 'failed' && !track.followsSource(step);
    const command = track.rollbackCommand(release === catalogue.newestFirst()[0] ? undefined : step);
    const next = mayRollBack ? `release a fix, or run ${command}` : explanation.next;
    draft.wait({ ...about, ...explanation, message: `in ${where}, ${explanation.message}`, next });
    return;
  }
  if (!isWanted) return;
  const end = hasFinished(track, step, release) ? endOfSoak(track, step, release) : undefined;
  if (end !== undefined) {
    draft.wait({ ...about, ...explainSoak(name, end, draft.circumstances.now) });
  } else if (predatesFailure(track, step, release)) {
    const message = `the status is older than one in which the release had failed in ${where}`;
    draft.wait({ ...about, reason: 'stale-status', message, next: 'take a new status' });
  } else if (track.isAllHeld(step)) {
    explainHeldStep(track, step, release);
  } else if (mayHaveUnseenTargets(track, step)) {
    explainUnseenTargets(track, step);
  }
}

export function explainHeldStep({ draft, catalogue, steps }: Track, step: number, release: string | undefined): void {
  const { name } = steps[step];
  if (draft.waits.some((wait) => wait.reason === 'held' && wait.name === catalogue.name && wait.step === name)) return;
  draft.wait({
    name: catalogue.name,
    step: name,
    release: release && catalogue.labelOf(release),
    reason: 'held',
    message: `every target of step ${quote(name)} is held, so none can try the release`,
    next: draft.command('resume'),
  });
}

export function explainUnseenTargets({ draft, catalogue, steps }: Track, step: number): void {
  const { unknown, error } = draft.unit.targets;
  draft.wait({
    name: catalogue.name,
    step: steps[step].name,
    reason: 'unknown-targets',
    message: `waves sees no target of step ${quote(steps[step].name)}, and cannot tell that it is empty: ${unknown?.reason ?? error}`,
    next: unknown?.remedy,
  });
}
