import type { Document } from '../kube/manifest';

/** What `kubectl get` printed, and how to judge its age. Times are in milliseconds. */
export interface Live {
  readonly documents: readonly Document[];
  /** The objects of the repository, for settings that the status lacks. */
  readonly declared: () => readonly Document[];
  readonly now: number;
  /** When the file was written. For stdin it is now. */
  readonly savedAt: number;
  /** An object that its controller has not looked at for longer than this is stale. */
  readonly maxAge: number;
}

/** A reason, in a controller's own words, why something does not go on. */
export interface Cause {
  /** The name of the object that it is about. */
  readonly subject: string;
  /** It follows that name in a sentence. */
  readonly message: string;
  /** When it began, in milliseconds. */
  readonly since?: number;
  /** It is a normal part of an update, and is a fault only if it lasts. */
  readonly isTransient?: boolean;
  /** The command to run next, and perhaps when. */
  readonly next?: string;
}

/** A target as a cluster reports it. */
export interface TargetStatus {
  /** It is healthy on the version that it was given. */
  readonly isDone: boolean;
  /** That version may be an old one, so it may still be waiting for its turn. */
  readonly mayBeOutdated?: boolean;
  /** It is certainly on an old version, because the unit has not applied the new one. */
  readonly isBehind?: boolean;
  /** It takes one of its step's slots. */
  readonly isInFlight: boolean;
  /** In the engine's own words. */
  readonly state: string;
  readonly detail?: string;
  readonly causes?: () => readonly Cause[];
}

/** The name and namespace of a unit. */
export interface UnitName {
  readonly name: string;
  readonly namespace?: string;
}

/** Finds one target of a unit in what `kubectl get` printed. */
export type StatusReader = (unit: UnitName, target: string) => TargetStatus | undefined;

/** Finds what the status says against the object of a unit itself. It is undefined if the status lacks the object. */
export type CauseReader = (unit: UnitName) => readonly Cause[] | undefined;

/** A target that the status has, and the manifests do not give. */
export interface UnlistedTarget {
  readonly name: string;
  /** The index of the step that selects it, or -1. */
  readonly step: number;
}
