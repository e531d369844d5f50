/** A target as a cluster reports it. */
export interface TargetStatus {
  /** It is healthy on the version that it was given. */
  readonly isDone: boolean;
  /** That version may be an old one, so it may still be waiting for its turn. */
  readonly mayBeOutdated?: boolean;
  /** It takes one of its step's slots. */
  readonly isInFlight: boolean;
  /** In the engine's own words. */
  readonly state: string;
  readonly detail?: string;
}

/** Finds one target of a unit in what `kubectl get` printed. */
export type StatusReader = (
  unit: { readonly name: string; readonly namespace?: string },
  target: string,
) => TargetStatus | undefined;
