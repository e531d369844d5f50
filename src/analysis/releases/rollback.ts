// `waves rollback` returns to the previous release, and keeps the bad one from being promoted again.

import { digList, mapValues } from '../../base/data';
import { timeText } from '../../base/duration';
import { InputError } from '../../base/errors';
import { formatList, quote } from '../../base/text';
import type { StepRecord } from '../../model/release-record';
import { goalOf, releasesInStep } from '../../model/release-tracks';
import type { GateReleasing, SourceReleasing } from '../../model/releasing';
import { including } from './catalogue';
import { findLatest } from './latest';
import type { Draft } from './outcome';
import { type Track, tracksOf } from './track';

/** The release to take back: the one in the given step, or else the newest that any step has. */
function badRelease(track: Track, step: number | undefined): string | undefined {
  const { catalogue } = track;
  const stored = catalogue.newestFirst();
  const promoted = track.steps.flatMap((_, index) => (track.followsSource(index) ? [] : (track.goalOf(index) ?? [])));
  // The head of a local branch may be a commit that no step has seen.
  const { live, revision } = track.draft.circumstances;
  if (live || revision || catalogue.movingOrigins().length === 0) findLatest(track);
  if (step !== undefined) return track.goalOf(step);
  const isUnpromoted = (name: string): boolean =>
    !Object.values(catalogue.get(name)?.reached ?? {}).some((how) => how !== 'declared');
  // A source that has gone back to an earlier release is the cure, not the fault.
  const first = track.followsSource(0) ? (track.latest ?? stored[0]) : undefined;
  const isFirstBad = first !== undefined && (isUnpromoted(first) || catalogue.isRolledBack(first));
  return isFirstBad ? first : stored.find((name) => promoted.includes(name));
}

/** The record of a step without `bad`. It is undefined if the step has nothing to return to. */
function rolledBack(track: Track, record: StepRecord, bad: string): StepRecord | undefined {
  const { catalogue } = track;
  const since = timeText(track.draft.circumstances.now);
  const isAhead = (name: string): boolean =>
    name === record.next || catalogue.numberOf(name) > catalogue.numberOf(record.release);
  if (record.release === bad) {
    const { previous } = record;
    return previous === undefined || catalogue.isRolledBack(previous) ? undefined : { release: previous, since };
  }
  // A release that `bad` had overtaken in this step never finished it, so that one is not tried again either.
  for (const name of releasesInStep(record).filter(isAhead)) catalogue.withdraw(name);
  return { ...record, since, next: undefined, batches: record.batches?.filter(({ release }) => !isAhead(release)) };
}

/** A sync that is running keeps the controller from starting the next one. */
function explainRunningSyncs(track: Track, before: ReadonlyMap<string, string | undefined>): void {
  const running = [...track.moved].flatMap(({ name }) => (before.get(name) ? [name] : []));
  if (running.length === 0) return;
  const commands = running.map((name) => before.get(name));
  track.draft.wait({
    name: track.catalogue.name,
    reason: 'updating',
    message: `a sync is still running on ${formatList(running)}, and the rollback starts there only when it ends`,
    targets: running,
    next: `once this is merged, ${commands.slice(0, 5).join('; ')}${commands.length > 5 ? '; and so on' : ''}`,
  });
}

function rollBackTrack(track: Track, bad: string, only: number | undefined): void {
  const { catalogue, draft, steps } = track;
  const label = `${catalogue.name} ${catalogue.labelOf(bad)}`;
  const stoppers = new Map(track.members.flat().map((member) => [member.name, track.lookUp(member)?.stopCommand]));
  const affected = [...steps.keys()].filter((step) => {
    const record = track.recordOf(step);
    return record && goalOf(record) === bad;
  });
  const chosen = affected.filter((step) => only === undefined || step === only);
  if (chosen.length === 0 && catalogue.isRolledBack(bad)) {
    draft.notes.push(`${label} has already been rolled back. To take a step further back, name it with --step.`);
    return;
  }
  for (const step of chosen) {
    const record = rolledBack(track, track.recordOf(step) as StepRecord, bad);
    if (!record)
      throw new InputError(
        `step ${quote(steps[step].name)} of ${catalogue.name} has no earlier release to return to. Revert the source and promote that. Nothing was changed.`,
      );
    track.change(step, record, true);
  }
  catalogue.record.rolledBack = including(catalogue.record.rolledBack, bad);
  draft.recorded(`${label} will not be promoted again.`);
  if (chosen.length === 0)
    draft.notes.push(
      'It had not been promoted to any step. To take a step back from an older release, name it with --step.',
    );
  const left = affected.filter((step) => !chosen.includes(step)).map((step) => steps[step].name);
  if (left.length > 0) draft.notes.push(`These steps still run it: ${formatList(left)}.`);
  const held = track.members.flat().filter((member) => track.isHeld(member) && track.givenTo(member).release === bad);
  if (held.length > 0) draft.notes.push(`A hold keeps it on ${formatList(held.map(({ name }) => name))}.`);
  if (track.followsSource(0) && (track.latest ?? bad) === bad)
    draft.notes.push(`Step ${quote(steps[0].name)} runs the source as declared, so correct or revert that too.`);
  explainRunningSyncs(track, stoppers);
  catalogue.prune();
}

export function rollBackSources(draft: Draft<SourceReleasing>, stepName: string | undefined): void {
  const { steps } = draft.unit.releasing;
  const step = stepName === undefined ? undefined : steps.findIndex(({ name }) => name === stepName);
  const tracks = tracksOf(draft, false).filter(({ catalogue }) => draft.wantsComponent(catalogue.component));
  if (step !== undefined && tracks[0].followsSource(step))
    throw new InputError(
      `step ${quote(stepName)} of ${draft.unit.name} runs the source as declared. To take it back, revert the source.`,
    );
  const candidates = tracks.flatMap((track) => {
    const bad = badRelease(track, step);
    return bad === undefined ? [] : [{ track, bad, number: track.catalogue.numberOf(bad) }];
  });
  // In a stack, only the components that changed last go back.
  const newest = Math.max(...candidates.map(({ number }) => number));
  for (const { track, bad } of candidates.filter(({ number }) => number === newest)) rollBackTrack(track, bad, step);
}

/** The controller keeps one version of the unit, so only its source can go back. This closes the gates meanwhile. */
export function rollBackGates(draft: Draft<GateReleasing>, stepName: string | undefined): void {
  const { record, unit } = draft;
  const { digest } = unit.releasing;
  const advice = 'revert the commit that changed its source, and run waves synth';
  if (stepName !== undefined)
    throw new InputError(
      `${unit.name} has one version for all its steps, so --step cannot take one of them back; ${advice}.`,
    );
  if (!unit.releasing.gateWith({ rolledBack: [digest] }))
    throw new InputError(
      `${unit.name} has no gate, so nothing in ${unit.releasing.file} can stop its release; ${advice}.`,
    );
  const lists = [record.approved, record.soaked].flatMap((field = {}) =>
    Object.keys(field).map((step) => digList(field, step).map(String)),
  );
  // If the source is already back on an earlier digest, the bad one is the one that came after it.
  const bad = lists.find((list) => list.includes(digest))?.at(-1) ?? digest;
  const without = (field: Record<string, string[]> = {}): Record<string, string[]> =>
    mapValues(field, (list) => list.filter((one) => one !== bad));
  Object.assign(record, { approved: without(record.approved), soaked: without(record.soaked), soaking: undefined });
  record.rolledBack = including(record.rolledBack, bad);
  draft.recorded(`${unit.name} ${bad} will not pass a gate again.`);
  if (bad !== digest) return;
  draft.wait({
    reason: 'rolled-back',
    release: bad,
    message:
      'no cluster goes back yet, because Fleet keeps only one version of a bundle. An earlier digest is still approved',
    next: advice,
  });
}
