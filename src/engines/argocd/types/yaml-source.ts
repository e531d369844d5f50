import type { Integer, IntOrString, KubernetesObject, LabelSelector } from '../../../kube/types';
import type { ApplicationSpec } from './application';
import type { ApplicationSetSpec, ApplicationSetStrategy, RollingSyncStep } from './application-set';

/** The Applications that must be synced and healthy first. Synth turns this into sync waves. */
export interface DependsOn {
  /** Selects Applications with the same namespace and project. One that matches any entry is a dependency. */
  selectors: {
    /**
     * The labels that a dependency must have.
     * @default any labels
     */
    labelSelector?: LabelSelector;
    /**
     * Names or globs, one of which a dependency's name must match.
     * @default any name
     */
    namePattern?: string[];
  }[];
  /**
   * Makes it an error if none of the selectors matches anything.
   * @default false, so it is a warning
   */
  blockOnEmpty?: boolean;
  /**
   * A delay in seconds. It has no effect, because sync waves already provide this delay.
   * @default no delay
   */
  syncDelay?: Integer;
  /**
   * A timeout in seconds. It has no effect, because a sync wave has no timeout.
   * @default no timeout
   */
  timeout?: Integer;
}

/** The spec of an Application, with the field that the YAML source adds. */
export interface SourceApplicationSpec extends ApplicationSpec {
  /**
   * The Applications that must be synced and healthy first.
   * @default it waits for nothing
   */
  dependsOn?: DependsOn;
}

/** An Application in the YAML source. */
export interface SourceApplication extends KubernetesObject {
  /** What it deploys, where, and after what. */
  spec: SourceApplicationSpec;
}

/** A step of RollingSync, with the fields that the YAML source adds. */
export interface SourceStep extends RollingSyncStep {
  /**
   * Names the step in plans, approvals and releases.yaml.
   * @default its number, from 1
   */
  name?: string;
  /**
   * Makes the step a gate, as `maxUpdate: 0` does. With `releases`, the step can then have a limit too.
   * @default false
   */
  manual?: boolean;
  /**
   * How long the step must have been healthy on a release before the next step gets it, such as `30m`. It needs `releases`.
   * @default the next step starts at once
   */
  soak?: string;
  /**
   * How many of the step's Applications may be unfinished when the next step starts. It needs `releases`.
   * @default 0
   */
  tolerate?: IntOrString;
}

/** A strategy in Argo CD's own form, whose steps may have the fields that the YAML source adds. */
export interface StrategyWithSourceSteps extends ApplicationSetStrategy {
  /**
   * The settings for `RollingSync`.
   * @default no steps
   */
  rollingSync?: {
    /**
     * The steps, in order.
     * @default no steps
     */
    steps?: SourceStep[];
  };
}

/** Argo CD's own strategy, or a reference to a RolloutStrategy. */
export interface StrategyReference extends StrategyWithSourceSteps {
  /**
   * `RollingSync`, `AllAtOnce`, or `RolloutStrategy` to use the one that `name` gives.
   * @default `AllAtOnce`
   */
  type?: string;
  /**
   * With `type: RolloutStrategy`, the name of that RolloutStrategy.
   * @default the strategy is written here
   */
  name?: string;
}

/** The spec of an ApplicationSet, whose strategy may refer to a RolloutStrategy. */
export interface SourceApplicationSetSpec extends ApplicationSetSpec {
  /**
   * The order in which the Applications are updated.
   * @default all at once
   */
  strategy?: StrategyReference;
  /**
   * Holds the order of the steps in Git, in place of RollingSync.
   * @default RollingSync orders the steps
   */
  releases?: {
    /** The file that says which release each step runs, relative to the root of the repository. */
    file: string;
  };
}

/** An ApplicationSet in the YAML source. */
export interface SourceApplicationSet extends KubernetesObject {
  /** Which Applications it generates, and how it updates them. */
  spec: SourceApplicationSetSpec;
}

/** A strategy in Argo CD's own form, with a description. */
export interface SourceStrategySpec extends StrategyWithSourceSteps {
  /**
   * Text that `waves plan` shows with the steps.
   * @default no description
   */
  description?: string;
}

/** A RolloutStrategy, which the ApplicationSets of the YAML source can share. It is not deployed. */
export interface SourceStrategy extends KubernetesObject {
  /** The strategy that synth copies into each set that refers to it. */
  spec: SourceStrategySpec;
}
