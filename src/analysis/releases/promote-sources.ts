// `waves promote` for a unit whose targets each run a frozen source.

import { InputError } from '../../base/errors';
import { quote } from '../../base/text';
import type { SourceReleasing } from '../../model/releasing';
import { advance, hasPassedAllBefore, type Tracks } from './advance';
import { including } from './catalogue';
import { whyUseless } from './evidence';
import { findLatest } from './latest';
import type { Draft } from './outcome';
import type { PromoteRequest } from './request';
import { type Track, tracksOf } from './track';
import { explainHeldStep, explainStep, isSoaking, recordVerdicts } from './verdicts';

/** The releases that are newer than what a step has and may still reach it, newest first. */
function newerThanStep(track: Track, step: number): string[] {
  const { catalogue } = track;
  const current = catalogue.numberOf(track.goalOf(step));
  return catalogue.newestFirst().filter((name) => catalogue.numberOf(name) > current && !catalogue.isRolledBack(name));
}

/** Those of them that have passed every earlier step. Nothing comes before a first step, so it takes only the latest. */
function offersFor(track: Track, step: number): string[] {
  return newerThanStep(track, step).filter((name) =>
    step === 0 ? name === track.latest || isApproved(track, step, name, true) : hasPassedAllBefore(track, step, name),
  );
}

function isApproved({ steps, catalogue }: Track, step: number, release: string, needsGate = false): boolean {
  const { name, manual } = steps[step];
  return manual ? Boolean(catalogue.get(release)?.approved?.includes(name)) : !needsGate;
}

/** Approves the release that waits at a gate, or else the one that the step before it is trying. */
function approve(track: Track, step: number): void {
  const { catalogue, draft } = track;
  const { name } = track.steps[step];
  const comingNext = newerThanStep(track, step).find((release) => step > 0 && release === track.goalOf(step - 1));
  const release = offersFor(track, step)[0] ?? comingNext;
  const entry = catalogue.get(release);
  if (!entry || release === undefined) return;
  entry.approved = including(entry.approved, name);
  draft.recorded(`${catalogue.name} ${catalogue.labelOf(release)} is approved for step ${quote(name)}.`);
  track.approvals++;
}

function explainGate(track: Track, step: number, release: string): void {
  const { catalogue, draft } = track;
  const { name } = track.steps[step];
  draft.wait({
    name: catalogue.name,
    step: name,
    release: catalogue.labelOf(release),
    reason: 'gate',
    message: `step ${quote(name)} is a gate, and waits for an approval`,
    targets: track.active(step).map((member) => member.name),
    next: draft.command('promote', '--approve', name),
  });
}

/** A step finishes the release that it has begun. A newer one takes over only when that one cannot go on. */
function promoteStep(track: Track, step: number, tracks: Tracks, mayMove: boolean): boolean {
  const offers = offersFor(track, step);
  const approved = offers.find((release) => isApproved(track, step, release));
  if (track.isAllHeld(step) && (offers.length > 0 || track.recordOf(step)?.next)) {
    explainHeldStep(track, step, offers[0] ?? track.goalOf(step));
    return false;
  }
  if (offers.length > 0 && approved !== offers[0]) explainGate(track, step, offers[0]);
  const candidates = [track.goalOf(step), isSoaking(track, step) ? undefined : approved].filter(
    (release) => release !== undefined,
  );
  return mayMove && candidates.some((release) => advance(track, step, release, tracks));
}

/** A verdict that has led to a move needs no word of its own. One that rests on no status is kept only for such a move. */
function reportVerdicts(track: Track): void {
  const { catalogue, draft, steps } = track;
  for (const { release, step } of track.newVerdicts) {
    const label = catalogue.labelOf(release);
    const hasMoved = draft.moves.some(({ name, to }) => name === catalogue.name && to === label);
    if (hasMoved) continue;
    if (track.isChecked) draft.recorded(`${catalogue.name} ${label} has passed step ${quote(steps[step].name)}.`);
    else catalogue.revoke(release, steps[step].name);
  }
}

/** A first step that is promoted has gone back with the others, so no step shows that the source is still the bad one. */
function explainRejectedSource({ catalogue, draft, latest }: Track): void {
  if (latest === undefined || !catalogue.isRolledBack(latest)) return;
  draft.wait({
    name: catalogue.name,
    release: catalogue.labelOf(latest),
    reason: 'rolled-back',
    message: 'the declared source was rolled back',
    next: 'correct or revert the source',
  });
}

function promoteTrack(track: Track, tracks: Tracks, request: PromoteRequest): void {
  const hasEvidence = track.isChecked || Boolean(request.isUnchecked);
  let mayMove = hasEvidence;
  for (const [step, { name, manual }] of track.steps.entries()) {
    if (mayMove) recordVerdicts(track, step);
    if (!track.followsSource(step)) {
      if (manual && request.approve?.includes(name)) approve(track, step);
      const movedBefore = track.moved.size;
      const hasChanged = promoteStep(track, step, tracks, mayMove);
      // A step without targets is finished as soon as it has the release.
      if (hasChanged && track.moved.size === movedBefore) recordVerdicts(track, step);
      else if (hasChanged && request.isUnchecked) mayMove = false;
    }
    if (track.isChecked || track.catalogue.isRolledBack(track.goalOf(step))) explainStep(track, step);
  }
  reportVerdicts(track);
  if (!track.followsSource(0)) explainRejectedSource(track);
}

function promoteEverywhere(track: Track): void {
  const { catalogue, latest } = track;
  if (latest === undefined) return;
  if (catalogue.isRolledBack(latest))
    throw new InputError(
      `${catalogue.name} ${catalogue.labelOf(latest)} was rolled back. To promote it all the same, add --retry.`,
    );
  for (const step of track.steps.keys()) {
    const record = track.recordOf(step);
    const lacksIt = record && (record.release !== latest || record.batches?.length);
    if (lacksIt && track.isAllHeld(step)) explainHeldStep(track, step, latest);
    else if (lacksIt) track.complete(step, latest, 'all-at-once');
  }
}

function liftRollback({ catalogue, draft, latest }: Track): void {
  if (latest === undefined || !catalogue.isRolledBack(latest)) return;
  catalogue.record.rolledBack = catalogue.record.rolledBack?.filter((name) => name !== latest);
  draft.recorded(`${catalogue.name} ${catalogue.labelOf(latest)} may be promoted again.`);
}

/** Returns whether the status, if the command acts on one, says anything about the unit. */
function checkStatus(draft: Draft<SourceReleasing>, tracks: readonly Track[]): boolean {
  const { live } = draft.circumstances;
  if (!live || !tracks[0].isChecked) return true;
  const all = tracks.flatMap((track) => track.observed(track.members.flat()));
  const hasNoTargets = all.length === 0 && draft.unit.targets.value !== undefined && live.documents.length > 0;
  const fault = hasNoTargets ? undefined : whyUseless(all, draft.unit.type.words, live);
  if (fault) draft.wait(fault);
  return !fault;
}

export function promoteSources(draft: Draft<SourceReleasing>, request: PromoteRequest): void {
  const all = tracksOf(draft, draft.circumstances.live !== undefined && !request.isUnchecked);
  if (!checkStatus(draft, all)) {
    if (request.approve?.length)
      draft.notes.push(`Nothing was approved for ${draft.unit.name}, because the status is of no use.`);
    return;
  }
  const wanted = all.filter(({ catalogue }) => draft.wantsComponent(catalogue.component));
  for (const track of all) {
    const obstacle = findLatest(track);
    if (!obstacle || !wanted.includes(track)) continue;
    const { name } = track.catalogue;
    if (request.isUnchecked)
      throw new InputError(
        `${name} cannot be promoted: ${obstacle.message}${obstacle.next ? `; ${obstacle.next}` : ''}.`,
      );
    if (track.isChecked) draft.wait({ name, ...obstacle });
  }
  const tracks = new Map(all.map((track) => [track.catalogue.component, track]));
  for (const track of wanted) {
    if (request.retries) liftRollback(track);
    if (request.isAllAtOnce) promoteEverywhere(track);
    else promoteTrack(track, tracks, request);
  }
  const gates = draft.unit.releasing.steps.filter(({ name, manual }) => manual && request.approve?.includes(name));
  if (gates.length > 0 && !request.isAllAtOnce && wanted.every(({ approvals }) => approvals === 0))
    draft.notes.push(
      `No release of ${draft.unit.name} waits at step ${quote(gates[0].name)}, so nothing was approved.`,
    );
  else if (gates.length > 0 && !draft.circumstances.live && !request.isUnchecked)
    draft.wait({
      reason: 'needs-status',
      message: 'only a status can show that the earlier steps are still healthy',
      next: `${draft.command('promote')} --status FILE`,
    });
  for (const { catalogue } of all) catalogue.prune();
}
