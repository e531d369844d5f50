import type { Site } from '../base/position';
import { quote } from '../base/text';
import type { PendingGate } from './intent';

/** A RollingSync step, a Fleet partition, a sync wave, or one `setWeight` of a canary. `At` is how places are given. */
export interface Stage<At = Site> {
  readonly name: string;
  /** Sorted by code point. */
  readonly targets: readonly string[];
  /** How many may be in flight, as the controller computes it; null where nothing limits them. */
  readonly limit: number | null;
  /** How the limit comes about, such as "10% of 47 is 4". */
  readonly arithmetic?: string;
  /** What it selects, in words. */
  readonly selector?: string;
  /** The controller starts nothing here: a person does. */
  readonly gate?: boolean;
  /** A Fleet partition that only waits for the clusters of earlier ones. */
  readonly barrier?: boolean;
  /** The revisions of a RollingSync step, where each step has its own. */
  readonly revisions?: readonly string[];
  readonly at: At;
  /** A canary's `setWeight`, and its pods at that weight. */
  readonly weight?: number;
  readonly canary?: number;
  readonly stable?: number;
  /** The percentage of traffic that the canary really gets. */
  readonly share?: number;
  /** The fewest available canary pods that let the step finish; null if no number does. */
  readonly proceedAt?: number | null;
  /** With a progress threshold, the fewest with which a basic canary can move on while it is still growing. */
  readonly earliestAt?: number;
  /** What a canary does before its first weight. */
  readonly precededBy?: readonly string[];
  /** What a canary does before its next weight. */
  readonly followedBy?: readonly string[];
  /** One of those is a pause without an end. */
  readonly pauses?: boolean;
}

/** One entry of a bundle's `dependsOn`. */
export interface Need<At = Site> {
  /** The name or selector, as written. */
  readonly text: string;
  /** The ids of the rollouts that it matches here. */
  readonly rollouts: readonly string[];
  readonly acceptedStates: readonly string[];
  /** All that it matches are folders that yield no bundle, so it is never met. */
  readonly yieldsNoBundle?: boolean;
  readonly at: At;
}

/** A root's wait for an Application that is not its child. */
export interface ExternalWait<At = Site> {
  readonly name: string;
  /** The first step that waits for it. */
  readonly before: string;
  readonly at: At;
}

export function assumptionOf({ name }: ExternalWait<unknown>): string {
  return `${name}, which it waits for, becomes synced and healthy`;
}

/** How an update can leave the order of the steps. */
export interface Race {
  /** Targets follow a branch, or several steps share one pinned revision. */
  readonly cause: 'branch' | 'shared-pin';
  /** The targets that can then start before their turn, as far as the limits let them. */
  readonly targets: readonly string[];
  /** Some of them come after a gate. */
  readonly passesGate?: boolean;
}

/** What a controller will do with one object. It is plain data, from which the rollout can be simulated. */
export interface Rollout<At = Site> {
  /** Unique within a repository. */
  readonly id: string;
  readonly kind: 'ApplicationSet' | 'AppOfApps' | 'FleetBundle' | 'Rollout';
  readonly name: string;
  readonly namespace?: string;
  readonly file: string;
  readonly at: At;
  readonly description?: string;
  /** The construct path of a shared strategy. */
  readonly strategy?: string;
  /** In execution order. */
  readonly steps: readonly Stage<At>[];
  /** Targets in no step, which are never started. */
  readonly unmatched: readonly string[];
  /** Why the targets cannot be known offline, and what would let us know. */
  readonly unknown?: string;
  readonly remedy?: string;
  /** Why the controller would do nothing at all. */
  readonly error?: string;
  /** What the model takes for granted. */
  readonly assumptions: readonly string[];
  /** What the engine does not guarantee. */
  readonly caveats: readonly string[];
  /** Targets that the controller passes over: paused clusters, and Applications that only a person syncs. */
  readonly manual?: readonly string[];
  /** Clusters that the inventory shows as not ready. They can be started, but never apply the release. */
  readonly offline?: readonly string[];
  readonly race?: Race;

  /** Fleet's limits for the whole bundle. */
  readonly maxUnavailable?: number;
  readonly maxUnavailablePartitions?: number;
  readonly maxNew?: number;
  readonly paused?: boolean;
  /** A gate that waves holds by leaving steps out, and the clusters behind it. */
  readonly gate?: PendingGate;
  readonly awaitingApproval?: readonly string[];
  readonly dependsOn?: readonly Need<At>[];

  /** The children of a root that its next wave does not wait for. */
  readonly unawaited?: readonly string[];
  /** Nested roots that follow a branch. On an update they start at once, whatever their wave. */
  readonly independent?: readonly string[];
  /** The root is one of its own children, and waits for itself. */
  readonly awaitsItself?: boolean;
  readonly externalWaits?: readonly ExternalWait<At>[];
  /** The ids of the rollouts that children of a root begin, by child. */
  readonly nested?: Readonly<Record<string, string>>;
  /** The names that each child was declared to depend on, for a compiled root. */
  readonly declared?: Readonly<Record<string, readonly string[]>>;

  /** A canary's `replicas`. */
  readonly replicas?: number;
  /** What a Rollout does that has no `setWeight`, and so no `steps`: a blue/green, or a canary of other steps. */
  readonly unweightedSteps?: readonly Stage<At>[];
}

/** The waits that come before the step at `index`. A negative index stands for the whole rollout. */
export function waitsBefore<At>({ steps, externalWaits = [] }: Rollout<At>, index: number): ExternalWait<At>[] {
  return externalWaits.filter(({ before }) => index < 0 || steps.findIndex(({ name }) => name === before) <= index);
}

export function allStepsOf<At>({ steps, unweightedSteps }: Rollout<At>): readonly Stage<At>[] {
  return unweightedSteps ?? steps;
}

/** What each kind's targets are called. */
export const TARGET_NOUNS: Record<Rollout['kind'], string> = {
  ApplicationSet: 'Application',
  AppOfApps: 'child',
  FleetBundle: 'cluster',
  Rollout: 'pod',
};

/** Every target once, in the order in which the steps first name them. */
export function targetsOf(rollout: Rollout<unknown>): string[] {
  const { unmatched, awaitingApproval = [] } = rollout;
  const all = new Set<string>();
  for (const names of [...allStepsOf(rollout).map((step) => step.targets), awaitingApproval, unmatched])
    for (const name of names) all.add(name);
  return [...all];
}

export function isKnown({ unknown, error }: Rollout<unknown>): boolean {
  return unknown === undefined && error === undefined;
}

/** A step as people think of it: a Fleet partition and its barrier are one. */
export interface Phase<At> extends Stage<At> {
  /** Whether the next phase starts only when all of this one is done. */
  readonly barred: boolean;
  /** Whether it shares its barriers with the next, so that the two roll together. */
  readonly joinsNext: boolean;
}

export function phasesOf<At>(rollout: Rollout<At>): Phase<At>[] {
  const { kind } = rollout;
  const steps = allStepsOf(rollout);
  const phases: Phase<At>[] = [];
  // From the end: a run of partitions is barred as far back as the barriers after it cover every one of them.
  let barriers: Stage<At>[] = [];
  for (let index = steps.length - 1; index >= 0; index--) {
    const step = steps[index];
    if (step.barrier) {
      barriers = steps[index + 1]?.barrier ? [...barriers, step] : [step];
      continue;
    }
    const isAwaited = (): boolean => {
      const awaited = new Set(barriers.flatMap(({ targets }) => targets));
      return step.targets.length > 0 && step.targets.every((name) => awaited.has(name));
    };
    const barred = kind !== 'FleetBundle' || barriers.some(({ selector }) => selector === step.selector) || isAwaited();
    if (!barred) barriers = [];
    const joinsNext = barred && kind === 'FleetBundle' && !steps[index + 1]?.barrier;
    phases.push({ ...step, barred, joinsNext });
  }
  // A cluster that a barrier has waited for is done, and takes no part in later partitions that match it too.
  const done = new Set<string>();
  return phases.reverse().map((phase) => {
    const targets =
      kind === 'FleetBundle' && done.size > 0 ? phase.targets.filter((name) => !done.has(name)) : phase.targets;
    for (const name of kind === 'FleetBundle' && phase.barred ? targets : []) done.add(name);
    return { ...phase, targets };
  });
}

export function stepText({ kind }: Pick<Rollout, 'kind'>, name: string): string {
  return kind === 'AppOfApps' || kind === 'Rollout'
    ? name
    : `${kind === 'FleetBundle' ? 'partition' : 'step'} ${/^\d+$/.test(name) ? name : quote(name)}`;
}

/** A step's limit in words, or undefined where nothing limits it. */
export function limitText({ limit, arithmetic }: Stage<unknown>): string | undefined {
  if (arithmetic?.endsWith('the default') || (limit === null && !arithmetic)) return undefined;
  return limit === null ? `${arithmetic} at a time` : `${limit} at a time${arithmetic ? ` (${arithmetic})` : ''}`;
}
