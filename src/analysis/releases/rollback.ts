// `waves rollback` returns to the previous release, and keeps the bad one from being promoted again.

import { digList } from '../../base/data';
import { timeText } from '../../base/duration';
import { InputError } from '../../base/errors';
import { formatList, quote } from '../../base/text';
import type { StepRecord } from '../../model/release-record';
import { goalOf, releasesInStep } from '../../model/release-tracks';
import type { GateReleasing, SourceReleasing } from '../../model/releasing';
import { badRelease, refuseIfAmbiguous } from './bad-release';
import { including } from './catalogue';
import type { Draft } from './outcome';
import { type Track, tracksOf } from './track';

const FURTHER_BACK = 'To take a step back from an older release, name it with --step.';

/** The release that a step returns to from `bad`. If its own is rolled back, it is one that a later step has had. */
function fallbackOf(track: Track, step: number, bad: string): string | undefined {
  const records = track.steps.flatMap((_, index) => (index >= step ? (track.recordOf(index) ?? []) : []));
  const { catalogue } = track;
  const [own] = records;
  const isUsable = (name: string | undefined): boolean =>
    name !== undefined && name !== bad && !catalogue.isRolledBack(name);
  const later = records
    .slice(1)
    .flatMap(({ release, previous }) => [release, previous])
    .filter((name) => catalogue.numberOf(name) < catalogue.numberOf(bad));
  return [own.release, own.previous, ...later].find(isUsable);
}

/** The record of a step without `bad`. A target that is behind its step has never had `bad`, so it stays where it is. */
function rolledBack(track: Track, record: StepRecord, bad: string, fallback: string): StepRecord {
  const { catalogue } = track;
  // A release that `bad` had overtaken in this step never finished it, so that one is not tried again either.
  const isAhead = (name: string): boolean => name === bad || catalogue.numberOf(name) > catalogue.numberOf(fallback);
  for (const name of releasesInStep(record).filter(isAhead)) catalogue.withdraw(name);
  return {
    release: fallback,
    since: timeText(track.draft.circumstances.now),
    previous: record.release === fallback ? record.previous : undefined,
    batches: record.batches?.filter(({ release }) => release !== fallback && !isAhead(release)),
  };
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
    draft.notes.push(`${label} has already been rolled back. ${FURTHER_BACK}`);
    return;
  }
  const returns = chosen.flatMap((step) => {
    const fallback = fallbackOf(track, step, bad);
    return fallback === undefined ? [] : [{ step, fallback }];
  });
  if (chosen.length > 0 && returns.length === 0)
    throw new InputError(
      `step ${quote(steps[chosen[0]].name)} of ${catalogue.name} has no earlier release to return to. Revert the source and promote that. Nothing was changed.`,
    );
  for (const { step, fallback } of returns)
    track.change(step, rolledBack(track, track.recordOf(step) as StepRecord, bad, fallback), true);
  catalogue.record.rolledBack = including(catalogue.record.rolledBack, bad);
  draft.recorded(`${label} will not be promoted again.`);
  if (affected.length === 0) draft.notes.push(`It had not been promoted to any step. ${FURTHER_BACK}`);
  const left = affected.filter((step) => track.goalOf(step) === bad).map((step) => steps[step].name);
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
  const all = tracksOf(draft, draft.circumstances.live !== undefined);
  const tracks = all.filter(({ catalogue }) => draft.wantsComponent(catalogue.component));
  const candidates = tracks.flatMap((track) => {
    const bad = badRelease(track, step);
    return bad === undefined ? [] : [{ track, bad, number: track.catalogue.numberOf(bad) }];
  });
  // In a stack, only the components that changed last go back.
  const newest = Math.max(...candidates.map(({ number }) => number));
  const chosen = candidates.filter(({ number }) => number === newest);
  if (step === undefined) refuseIfAmbiguous(chosen, tracks);
  for (const { track, bad } of chosen) rollBackTrack(track, bad, step);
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
  if (record.rolledBack?.includes(bad)) {
    draft.notes.push(`${unit.name} ${bad} has already been rolled back.`);
  } else {
    Object.assign(record, { rolledBack: including(record.rolledBack, bad), soaking: undefined });
    draft.recorded(`${unit.name} ${bad} will not pass a gate again.`);
  }
  if (bad !== digest) return;
  draft.wait({
    reason: 'rolled-back',
    release: bad,
    message: 'no cluster goes back yet, because Fleet keeps only one version of a bundle',
    next: advice,
  });
}
