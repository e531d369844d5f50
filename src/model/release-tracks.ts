// Reads the record of a unit: which release each of its targets runs, and what releases are called.

import { createHash } from 'node:crypto';
import { canonical, type Data, dig, unique } from '../base/data';
import type { Release, StepRecord, TrackRecord, UnitRecord } from './release-record';
import type { DeclaredStep } from './strategy';

/** The component of a set that is not a stack. */
export const NO_COMPONENT = '';

const HASH_LENGTH = 8;
const MAX_LABEL_LENGTH = 48;

/** Users commit the names of releases, so this must never change. */
function hashOf(runs: Data): string {
  return createHash('sha256').update(canonical(runs)).digest('hex').slice(0, HASH_LENGTH);
}

/** A name such as `v1.8.0-3f9a1c2e`. `label` is for people, and the hash tells apart sources that share it. */
export function releaseName(label: string, runs: Data): string {
  return `${label.replace(/[^\w.+-]/g, '_').slice(0, MAX_LABEL_LENGTH)}-${hashOf(runs)}`;
}

/** Whether a release still runs what it was named after. */
export function isUnedited(name: string, { runs }: Release): boolean {
  return name.endsWith(`-${hashOf(runs)}`);
}

/** Returns a function that gives the name to show for a release. It has the hash only if another of `names` needs that. */
export function releaseLabeller(names: readonly string[]): (name: string) => string {
  const shorten = (name: string): string => name.slice(0, -HASH_LENGTH - 1) || name;
  const distinct = unique(names);
  return (name) =>
    distinct.some((other) => other !== name && shorten(other) === shorten(name)) ? name : shorten(name);
}

/** Whether a text is what a branch or a range can stand for: a whole commit, a digest or a version. */
export function isResolvedRevision(revision: string): boolean {
  return /^([0-9a-f]{40,64}|sha256:[0-9a-f]{64}|v?\d+\.\d+\.\d+([-+][\w.+-]+)?)$/.test(revision);
}

/** Whether the first step runs the source as declared. One with a limit or a gate is promoted like the others. */
export function firstStepFollowsSource([first]: readonly DeclaredStep[]): boolean {
  return first.maxUpdate === undefined && !first.manual;
}

/** The steps that get their release from releases.yaml. */
export function promotedSteps(steps: readonly DeclaredStep[]): readonly DeclaredStep[] {
  return firstStepFollowsSource(steps) ? steps.slice(1) : steps;
}

export function trackIn(record: UnitRecord | undefined, component: string): TrackRecord | undefined {
  return component === NO_COMPONENT ? record : (dig(record?.components, component) as TrackRecord | undefined);
}

export function stepIn(track: TrackRecord | undefined, step: string): StepRecord | undefined {
  return dig(track?.steps, step) as StepRecord | undefined;
}

export function releaseIn(track: TrackRecord | undefined, name: string | undefined): Release | undefined {
  return name === undefined ? undefined : (dig(track?.releases, name) as Release | undefined);
}

/** The release that all the targets of a step are meant to reach. */
export function goalOf({ next, release }: StepRecord): string {
  return next ?? release;
}

/** Every release that a target of the step may be running. */
export function releasesInStep({ release, batches = [] }: StepRecord): string[] {
  return unique([release, ...batches.map((batch) => batch.release)]);
}

/** The release that each held target stays on, by the name of the target. */
export function heldReleases(record: UnitRecord | undefined): Map<string, string> {
  const lists = (record?.holds ?? []).flatMap(({ targets = {} }) => Object.entries(targets));
  return new Map(lists.flatMap(([release, names]) => names.map((name) => [name, release] as const)));
}

/** The release that a target was given, and when. */
export interface Assignment {
  readonly release: string;
  readonly since?: string;
}

/** Returns a function that gives what a target of the step runs, unless it is held. */
export function assignmentsIn(step: StepRecord): (target: string) => Assignment {
  const batches = new Map((step.batches ?? []).flatMap((batch) => batch.targets.map((name) => [name, batch] as const)));
  return (target) => batches.get(target) ?? step;
}
