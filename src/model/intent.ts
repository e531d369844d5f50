import type { DeclaredStep } from './strategy';

/** Names an object across files: `kind/namespace/name`. */
export function identity(kind: string, namespace: string | undefined, name: string): string {
  return `${kind}/${namespace ?? ''}/${name}`;
}

/** A step of a Fleet bundle that is waiting for approval. */
export interface PendingGate {
  /** The name of the step. */
  readonly step: string;
  /** The digest that `approved` must have for this step. */
  readonly digest: string;
}

/** What a user declared about one object, and its manifest does not show. */
export interface Intent {
  /**
   * The objects that it depends on, each as `kind/namespace/name`.
   * @default it names no dependency directly
   */
  readonly dependsOn?: readonly string[];
  /**
   * The selectors that it depends on. Their matches are not listed here, because many objects may share one selector.
   * @default it has no such selectors
   */
  readonly dependsOnSelectors?: readonly string[];
  /**
   * The selectors of other objects that match this one.
   * @default no selector matches it
   */
  readonly selectedBy?: readonly string[];
  /**
   * The steps of its strategy.
   * @default it has no steps
   */
  readonly steps?: readonly DeclaredStep[];
  /**
   * The description of its strategy.
   * @default no description
   */
  readonly description?: string;
  /**
   * The construct path or the name of its strategy, if other objects can share that.
   * @default its strategy is inline, or it has none
   */
  readonly strategy?: string;
  /**
   * The manual step at which it waits for approval.
   * @default it waits for no approval
   */
  readonly gate?: PendingGate;
  /**
   * The rules that must not report on it: each rule's id, with the reason.
   * @default every rule applies
   */
  readonly suppressions?: Readonly<Record<string, string>>;
}
