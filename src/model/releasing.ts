// What an engine tells shared code about a unit that has `Releases`.

import { reachable } from '../base/connected';
import type { Data } from '../base/data';
import type { Site } from '../base/position';
import type { Tree } from '../base/tree';
import type { LabelSelectorRequirement, Labels } from '../kube/types';
import type { PendingGate } from './intent';
import type { Known } from './known';
import type { UnitRecord } from './release-record';
import type { Cause, Live } from './status';
import type { DeclaredStep } from './strategy';
import type { Unit } from './unit';

/** What lowering gets from releases.yaml for one unit. */
export interface ReleaseContext {
  /** The path of the file, relative to the output folder. */
  readonly file: string;
  /** The unit's key in the file. */
  readonly key: string;
  /** The file as messages name it. */
  readonly fileName: string;
  /** It is absent until `promote --init` has run for the unit. */
  readonly record?: UnitRecord;
  /** A command is only asking what is declared, and the output will not be written. So a missing record is no fault. */
  readonly isDescribing: boolean;
}

/** The entry of a unit in releases.yaml. */
export interface StoredRecord {
  /** The file's path in the repository. */
  readonly file: string;
  /** The unit's key in the file. */
  readonly key: string;
  /** Both are absent if the file is missing, or lacks the unit. */
  readonly record?: UnitRecord;
  readonly at?: Site;
}

/** A target as promotion sees it. */
export interface Member {
  readonly name: string;
  /** What tells it apart from the other targets of its component. It is usually the name of its cluster. */
  readonly place: string;
  /** The name of its cluster, if that is known. For a target that only the status has, it may be the server. */
  readonly cluster?: () => string | undefined;
  readonly component: string;
  /** The index of its step. A target that no step selects goes with the last. */
  readonly step: number;
  /** What a hold's selector is matched against. */
  labels(): Labels;
  /** The release that the manifests give it. It is absent for a target that only the status has. */
  readonly release?: string;
  readonly isOnlyInStatus?: boolean;
}

/** Why the status says nothing that can be trusted about a target. */
export type Blindness = 'missing' | 'stale' | 'other-installation';

/** A target in the live status, compared with the release that Git gives it. */
export interface Observation {
  readonly state: 'healthy' | 'updating' | 'failed' | Blindness;
  /** In a few words. */
  readonly summary: string;
  /** For a healthy target, when it became so. For a stale one, when it was last looked at. In milliseconds. */
  readonly since?: number;
  /** For a target that is healthy or has failed, when its controller last saw that. */
  readonly seenAt?: number;
  /** If it is syncing, the command that stops that. */
  readonly stopCommand?: string;
  /** The controller does not have the change from Git yet. */
  readonly isUnapplied?: boolean;
  /** It has applied what Git gives it, and has no update to come. It need not be healthy. */
  readonly isSettled?: boolean;
  /** The commit or version that each of its sources has resolved to. */
  readonly revisions?: readonly string[];
  readonly causes?: () => readonly Cause[];
}

export function isBlind({ state }: Observation): boolean {
  return state === 'missing' || state === 'stale' || state === 'other-installation';
}

/** Where one part of a source comes from. */
export interface Origin {
  readonly url: string;
  readonly revision: string;
  /** The revision is a branch or a range, so a release needs what it has resolved to. */
  readonly isMoving: boolean;
  readonly isGit: boolean;
}

/** A set, or one component of a stack, that another unit's releases wait for. */
export interface AwaitedSource {
  /** The key of its unit, `kind/namespace/name`. */
  readonly unit: string;
  /** The name of the component. It is empty for a set. */
  readonly component: string;
}

/** The source of a set, or of one component of a stack, as it is declared now. */
export interface DeclaredSource {
  /** The name that it has as a release. */
  readonly name: string;
  /** The source. Synth stores only its repositories and revisions. */
  readonly runs: Data;
  /**
   * In a stack, the components that it depends on directly.
   * @default it depends on nothing
   */
  readonly dependsOn?: readonly string[];
  /**
   * What it depends on directly in other units.
   * @default it depends on no other unit
   */
  readonly awaits?: readonly AwaitedSource[];
}

type Sources = Readonly<Record<string, DeclaredSource>>;

/** The components that one depends on, at any depth. */
export function dependenciesOf(sources: Sources, component: string): string[] {
  return [...reachable([component], (name) => sources[name]?.dependsOn)].slice(1);
}

/** The components that one depends on, and those that depend on it. */
export function relativesOf(sources: Sources, component: string): string[] {
  const dependents = Object.keys(sources).filter((name) => dependenciesOf(sources, name).includes(component));
  return [...dependenciesOf(sources, component), ...dependents];
}

/** One source of another unit that a component waits for. */
export interface Awaited {
  /** Such as `addons/ingress`. */
  readonly name: string;
  readonly component: string;
  /** It is absent if the output no longer has that unit with releases. */
  readonly unit?: ReleasedUnit<SourceReleasing>;
}

/** The cluster on which a target waits for the targets of other units. */
export function clusterKeyOf({ cluster, place }: Member): string {
  return cluster?.() || place;
}

/** What one target runs before `promote --init`. */
export interface Takeover {
  /** The name of its release, if the unit already has releases. Otherwise `runs` is its source. */
  readonly release?: string;
  readonly runs?: Data;
  readonly observation?: Observation;
  /** Git does not have it yet, so it runs nothing. */
  readonly isNew?: boolean;
}

/** A new step, and the old step that its targets were in. */
export interface StepHeir {
  readonly from: string;
  readonly to: string;
  /** The old step no longer exists. */
  readonly isGone: boolean;
}

interface Releasing extends StoredRecord {
  readonly steps: readonly DeclaredStep[];
  /** If no controller reads its manifest from Git, a clause that says so. */
  readonly whyAppliedByHand?: string;
  /** Whether the file has the unit, with all its steps and components. */
  isInitialized(): boolean;
  /** Its targets, sorted by name. With `live`, those that only the status has are among them. */
  members(live?: Live): readonly Member[];
  /** `release` is what Git gives the target. */
  observe(member: Member, release: string, live: Live): Observation;
}

/** For an engine that runs on each target the frozen source which releases.yaml gives it. */
export interface SourceReleasing extends Releasing {
  readonly keeps: 'sources';
  /** By component. */
  readonly sources: Sources;
  /** What a component depends on in other units, together with what those depend on in their own stack. */
  awaitedBy(component: string): readonly Awaited[];
  originsOf(runs: Data): Origin[];
  /** The source and its name as a release. `revisions` replace those that move. */
  freeze(runs: Data, revisions?: readonly string[]): Pick<DeclaredSource, 'name' | 'runs'>;
  /** The source with what it has for single steps given to their heirs. */
  withStepsPassedOn(runs: Data, heirs: readonly StepHeir[]): Data;
  /** Whether a source has a folder for each step, so that other steps make it another release. */
  hasStepFolders(runs: Data): boolean;
  /** The files and folders that a component reads from one of its Git repositories. Undefined means any file. */
  pathsReadBy(component: string, url: string, files: Tree): readonly string[] | undefined;
  /**
   * What a target of `step`, or without one the step itself, runs in `committed`, which is this unit as Git has it.
   * If Git does not have the unit or the component, it is what is declared for the step.
   */
  takeOver(committed: Unit | undefined, component: string, step: string, member?: Member, live?: Live): Takeover;
  /** The fields of a target's spec that no release freezes, and that decide what it deploys or where. */
  unfrozenPartOf(spec: object): unknown;
  /** The first target that the manifests do not give what releases.yaml says, and why. */
  findMismatch(): string | undefined;
  /** The targets that `committed` gives another source, apart from a commit in place of a branch. */
  changedSince(committed: Unit): string[];
}

/** For an engine whose controller keeps the order itself, so that releases.yaml only opens its gates. */
export interface GateReleasing extends Releasing {
  readonly keeps: 'approvals';
  /** The digest of what is declared now. */
  readonly digest: string;
  /** The digests that the unit's own `approved` has, by step. */
  readonly approvedInSource: Readonly<Record<string, string>>;
  /** The first gate that would be closed with this record. */
  gateWith(record: UnitRecord): PendingGate | undefined;
  /** How many of a step's `size` targets may be unfinished. */
  toleranceOf(step: DeclaredStep, size: number): number;
  /** Whether `committed`, which is this unit as Git has it, deploys the same. */
  isSameReleaseAs(committed: Unit): boolean;
  /** The test that keeps `members` out of the steps. They were selected by `requirements`, or else by name. */
  exclusionOf(
    members: readonly Member[],
    requirements: readonly LabelSelectorRequirement[],
  ): Known<LabelSelectorRequirement>;
}

export type UnitReleasing = SourceReleasing | GateReleasing;

export interface ReleasedUnit<R extends UnitReleasing = UnitReleasing> extends Unit {
  readonly releasing: R;
}

export function isReleased(unit: Unit): unit is ReleasedUnit {
  return unit.releasing !== undefined;
}

export function keepsSources(unit: Unit): unit is ReleasedUnit<SourceReleasing> {
  return unit.releasing?.keeps === 'sources';
}

export function keepsApprovals(unit: Unit): unit is ReleasedUnit<GateReleasing> {
  return unit.releasing?.keeps === 'approvals';
}
