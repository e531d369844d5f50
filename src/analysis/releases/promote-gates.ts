// `waves promote` for a unit whose controller keeps the order, and needs only its gates opened.

import { digList, mapValues, put } from '../../base/data';
import { timeText } from '../../base/duration';
import { InputError } from '../../base/errors';
import { quote } from '../../base/text';
import type { PendingGate } from '../../model/intent';
import { latestOf } from '../../model/live';
import type { GateReleasing, Member } from '../../model/releasing';
import type { Live } from '../../model/status';
import { explainSoak, explainUnfinished, type Observed, whyUseless } from './evidence';
import type { Draft } from './outcome';
import type { PromoteRequest } from './request';

type GateDraft = Draft<GateReleasing>;

/** Puts a digest last in the list of a step. */
export function addDigest({ record }: GateDraft, field: 'approved' | 'soaked', step: string, digest: string): void {
  const lists = record[field] ?? {};
  put(lists, step, [
    ...digList(lists, step)
      .map(String)
      .filter((other) => other !== digest),
    digest,
  ]);
  record[field] = lists;
}

function activeMembers({ unit }: GateDraft): Member[] {
  const held = new Set(unit.held?.flatMap(({ targets }) => targets));
  return unit.releasing.members().filter(({ name }) => !held.has(name));
}

/** The index of the step that a gate is before, or the number of steps if there is no gate. */
function indexOf({ unit: { releasing } }: GateDraft, gate: PendingGate | undefined): number {
  return gate ? releasing.steps.findIndex(({ name }) => name === gate.step) : releasing.steps.length;
}

/** Says why the steps before `end` have not finished, and otherwise returns what the status says about them. */
function finishedSteps(draft: GateDraft, end: number, live: Live): Observed[] | undefined {
  const { releasing, type, targets } = draft.unit;
  const members = activeMembers(draft).filter(({ step }) => step < end);
  const all = members.map((member) => ({ member, observation: releasing.observe(member, releasing.digest, live) }));
  const fault = targets.unknown
    ? ({ reason: 'unknown-targets', message: targets.unknown.reason, next: targets.unknown.remedy } as const)
    : (all.length > 0 || live.documents.length === 0) && whyUseless(all, type.words, live);
  if (fault) {
    draft.wait(fault);
    return undefined;
  }
  for (const [index, step] of releasing.steps.slice(0, end).entries()) {
    const own = all.filter(({ member }) => member.step === index);
    const unfinished = own.filter(({ observation }) => observation.state !== 'healthy');
    if (unfinished.length <= releasing.toleranceOf(step, own.length)) continue;
    const explanation = explainUnfinished(unfinished, type.words);
    draft.wait({
      ...explanation,
      step: step.name,
      release: releasing.digest,
      message: `in step ${quote(step.name)}, ${explanation.message}`,
    });
    return undefined;
  }
  return all;
}

/**
 * A deployment that stays ready through an update does not show when that happened. So a soak begins when a status first
 * shows the step ready, and begins again if one of its clusters has become ready since. Returns whether it has ended.
 */
function soak(draft: GateDraft, index: number, live: Live): boolean {
  const { digest, steps } = draft.unit.releasing;
  const { name, soak: seconds = 0 } = steps[index];
  const ready = finishedSteps(draft, index + 1, live)?.filter(
    ({ member, observation }) => member.step === index && observation.state === 'healthy',
  );
  if (!ready) return false;
  const seenAt = Math.min(live.savedAt, live.now);
  if (draft.record.soaking?.digest !== digest || draft.record.soaking.step !== name) {
    draft.record.soaking = { step: name, digest, since: timeText(live.now) };
    draft.recorded(`${draft.unit.name} ${digest} is ready in step ${quote(name)}, and begins to soak.`);
  }
  const since =
    latestOf([Date.parse(draft.record.soaking.since), ...ready.map(({ observation }) => observation.since)]) ?? 0;
  const end = since + seconds * 1000;
  if (end <= seenAt) return true;
  draft.wait({ ...explainSoak(name, end, live.now), step: name, release: digest });
  return false;
}

/** `flag` is what lets the gate open although nothing shows that it should. */
function openGate(draft: GateDraft, gate: PendingGate, flag?: 'unchecked' | 'all-at-once'): void {
  const { steps, digest } = draft.unit.releasing;
  if (flag) draft.record.skipped = { ...draft.record.skipped, [digest]: flag };
  if (gate.isSoak) addDigest(draft, 'soaked', steps[indexOf(draft, gate) - 1].name, digest);
  else addDigest(draft, 'approved', gate.step, digest);
  draft.record.soaking = undefined;
  draft.isChanged = true;
}

/** Approves only a gate that the release has reached, or will reach once a soak has ended. */
function approve(draft: GateDraft, names: readonly string[]): void {
  const { releasing, name: unitName } = draft.unit;
  const { digest, steps } = releasing;
  for (const [index, { name }] of steps.entries()) {
    if (!steps[index].manual || !names.includes(name)) continue;
    const reached = indexOf(draft, releasing.gateWith(draft.record));
    if (reached < index) {
      draft.notes.push(`${unitName} ${digest} has not reached step ${quote(name)}, so nothing was approved there.`);
      continue;
    }
    const isKnown = digList(draft.record.approved, name).at(-1) === digest;
    addDigest(draft, 'approved', name, digest);
    if (isKnown) draft.notes.push(`${unitName} ${digest} was already approved for step ${quote(name)}.`);
    else draft.recorded(`${unitName} ${digest} is approved for step ${quote(name)}.`);
  }
}

function reportOpenedSteps(draft: GateDraft, from: number, to: number): void {
  const { releasing, name } = draft.unit;
  const members = activeMembers(draft);
  const targets = members.filter(({ step }) => step >= from && step < to).map((member) => member.name);
  const remaining = members.filter(({ step }) => step >= to).length;
  draft.move({
    name,
    step: releasing.steps[from].name,
    from: [],
    to: releasing.digest,
    targets,
    places: targets,
    remaining,
  });
}

function explainGate(draft: GateDraft, gate: PendingGate): void {
  const { step, digest } = gate;
  const targets = activeMembers(draft)
    .filter((member) => member.step >= indexOf(draft, gate))
    .map(({ name }) => name);
  const about = { step, release: digest, targets };
  if (gate.isSoak) {
    const next = `${draft.command('promote')} --status FILE`;
    draft.wait({
      ...about,
      reason: 'soak',
      message: `step ${quote(step)} waits until the step before it has soaked`,
      next,
    });
  } else {
    const next = draft.command('promote', '--approve', step);
    draft.wait({ ...about, reason: 'gate', message: `step ${quote(step)} is a gate, and waits for an approval`, next });
  }
}

/** If the digest that was soaking comes back later, it must begin again. */
function endReplacedSoak(draft: GateDraft): void {
  const { record, unit } = draft;
  if (!record.soaking || record.soaking.digest === unit.releasing.digest) return;
  draft.recorded(`${unit.name} ${record.soaking.digest} was replaced while it soaked.`);
  record.soaking = undefined;
}

/** Returns whether the digest may go on. After a retry, it must pass each gate again. */
function checkRollback(draft: GateDraft, request: PromoteRequest): boolean {
  const { record, unit } = draft;
  const { digest } = unit.releasing;
  if (!record.rolledBack?.includes(digest)) return true;
  if (request.retries) {
    const without = (list: readonly string[]): string[] => list.filter((other) => other !== digest);
    record.rolledBack = without(record.rolledBack);
    record.approved = mapValues(record.approved ?? {}, without);
    record.soaked = mapValues(record.soaked ?? {}, without);
    draft.recorded(`${unit.name} ${digest} may be promoted again.`);
    return true;
  }
  if (request.isAllAtOnce)
    throw new InputError(`${unit.name} ${digest} was rolled back. To promote it all the same, add --retry.`);
  draft.wait({
    reason: 'rolled-back',
    release: digest,
    message: 'this release was rolled back',
    next: 'correct or revert the source',
  });
  return false;
}

export function promoteGates(draft: GateDraft, request: PromoteRequest): void {
  const { releasing } = draft.unit;
  const { live } = draft.circumstances;
  const closedGate = (): PendingGate | undefined => releasing.gateWith(draft.record);
  endReplacedSoak(draft);
  if (!checkRollback(draft, request)) return;
  const before = closedGate();
  const index = indexOf(draft, before);
  if (before?.isSoak && request.isUnchecked) openGate(draft, before, 'unchecked');
  else if (before?.isSoak && live && soak(draft, index - 1, live)) openGate(draft, before);
  approve(draft, request.approve ?? []);
  for (let gate = closedGate(); gate && request.isAllAtOnce; gate = closedGate()) openGate(draft, gate, 'all-at-once');

  const after = closedGate();
  if (indexOf(draft, after) > index) reportOpenedSteps(draft, index, indexOf(draft, after));
  if (request.isAllAtOnce)
    draft.notes.push(`Fleet still takes ${draft.unit.name} through its steps in order, within their limits.`);
  else if (live && draft.moves.length === 0 && !before?.isSoak) finishedSteps(draft, index, live);
  const isExplained = after?.isSoak && draft.waits.length > 0;
  if (after && !isExplained) explainGate(draft, after);
}
