// Which release is where, and with a live status what is stuck.

import { groupBy, sorted, unique } from '../base/data';
import { type DeclaredRelease, declaredReleaseOf } from '../model/declared-release';
import { NO_LIMIT } from '../model/limit';
import { NO_COMPONENT, releaseLabeller } from '../model/release-tracks';
import { isReleased, keepsSources, type Member, type ReleasedUnit, type SourceReleasing } from '../model/releasing';
import type { Cause } from '../model/status';
import type { Unit } from '../model/unit';
import { isPlanned, targetNamesOf } from '../model/unit';
import type { UnitGraph } from '../model/unit-graph';
import { type SharedCause, shareCauses } from './causes';
import type { Circumstances, Move, Wait, WaitReason } from './releases/outcome';
import { Draft } from './releases/outcome';
import { previewPromotion } from './releases/preview';
import { type Track, tracksOf } from './releases/track';
import { type Placed, placedIn } from './unit-labels';
import { causesBehind } from './why/causes';
import { type LiveStatus, liveStatusOf, withUnlisted } from './why/live-status';

/** With a live status, the targets by how they are doing. */
export interface Health {
  readonly healthy: readonly string[];
  /** They are updating, or have failed. */
  readonly unhealthy: readonly string[];
  /** They wait for their turn. */
  readonly waiting: readonly string[];
  /** The status lacks them, or is stale for them. */
  readonly unknown: readonly string[];
}

/** One step of a unit, or of one component of a stack. */
export interface StepStatus {
  readonly name: string;
  readonly component?: string;
  readonly targets: readonly string[];
  /** The releases that Git gives them, with the most widespread first. It is empty for a unit without releases. */
  readonly releases: readonly { readonly release: string; readonly targets: readonly string[] }[];
  readonly followsSource?: boolean;
  /** It follows a branch, and only a status could show whether it is ahead of the other steps. */
  readonly isAtUnknownCommit?: boolean;
  readonly health?: Health;
}

/** How a unit is doing as a whole. `absent` means that the live status has nothing about it. */
export type Standing = 'stuck' | 'moving' | 'settled' | 'absent';

export interface UnitStatus {
  readonly unit: Unit;
  readonly placed: Placed;
  readonly steps: readonly StepStatus[];
  readonly holds: readonly {
    readonly clusters: string;
    readonly reason: string;
    readonly since: number;
    readonly targets: readonly string[];
  }[];
  /** The targets that only the status has. */
  readonly unlisted: readonly string[];
  /** The declared sources that the first step does not have yet. */
  readonly declared: readonly DeclaredRelease[];
  /** What `waves promote` would do now, and what it would wait for. */
  readonly ready: readonly Move[];
  readonly waits: readonly Wait[];
  /** What is wrong, apart from the causes of those waits. */
  readonly causes: readonly SharedCause[];
  /** It will not go on until a person corrects something. A gate does not count. */
  readonly isStuck: boolean;
  /** With a live status: whether that has anything about the unit. */
  readonly isInStatus?: boolean;
}

function healthOf<T>(items: readonly T[], nameOf: (item: T) => string, stateOf: (item: T) => keyof Health): Health {
  const groups = groupBy(items, stateOf);
  const names = (state: keyof Health): string[] => (groups.get(state) ?? []).map(nameOf);
  return {
    healthy: names('healthy'),
    unhealthy: names('unhealthy'),
    waiting: names('waiting'),
    unknown: names('unknown'),
  };
}

function trackSteps(track: Track): StepStatus[] {
  const { catalogue, isChecked } = track;
  const releaseOf = (member: Member): string => (isChecked && track.releaseOf(member)) || track.givenTo(member).release;
  const inUse = unique(track.members.flat().map(releaseOf));
  const labelOf = releaseLabeller([...inUse, ...catalogue.newestFirst()]);
  const isNewestFromSameBranch = catalogue.get(catalogue.newestFirst()[0])?.frozenFrom === catalogue.declared.name;
  const stateOf = (member: Member): keyof Health => {
    const { state, isUnapplied } = track.observe(member);
    if (state === 'healthy') return state;
    if (isUnapplied) return 'waiting';
    return state === 'failed' || state === 'updating' ? 'unhealthy' : 'unknown';
  };
  return track.members.map((members, step) => {
    const groups = [...groupBy(members, releaseOf)].sort(([, a], [, b]) => b.length - a.length);
    const ofEmptyStep = track.recordOf(step)?.release ?? catalogue.declared.name;
    const releases = (groups.length > 0 ? groups : [[ofEmptyStep, []] as const]).map(([release, own]) => ({
      release: labelOf(release),
      targets: own.map(({ name }) => name),
    }));
    return {
      name: track.steps[step].name,
      component: catalogue.component === NO_COMPONENT ? undefined : catalogue.component,
      targets: members.map(({ name }) => name),
      releases,
      followsSource: track.followsSource(step),
      isAtUnknownCommit: track.followsSource(step) && !isChecked && isNewestFromSameBranch,
      health: isChecked ? healthOf(members, ({ name }) => name, stateOf) : undefined,
    };
  });
}

function sourceSteps(unit: ReleasedUnit<SourceReleasing>, circumstances: Circumstances): StepStatus[] {
  return tracksOf(new Draft(unit, circumstances), circumstances.live !== undefined).flatMap(trackSteps);
}

/** The steps of a unit whose controller keeps the order. Those behind a closed gate are among them. */
function controllerSteps(unit: Unit, live: LiveStatus | undefined): StepStatus[] {
  if (unit.type.stepsHold === 'progress') return [];
  const { releasing, closedGate } = unit;
  const behindGate = new Set(closedGate?.targets);
  const stateOf = (name: string): keyof Health => {
    const status = live?.of(unit, name);
    if (!status) return 'unknown';
    if (status.isDone)
      return status.isBehind || behindGate.has(name) ? 'waiting' : status.causes?.().length ? 'unhealthy' : 'healthy';
    return status.isInFlight || status.causes?.().length ? 'unhealthy' : 'waiting';
  };
  const steps = unit.definition().declaredSteps ?? unit.steps;
  const gate = steps.findIndex(({ name }) => name === closedGate?.step);
  return steps.map(({ name, targets }, index) => ({
    name,
    targets,
    releases:
      releasing?.keeps === 'approvals' && (gate < 0 || index < gate) ? [{ release: releasing.digest, targets }] : [],
    health: live && healthOf(targets, String, stateOf),
  }));
}

/** A source that was rolled back is among the waits. */
function unpromotedSources(unit: Unit): DeclaredRelease[] {
  if (!keepsSources(unit) || !unit.releasing.isInitialized()) return [];
  return Object.keys(unit.releasing.sources)
    .map((component) => declaredReleaseOf(unit, component))
    .filter(({ step, obstacle }) => step !== undefined && obstacle !== 'rolled-back');
}

function holdsOf({ releasing, held = [] }: Unit): UnitStatus['holds'] {
  return (releasing?.record?.holds ?? []).map(({ clusters, reason, since, targets }) => ({
    clusters,
    reason,
    since: Date.parse(since),
    targets: targets
      ? sorted(Object.values(targets).flat())
      : held.flatMap((one) => (one.reason === reason ? one.targets : [])),
  }));
}

/** Kubernetes gives a Deployment this long before it says that no progress is made. */
const PATIENCE = 10 * 60_000;
const EXPECTED_WAITS: readonly WaitReason[] = ['gate', 'soak', 'dependency', 'updating'];

function isStuck(waits: readonly Wait[], causes: readonly Cause[], now: number): boolean {
  const isFault = ({ isTransient, since = now }: Cause): boolean => !isTransient || now - since > PATIENCE;
  return (
    causes.some(isFault) || waits.some((wait) => !EXPECTED_WAITS.includes(wait.reason) || wait.causes?.some(isFault))
  );
}

/** A unit without steps is its own only target. */
function withOwnStep(unit: Unit): Unit {
  if (isPlanned(unit)) return unit;
  return {
    ...unit,
    steps: [{ name: unit.name, targets: [unit.name], limit: NO_LIMIT, at: unit.at, detail: undefined }],
  };
}

function statusOf(
  unit: Unit,
  graph: UnitGraph<Unit>,
  circumstances: Circumstances,
  live: LiveStatus | undefined,
): UnitStatus {
  const preview = isReleased(unit) ? previewPromotion(unit, circumstances) : { moves: [], waits: [] };
  const whole = live ? withUnlisted(withOwnStep(unit), live) : unit;
  const quoted = new Set(
    preview.waits.flatMap(({ causes = [] }) => causes.flatMap(({ subject, others }) => [subject, ...others])),
  );
  const held = new Set(unit.held?.flatMap(({ targets }) => targets));
  const causes = live
    ? causesBehind({ unit: withOwnStep(unit) }, graph, live).filter(
        ({ subject }) => !quoted.has(subject) && !held.has(subject),
      )
    : [];
  return {
    unit,
    placed: placedIn(graph, unit),
    steps:
      keepsSources(unit) && unit.releasing.isInitialized()
        ? sourceSteps(unit, circumstances)
        : controllerSteps(whole, live),
    holds: holdsOf(unit),
    unlisted: live?.unlistedOf(unit).map(({ name }) => name) ?? [],
    declared: unpromotedSources(unit),
    ready: preview.moves,
    waits: preview.waits,
    causes: shareCauses(causes),
    isStuck: isStuck(preview.waits, causes, circumstances.now),
    isInStatus: live && (live.causesOf(unit) !== undefined || targetNamesOf(whole).some((name) => live.of(unit, name))),
  };
}

export function statusOfUnits(
  units: readonly Unit[],
  graph: UnitGraph<Unit>,
  circumstances: Circumstances,
): UnitStatus[] {
  const live = circumstances.live && liveStatusOf(circumstances.live);
  return units.map((unit) => statusOf(unit, graph, circumstances, live));
}
