// `waves rollback` returns to the previous release, and keeps the bad one from being promoted again.

import { dig, digList, unique } from '../../base/data';
import { timeText } from '../../base/duration';
import { InputError } from '../../base/errors';
import { formatList, quote } from '../../base/text';
import type { StepRecord } from '../../model/release-record';
import type { GateReleasing, SourceReleasing } from '../../model/releasing';
import { chooseBadReleases } from './bad-release';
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

/** The steps that have `bad`, or are getting it. */
function stepsWith(track: Track, bad: string, only?: number): number[] {
  return [...track.steps.keys()].filter((step) => {
    const { release, next } = track.recordOf(step) ?? {};
    return (only ?? step) === step && [release, next].includes(bad);
  });
}

function isStuckOn(track: Track, bad: string, only: number | undefined): boolean {
  const steps = stepsWith(track, bad, only);
  return steps.length > 0 && steps.every((step) => fallbackOf(track, step, bad) === undefined);
}

/** The releases that came to a step before `bad`, and could not finish it. They would otherwise be tried again. */
function overtakenIn(track: Track, step: number, bad: string): string[] {
  const { catalogue } = track;
  const from = catalogue.numberOf(fallbackOf(track, step, bad) ?? bad);
  return catalogue.newestFirst().filter((name) => {
    const isBetween = catalogue.numberOf(name) > from && catalogue.numberOf(name) < catalogue.numberOf(bad);
    return isBetween && dig(catalogue.get(name)?.reached, track.steps[step].name) && !catalogue.isRolledBack(name);
  });
}

/** The record of a step that has gone back. A target that is behind its step stays where it is. */
function rolledBack(track: Track, step: number, fallback: string): StepRecord {
  const { catalogue } = track;
  const { release, previous, batches } = track.recordOf(step) as StepRecord;
  const isBehind = (name: string): boolean =>
    catalogue.numberOf(name) < catalogue.numberOf(fallback) && !catalogue.isRolledBack(name);
  return {
    release: fallback,
    since: timeText(track.draft.circumstances.now),
    previous: release === fallback ? previous : undefined,
    batches: batches?.filter((batch) => isBehind(batch.release)),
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
  const affected = stepsWith(track, bad);
  const chosen = stepsWith(track, bad, only);
  if (chosen.length === 0 && catalogue.isRolledBack(bad)) {
    draft.notes.push(`${label} has already been rolled back. ${FURTHER_BACK}`);
    return;
  }
  const overtaken = unique(chosen.flatMap((step) => overtakenIn(track, step, bad)));
  for (const name of [...overtaken, bad]) {
    catalogue.record.rolledBack = including(catalogue.record.rolledBack, name);
    catalogue.withdraw(name);
    draft.recorded(`${catalogue.name} ${catalogue.labelOf(name)} will not be promoted again.`);
  }
  for (const step of chosen) {
    const fallback = fallbackOf(track, step, bad);
    if (fallback !== undefined) track.change(step, rolledBack(track, step, fallback), true);
  }
  const isGuess = track.followsSource(0) && track.latest === undefined && !draft.circumstances.live;
  if (isGuess && only === undefined)
    draft.notes.push(`Without --status, waves cannot see whether step ${quote(steps[0].name)} is on a newer commit.`);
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
  const chosen = chooseBadReleases(tracks, step);
  const possible = chosen.filter(({ track, bad }) => !isStuckOn(track, bad, step));
  if (possible.length === 0 && chosen.length > 0) {
    const [{ track, bad }] = chosen;
    const [first] = stepsWith(track, bad, step);
    throw new InputError(
      `step ${quote(steps[first].name)} of ${track.catalogue.name} has no earlier release to return to. Revert the source and promote that. Nothing was changed.`,
    );
  }
  for (const { track, bad } of possible) rollBackTrack(track, bad, step);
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
