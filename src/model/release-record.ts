// The format of releases.yaml. Its schema is generated from these types.

import type { LabelSelectorRequirement } from '../kube/types';

/** Which release each step runs. Only `waves promote`, `rollback`, `hold` and `resume` write this file. */
export interface ReleasesFile {
  /** The version of this file's format. */
  version: number;
  /**
   * Each set, stack and bundle that has releases, by `kind/namespace/name`.
   * @default no unit has been initialized
   */
  units?: Record<string, UnitRecord>;
}

/** The releases of one source: that of a set, or of one component of a stack. */
export interface TrackRecord {
  /**
   * The releases that are in use, by name. A name ends with a hash of what the release runs.
   * @default no releases
   */
  releases?: Record<string, Release>;
  /**
   * What each step runs, by the name of the step. A first step that runs the source as declared has no entry.
   * @default no step has been initialized
   */
  steps?: Record<string, StepRecord>;
  /**
   * The releases, or on Fleet the digests, that were rolled back. They are not promoted again.
   * @default nothing was rolled back
   */
  rolledBack?: string[];
}

/** What the file keeps about one set, stack or bundle. */
export interface UnitRecord extends TrackRecord {
  /**
   * In a stack, the releases of each component.
   * @default it is not a stack
   */
  components?: Record<string, TrackRecord>;
  /**
   * On Fleet, the digests that a person has approved for each gate, oldest first.
   * @default nothing has been approved
   */
  approved?: Record<string, string[]>;
  /**
   * On Fleet, the digests that have been ready in each step for as long as its `soak`, oldest first.
   * @default nothing has soaked
   */
  soaked?: Record<string, string[]>;
  /**
   * On Fleet, the digests that skipped a soak or a gate, with the flag that allowed it.
   * @default no digest has skipped one
   */
  skipped?: Record<string, 'unchecked' | 'all-at-once'>;
  /**
   * On Fleet, the step that is soaking now.
   * @default no step is soaking
   */
  soaking?: {
    /** The name of the step. */
    step: string;
    /** The digest that it is ready on. */
    digest: string;
    /** When `waves promote` first saw that. */
    since: string;
  };
  /**
   * The targets that stay on what they run.
   * @default no target is held
   */
  holds?: HoldRecord[];
}

/**
 * How a release came to a step. `declared`: the step ran the source. `initial`: `--init` found it there. `checked`: the
 * status showed that the earlier steps were healthy on it. `unchecked` and `all-at-once`: those flags were given.
 */
export type Arrival = 'declared' | 'initial' | 'checked' | 'unchecked' | 'all-at-once';

/** One frozen source. */
export interface Release {
  /** A newer release has a higher number. */
  number: number;
  /** The source, with a commit or a version in place of each branch and range. */
  runs: Record<string, unknown>;
  /**
   * The name of the declared source that it is a copy of, if a branch or a range was replaced.
   * @default it is the declared source itself
   */
  frozenFrom?: string;
  /**
   * For a branch or a range, when the first step was seen on it. An older status cannot name a newer release.
   * @default no status has shown that
   */
  seen?: string;
  /**
   * How it came to each step that has had it.
   * @default no step has had it
   */
  reached?: Record<string, Arrival>;
  /**
   * The steps that have finished it, so that it may go on.
   * @default no step has finished it
   */
  passed?: string[];
  /**
   * The steps in which it failed after it had passed them, with the time. An older status cannot pass it again.
   * @default it has not failed after it had passed
   */
  failed?: Record<string, string>;
  /**
   * The gates at which a person has approved it.
   * @default it has no approval
   */
  approved?: string[];
}

/** What the targets of one step run. */
export interface StepRecord {
  /** The release of every target that is not in a batch or held. A cluster that joins the step gets it too. */
  release: string;
  /**
   * When the last target was given that release, such as `2027-01-05T09:30:00Z`.
   * @default `--init` found it there
   */
  since?: string;
  /**
   * The release that a rollback returns to.
   * @default there is none
   */
  previous?: string;
  /**
   * The release that is on its way through the step.
   * @default none is on its way
   */
  next?: string;
  /**
   * The targets that are ahead of `release`, or behind it.
   * @default all targets run `release`
   */
  batches?: Batch[];
}

/** Targets that were given a release together. */
export interface Batch {
  /** The name of the release. */
  release: string;
  /**
   * When they were given it.
   * @default it is not known
   */
  since?: string;
  /** The names of the targets. */
  targets: string[];
}

/** One `waves hold`. */
export interface HoldRecord {
  /** The selector that was given. */
  clusters: string;
  /** Why they are held. */
  reason: string;
  /** When the hold began. */
  since: string;
  /**
   * On Argo CD, the names of the held Applications, by the release that they stay on.
   * @default it is a hold on Fleet
   */
  targets?: Record<string, string[]>;
  /**
   * On Fleet, the test that keeps the held clusters out of every partition.
   * @default it is a hold on Argo CD
   */
  unless?: LabelSelectorRequirement;
}
