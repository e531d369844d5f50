import type { IntOrString, KubernetesObject } from '../../../kube/types';
import type { BlueGreenSpec, CanarySpec, RolloutSpec } from './rollout';

/** A canary strategy, with the field that the YAML source adds. */
export interface SourceCanary extends CanarySpec {
  /**
   * The percentage of a step's canary pods that must be available before the next step starts: 90, or "90%".
   * @default all of them
   */
  progressThreshold?: IntOrString;
}

/** The spec of a Rollout in the YAML source. */
export interface SourceRolloutSpec extends RolloutSpec {
  /**
   * How its pods are replaced. Give either `canary` or `blueGreen`.
   * @default the controller refuses the Rollout
   */
  strategy?: {
    /**
     * Moves to the new version in steps.
     * @default it uses `blueGreen`
     */
    canary?: SourceCanary;
    /**
     * Runs the new version beside the old one, and then switches a Service to it.
     * @default it uses `canary`
     */
    blueGreen?: BlueGreenSpec;
  };
}

/** A Rollout in the YAML source. */
export interface SourceRollout extends KubernetesObject {
  /** Its pods, and how they are replaced. */
  spec: SourceRolloutSpec;
}
