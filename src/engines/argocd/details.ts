/** What only Argo CD's own code knows about a set. */
export interface SetDetail {
  /** Progressive syncs are off in this installation, so no set follows its steps. */
  readonly isRollingOff: boolean;
}

/** What only Argo CD's own code knows about a root. */
export interface RootDetail {
  /** The root is one of its own children, and waits for itself. */
  readonly awaitsItself: boolean;
}
