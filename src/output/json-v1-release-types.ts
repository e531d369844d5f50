// The JSON of the commands about releases. It is a promise, so fields are only ever added.

import type { Finding } from '../base/finding';

/** Some targets go from one release to another. */
export interface ReleasePromotion {
  /** The name of the unit, or for a stack `STACK/COMPONENT`. */
  readonly name: string;
  /** The releases that they had. On Fleet that is not known, so the list is empty. */
  readonly from: readonly string[];
  /** The release that they get. On Fleet it is a digest. */
  readonly to: string;
  /** The Applications, or on Fleet the clusters. */
  readonly targets: readonly string[];
  /** How many targets are left that should get it. */
  readonly remaining: number;
  /** They go back from a release that was rolled back. */
  readonly rollback?: boolean;
  /** All that as a sentence. */
  readonly message: string;
}

/** A source that is declared, and that no target gets until it is promoted. */
export interface ReleaseDeclaration {
  /** The name of the unit, or for a stack `STACK/COMPONENT`. */
  readonly name: string;
  /** The name that it has as a release. */
  readonly release: string;
  /** In a diff: what was declared before. */
  readonly previous?: string;
  /** The step that gets it first. It is absent if that step has it already, as after a revert. */
  readonly step?: string;
  /** The Applications of that step. */
  readonly targets: readonly string[];
  /** All that as a sentence. */
  readonly message: string;
}

/** A promotion that a command makes. */
export interface ReleaseMove extends ReleasePromotion {
  /** The step that the targets are in. */
  readonly step: string;
}

/** What a controller says is wrong. */
export interface ReleaseCause {
  /** The objects that have this cause. */
  readonly subjects: readonly string[];
  /** The cause, as the first of them has it. */
  readonly message: string;
  /** When it began, such as `2027-01-05T09:30:00Z`. */
  readonly since?: string;
  /** The command to run next. */
  readonly next?: string;
}

/** Why a release does not go on. */
export interface ReleaseWait {
  /** The name of the unit, or for a stack `STACK/COMPONENT`. */
  readonly name: string;
  /** The kind of reason. Later versions may add more. */
  readonly reason:
    | 'empty-status'
    | 'stale-status'
    | 'other-installation'
    | 'missing'
    | 'updating'
    | 'failed'
    | 'soak'
    | 'gate'
    | 'dependency'
    | 'held'
    | 'rolled-back'
    | 'unknown-commit'
    | 'unknown-targets'
    | 'needs-status';
  /** The reason as a sentence. */
  readonly message: string;
  /** The step at which it waits. It is absent if the reason is about the whole unit. */
  readonly step?: string;
  /** The release that waits, if that is known. */
  readonly release?: string;
  /** The targets that it is about. */
  readonly targets: readonly string[];
  /** What their controller says about them. */
  readonly causes: readonly ReleaseCause[];
  /** What to do next. */
  readonly next?: string;
}

/** What `waves promote`, `rollback`, `hold` and `resume` print with `--format json`. */
export interface ReleaseResult {
  /** The targets that get another release. */
  readonly moves: readonly ReleaseMove[];
  /** What keeps releases from going further. */
  readonly waits: readonly ReleaseWait[];
  /** What was recorded without moving a target, such as an approval, and what you should know. */
  readonly notes: readonly string[];
  /** The releases files that were changed, or in a dry run would be. */
  readonly files: readonly string[];
  /** Whether synth ran without an error, so that the output matches those files. */
  readonly written: boolean;
  /** The findings of that synth. */
  readonly findings: readonly Finding[];
}

/** One step of a unit, or of one component of a stack. */
export interface StatusStep {
  /** The name of the step. */
  readonly name: string;
  /** In a stack with releases, the component. */
  readonly component?: string;
  /** Its targets. */
  readonly targets: readonly string[];
  /** The releases that Git gives them. It is empty without releases, and behind a closed gate on Fleet. */
  readonly releases: readonly {
    /** The name of the release. */
    readonly release: string;
    /** The targets that have it. */
    readonly targets: readonly string[];
  }[];
  /** It runs the source as declared. */
  readonly followsSource?: boolean;
  /** With live status: the targets that are healthy on what Git gives them. */
  readonly healthy?: readonly string[];
  /** With live status: those that are updating, or have failed. */
  readonly unhealthy?: readonly string[];
  /** With live status: those that wait for their turn, or for the controller to read the last commit. */
  readonly waiting?: readonly string[];
  /** With live status: those that it lacks, or for which it is stale. */
  readonly unknown?: readonly string[];
}

/** One `waves hold`. */
export interface StatusHold {
  /** The selector that was given. */
  readonly clusters: string;
  /** Why the targets are held. */
  readonly reason: string;
  /** When the hold began. */
  readonly since: string;
  /** The held targets. */
  readonly targets: readonly string[];
}

/** Where one unit stands. */
export interface StatusUnit {
  /** A root is an `AppOfApps`. */
  readonly kind: 'ApplicationSet' | 'AppOfApps' | 'Application' | 'FleetBundle' | 'Rollout';
  /** The name of the object or bundle. */
  readonly name: string;
  /** Its namespace, or a bundle's workspace. */
  readonly namespace?: string;
  /** Its steps. In a stack with releases, those of each component. */
  readonly steps: readonly StatusStep[];
  /** Its holds. */
  readonly holds: readonly StatusHold[];
  /** The targets that the status has and the inventory lacks. */
  readonly unlisted: readonly string[];
  /** The declared sources that the first step does not have yet. It is absent if there are none. */
  readonly declared?: readonly ReleaseDeclaration[];
  /** The moves that `waves promote` would make now. */
  readonly ready: readonly ReleaseMove[];
  /** What `waves promote` would wait for. */
  readonly waits: readonly ReleaseWait[];
  /** What else is wrong. */
  readonly causes: readonly ReleaseCause[];
  /** It will not go on until a person corrects something. A gate does not count, nor an update of under ten minutes. */
  readonly stuck: boolean;
  /** With live status: whether that has anything about the unit. */
  readonly inStatus?: boolean;
}

/** What `waves status --format json` prints. */
export interface StatusResult {
  /** Sorted by kind and name. */
  readonly units: readonly StatusUnit[];
}
