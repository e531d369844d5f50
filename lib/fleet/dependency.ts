import type { LabelSelector } from '../../src/kube/types';
import type { DependencySelector } from '../dependency';

/** A bundle that another bundle can depend on: a `FleetBundle`, or the result of `FleetBundle.fromName`. */
export interface IFleetBundle {
  /** Distinguishes a bundle from an Application. */
  readonly kind: 'FleetBundle';
  /** The name of the bundle. */
  readonly name: string;
}

/** The state of a bundle on one cluster, as Fleet reports it. */
export type BundleState = 'Ready' | 'NotReady' | 'Pending' | 'OutOfSync' | 'Modified' | 'WaitApplied' | 'ErrApplied';

/** A dependency of a bundle, with options. Give `bundle`, `selector`, or `labels` and `names`. */
export interface BundleDependencyOptions extends DependencySelector {
  /**
   * The one bundle to wait for.
   * @default the bundles that `selector`, or `labels` and `names`, select
   */
  readonly bundle?: IFleetBundle;
  /**
   * Fleet's own selector over the labels of bundles. It is written unchanged, and Fleet evaluates it on each cluster.
   * @default synth writes the name of each dependency
   */
  readonly selector?: LabelSelector;
  /**
   * The states of the dependency in which this bundle may be deployed. It needs Fleet 0.15.
   * @default `['Ready']`, so drift in the dependency blocks this bundle
   */
  readonly acceptedStates?: readonly BundleState[];
}

/** One entry of a bundle's `dependsOn`. */
export type BundleDependency = IFleetBundle | BundleDependencyOptions;
