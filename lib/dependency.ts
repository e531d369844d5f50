import type { LabelSelector } from '../src/kube/types';
import type { Selector } from '../src/model/strategy';

/** What an Application can depend on. */
export interface IApplication {
  readonly kind: 'Application' | 'ApplicationSet';
  readonly name: string;
}

/** What a bundle can depend on. */
export interface IFleetBundle {
  readonly kind: 'FleetBundle';
  readonly name: string;
}

/**
 * Picks dependencies at synth, among everything under the same outermost root or in the same Fleet workspace.
 * `labels` and `names` must both hold. A selector that matches its own construct is a cycle.
 */
export interface DependencySelector {
  readonly labels?: Selector;
  /** Any of these globs: `*`, `?`, `[a-c]`, `[!a]` and `{a,b}`. */
  readonly names?: readonly string[];
  /**
   * Makes it an error, and not a warning, if nothing matches.
   * @default false
   */
  readonly blockOnEmpty?: boolean;
}

export type ApplicationDependency = IApplication | DependencySelector;

export type BundleState = 'Ready' | 'NotReady' | 'Pending' | 'OutOfSync' | 'Modified' | 'WaitApplied' | 'ErrApplied';

export interface BundleDependencyOptions extends DependencySelector {
  /** One bundle, in place of `labels` and `names`. */
  readonly bundle?: IFleetBundle;
  /** Fleet's own selector, which it evaluates on each cluster. It is emitted as it is. */
  readonly selector?: LabelSelector;
  /**
   * The states of the dependency in which this bundle may be deployed.
   * @default ['Ready'], so that drift in the dependency blocks this bundle
   */
  readonly acceptedStates?: readonly BundleState[];
}

export type BundleDependency = IFleetBundle | BundleDependencyOptions;
