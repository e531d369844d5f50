// `waves hold` freezes some targets on what they run, and `waves resume` lets them go on.

import { groupBy, mapValues, sorted, unique, unlessEmpty } from '../../base/data';
import { timeText } from '../../base/duration';
import { InputError } from '../../base/errors';
import { anyNameGlob } from '../../base/glob';
import { formatList, quote } from '../../base/text';
import { parseSelector } from '../../kube/parse-selector';
import { meetsAll } from '../../kube/selector';
import type { LabelSelectorRequirement as Requirement } from '../../kube/types';
import type { HoldRecord } from '../../model/release-record';
import { heldReleases } from '../../model/release-tracks';
import type { GateReleasing, Member, SourceReleasing } from '../../model/releasing';
import { formatTargetCount } from '../../model/words';
import { findLatest, unknownCommit } from './latest';
import type { Draft } from './outcome';
import { type Track, tracksOf, withoutTargets } from './track';

/** What `--clusters` selects. */
export interface ClusterSelector {
  readonly text: string;
  /** It is empty if the clusters are given by name. */
  readonly requirements: readonly Requirement[];
  /** It is empty if they are given by labels. */
  readonly names: readonly string[];
  readonly selects: (member: Member) => boolean;
}

/** A label selector, or else names and globs with commas between them. */
export function readClusterSelector(text: string): ClusterSelector {
  if (/[=!(]/.test(text)) {
    const requirements = parseSelector(text);
    return {
      text,
      requirements,
      names: [],
      selects: (member) => meetsAll(requirements, { name: member.place, ...member.labels() }),
    };
  }
  const names = text.split(',').flatMap((name) => name.trim() || []);
  const matches = anyNameGlob(names);
  return {
    text,
    requirements: [],
    names,
    selects: ({ name, place, cluster }) => [name, place, cluster?.()].some((one) => one !== undefined && matches(one)),
  };
}

/** The holds that were made with this very selector. */
function holdsNamed({ record }: Draft, selector: ClusterSelector | undefined): HoldRecord[] {
  return (record.holds ?? []).filter(({ clusters }) => clusters === selector?.text);
}

function addHold(draft: Draft, members: readonly Member[], hold: Omit<HoldRecord, 'since'>): void {
  const { name, type } = draft.unit;
  draft.record.holds = [...(draft.record.holds ?? []), { ...hold, since: timeText(draft.circumstances.now) }];
  const names = formatList(members.map((member) => member.name));
  draft.recorded(
    `${name} keeps ${formatTargetCount(type.words, members.length)} on what ${members.length === 1 ? 'it runs' : 'they run'}: ${names}.`,
  );
}

/** The release that a target runs. For one that follows the source, this freezes that source. */
function releaseToKeep(track: Track, member: Member): string {
  const { catalogue, draft } = track;
  if (!track.followsSource(member.step) || track.isHeld(member)) return track.givenTo(member).release;
  const committed = draft.circumstances
    .committedOf(draft.unit)
    ?.releasing?.members()
    .find(({ name }) => name === member.name);
  if (
    committed?.release !== undefined &&
    committed.release !== catalogue.declared.name &&
    !catalogue.get(committed.release)
  )
    throw new InputError(
      `the source of ${catalogue.name} was edited after the last synth, so ${member.name} does not run it. Undo the edit, hold, and then make it once more.`,
    );
  if (committed?.release !== undefined && catalogue.get(committed.release)) return committed.release;
  findLatest(track);
  const revisions = catalogue.movingOrigins().length > 0 ? track.lookUp(member)?.revisions : undefined;
  const name = revisions ? catalogue.nameAt(revisions) : track.latest;
  if (name === undefined) {
    const { message, next } = unknownCommit(track, true);
    throw new InputError(`cannot hold ${member.name}: ${message}; ${next}.`);
  }
  catalogue.add(name, 0);
  return name;
}

/** Returns how many targets the selector matches, whether or not they were held before. */
export function holdSources(draft: Draft<SourceReleasing>, selector: ClusterSelector, reason: string): number {
  const tracks = tracksOf(draft, false).filter(({ catalogue }) => draft.wantsComponent(catalogue.component));
  const matches = tracks.flatMap((track) =>
    track.members
      .flat()
      .filter(selector.selects)
      .map((member) => ({ track, member })),
  );
  // Holds may overlap, so that a target stays held until the last of them ends.
  const heldBefore = heldReleases({ holds: holdsNamed(draft, selector) });
  const added = matches.filter(({ member }) => !heldBefore.has(member.name));
  if (added.length === 0) return matches.length;
  const byRelease = Object.fromEntries(groupBy(added, ({ track, member }) => releaseToKeep(track, member)));
  const targets = mapValues(byRelease, (group) => sorted(group.map(({ member }) => member.name)));
  addHold(
    draft,
    added.map(({ member }) => member),
    { clusters: selector.text, reason, targets },
  );
  for (const { catalogue } of tracks) catalogue.prune();
  return matches.length;
}

export function holdGates(draft: Draft<GateReleasing>, selector: ClusterSelector, reason: string): number {
  const { releasing, name, held = [], targets } = draft.unit;
  const members = releasing.members();
  const matches = members.filter(selector.selects);
  const heldBefore = new Set(held.flatMap((hold) => hold.targets));
  if (targets.value && matches.length === 0) return 0;
  if (holdsNamed(draft, selector).length > 0) return Math.max(1, matches.length);
  const byLabel = selector.requirements.every(
    ({ key }) => key !== 'name' || matches.every((member) => 'name' in member.labels()),
  );
  const { value: unless, unknown } = releasing.exclusionOf(matches, byLabel ? selector.requirements : []);
  if (!unless)
    throw new InputError(`cannot hold ${quote(selector.text)} in ${name}: ${unknown?.reason}; ${unknown?.remedy}.`);
  const isLeft = (member: Member): boolean => !selector.selects(member) && !heldBefore.has(member.name);
  for (const [index, own] of groupBy(members, ({ step }) => step)) {
    const step = releasing.steps[index];
    const left = own.filter(isLeft).length;
    const isNeeded = members.some((one) => one.step > index && isLeft(one));
    if (!isNeeded || left > releasing.toleranceOf(step, left)) continue;
    const why = left === 0 ? 'Fleet skips an empty partition' : `the step would tolerate all ${left} that are left`;
    throw new InputError(
      `cannot hold ${left === 0 ? 'every cluster' : 'these clusters'} in step ${quote(step.name)} of ${name}: ${why}, so a release would go on untried. Hold fewer clusters, or the later steps first.`,
    );
  }
  addHold(draft, matches, { clusters: selector.text, reason, unless });
  return Math.max(1, matches.length);
}

/** A target that its step has left behind catches up within the step's limit, and so at first stays where it is. */
function resumeTrack(track: Track, resumed: ReadonlySet<string>): void {
  const { catalogue, draft } = track;
  for (const [step, members] of track.members.entries()) {
    const own = members.filter(({ name }) => resumed.has(name));
    const record = track.recordOf(step);
    if (own.length === 0) continue;
    if (!record) {
      draft.notes.push(
        `In step ${quote(track.steps[step].name)}, ${formatList(own.map(({ name }) => name))} will run the source as declared.`,
      );
      continue;
    }
    const byRelease = groupBy(own, (member) => track.givenTo(member).release);
    const goesBack = (release: string): boolean =>
      catalogue.isRolledBack(release) && catalogue.numberOf(release) > catalogue.numberOf(record.release);
    const isKept = (release: string): boolean => release !== record.release && !goesBack(release);
    const batches = track.batchesOf(own).filter(({ release }) => isKept(release));
    track.setRecord(step, {
      ...record,
      batches: unlessEmpty([...withoutTargets(record.batches, resumed), ...batches]),
    });
    if (batches.length > 0) draft.notes.push('`waves promote` brings those that are behind up to date.');
    for (const [release, group] of byRelease) {
      if (release === record.release || isKept(release)) continue;
      const [targets, places] = [group.map(({ name }) => name), group.map(({ place }) => place)];
      const labels = { from: [catalogue.labelOf(release)], to: catalogue.labelOf(record.release) };
      draft.move({
        name: catalogue.name,
        step: track.steps[step].name,
        ...labels,
        targets,
        places,
        remaining: 0,
        isRollback: true,
      });
    }
  }
}

function targetsOf({ targets = {} }: HoldRecord): string[] {
  return Object.values(targets).flat();
}

export function resumeSources(draft: Draft<SourceReleasing>, selector: ClusterSelector | undefined): void {
  const { record, unit } = draft;
  const tracks = tracksOf(draft, false).filter(({ catalogue }) => draft.wantsComponent(catalogue.component));
  const isWholeUnit = tracks.length === Object.keys(unit.releasing.sources).length;
  const selected = new Set(
    tracks.flatMap((track) =>
      track.members
        .flat()
        .filter(selector?.selects ?? Boolean)
        .map(({ name }) => name),
    ),
  );
  const named = holdsNamed(draft, selector);
  // A hold that is named ends whole, also for targets that are gone, and the other holds stay.
  const ends = (hold: HoldRecord, name: string): boolean =>
    (named.length === 0 || named.includes(hold)) &&
    (selected.has(name) || (isWholeUnit && (selector === undefined || named.length > 0)));
  const holds = record.holds ?? [];
  const ended = unique(holds.flatMap((hold) => targetsOf(hold).filter((name) => ends(hold, name))));
  if (ended.length === 0) return;
  record.holds = holds.flatMap((hold) => {
    const left = Object.entries(hold.targets ?? {})
      .map(([release, names]) => [release, names.filter((name) => !ends(hold, name))] as const)
      .filter(([, names]) => names.length > 0);
    return left.length > 0 ? { ...hold, targets: Object.fromEntries(left) } : [];
  });
  const stillHeld = heldReleases(record);
  const resumed = new Set(ended.filter((name) => !stillHeld.has(name)));
  const kept = ended.filter((name) => stillHeld.has(name));
  if (resumed.size > 0) draft.recorded(`${unit.name} no longer holds ${formatList(sorted(resumed))}.`);
  if (kept.length > 0) draft.recorded(`${unit.name} still holds ${formatList(sorted(kept))}, for another reason.`);
  for (const track of tracks) {
    resumeTrack(track, resumed);
    track.catalogue.prune();
  }
}

/** A hold is one test in the partitions, so it ends only as a whole. */
export function resumeGates(draft: Draft<GateReleasing>, selector: ClusterSelector | undefined): void {
  const { record, unit } = draft;
  const members = unit.releasing.members();
  const isNamed = holdsNamed(draft, selector).length > 0;
  const ends = ({ clusters, unless }: HoldRecord): boolean => {
    if (!selector || isNamed) return !selector || selector.text === clusters;
    const held = members.filter((member) => unless && !meetsAll([unless], member.labels()));
    const selected = held.filter(selector.selects);
    if (selected.length === 0 || selected.length === held.length) return selected.length > 0;
    throw new InputError(
      `${unit.name} holds ${quote(clusters)} as a whole, and ${quote(selector.text)} is only a part of that. Resume it all, and then hold the rest again.`,
    );
  };
  const ended = (record.holds ?? []).filter(ends);
  record.holds = record.holds?.filter((hold) => !ended.includes(hold));
  for (const { clusters } of ended) draft.recorded(`${unit.name} no longer holds ${clusters}.`);
}
