import type { Step } from '../../model/step';
import type { UnitOutline } from '../../model/unit';

/** The facts about a Rollout that only the Argo Rollouts engine reads. */
export interface RolloutDetail {
  readonly replicas: number;
}

/** The pods and traffic of one step. Released JSON has these names. */
export interface StepPods {
  /** Its `setWeight`. It is absent for a blue/green, and for a canary without any `setWeight`. */
  readonly weight?: number;
  /** The pods on the new version, and those on the old. */
  readonly canary: number;
  readonly stable: number;
  /** The percentage of traffic that the new version really gets. */
  readonly share: number;
  /** The fewest available canary pods that let the step finish, or null if it can never finish. */
  readonly proceedAt: number | null;
  /** With a progress threshold: the fewest available pods that let a canary without traffic routing proceed while it still grows. */
  readonly earliestAt?: number;
  /** What the canary does before its first weight. */
  readonly precededBy?: readonly string[];
  /** What it does before the next step. */
  readonly followedBy?: readonly string[];
  /** Whether `followedBy` includes a pause that only a person can end. */
  readonly pauses?: boolean;
}

export type RolloutOutline = UnitOutline<RolloutDetail, StepPods>;
export type PodStep = Step<StepPods>;

/** The steps of a Rollout that stand for a `setWeight`. That is either all of them or none. */
export function weightedStepsOf({ steps }: RolloutOutline): readonly PodStep[] {
  return steps.filter(({ detail }) => detail.weight !== undefined);
}
