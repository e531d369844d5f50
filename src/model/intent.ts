import type { DeclaredStep } from './strategy';

/** Names an object across files: `kind/namespace/name`. */
export function identity(kind: string, namespace: string | undefined, name: string): string {
  return `${kind}/${namespace ?? ''}/${name}`;
}

/** A step of a Fleet bundle that is waiting for approval. */
export interface PendingGate {
  readonly step: string;
  /** What `approved` must name for the step to roll. */
  readonly digest: string;
}

/** What a user declared about one object, and its manifest no longer shows. */
export interface Intent {
  /** The identities of what it depends on. */
  readonly dependsOn?: readonly string[];
  /** The selectors that it depends on. Their matches are not listed here, as many objects may share one selector. */
  readonly dependsOnSelectors?: readonly string[];
  /** Those selectors of other objects that match it. */
  readonly selectedBy?: readonly string[];
  readonly steps?: readonly DeclaredStep[];
  readonly description?: string;
  /** The construct path of a strategy that other objects may share. */
  readonly strategy?: string;
  readonly gate?: PendingGate;
  /** Reasons, by the id of the rule that they suppress. */
  readonly suppressions?: Readonly<Record<string, string>>;
}
