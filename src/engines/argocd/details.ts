/** What only Argo CD's own code knows about a set. */
export interface SetDetail {
  /** Progressive syncs are off in this installation, so no set follows its steps. */
  readonly isRollingOff: boolean;
  /** It declares steps, which it does not follow for that reason. */
  readonly ignoresSteps: boolean;
}

/** What only Argo CD's own code knows about a root. */
export interface RootDetail {
  /** The root is one of its own children, and waits for itself. */
  readonly awaitsItself: boolean;
  /** Argo CD has no health check for Applications in this installation. */
  readonly lacksHealthCheck: boolean;
  /** Its health check for Applications passes one that has not synced yet. */
  readonly ignoresSyncStatus: boolean;
}
