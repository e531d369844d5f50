import type { Selector } from '../src/kube/types';

/**
 * Selects dependencies at synth, among the constructs under the same outermost root, in the same stack, or in the same
 * Fleet workspace. A construct must match both `labels` and `names`. A selector that matches its own construct is a cycle.
 */
export interface DependencySelector {
  /**
   * The labels that a dependency must have.
   * @default any labels, and then `names` is required
   */
  readonly labels?: Selector;
  /**
   * Names or globs, one of which a dependency's name must match. A glob may use `*`, `?`, `[a-c]`, `[!a]` and `{a,b}`.
   * @default any name, and then `labels` is required
   */
  readonly names?: readonly string[];
  /**
   * Makes it an error if nothing matches.
   * @default false, so it is a warning
   */
  readonly blockOnEmpty?: boolean;
}
