import type { Site } from '../../base/position';
import type { Step } from '../../model/step';
import type { UnitOutline } from '../../model/unit';

/** The facts about a Rollout that only the Argo Rollouts engine reads. */
export interface RolloutDetail {
  /** The number of pods that its steps are given for. With autoscalers, that is the lowest minimum. */
  readonly replicas: number;
  /** Set if it has an autoscaler. The lowest minimum is first. */
  readonly scalings?: readonly Scaling[];
}

/** The steps of a Rollout that has a certain number of pods. */
export interface Size {
  readonly replicas: number;
  readonly steps: readonly PodStep[];
}

/** One way in which a Rollout is scaled. There are several if overlays or targets add different autoscalers to it. */
export interface Scaling {
  /** It is absent for the targets that deploy the Rollout without one. `at` is the place of its minimum. */
  readonly autoscaler?: {
    readonly kind: string;
    readonly name: string;
    readonly minimumField: string;
    readonly at: Site;
  };
  /** The targets or kustomizations that it applies to, if they are known. */
  readonly deployers: readonly string[];
  /** The files do not prove these numbers. */
  readonly isGuess: boolean;
  readonly minimum: Size;
  readonly maximum: Size;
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
  /** The same for the report, with names in quotes. It is not in the JSON. */
  readonly nextText?: string;
  /** Whether `followedBy` includes a pause that only a person can end. */
  readonly pauses?: boolean;
  /** With an autoscaler: the same step with the most pods. It is not in the JSON. */
  readonly atMaximum?: StepPods;
}

export type RolloutOutline = UnitOutline<RolloutDetail, StepPods>;
export type PodStep = Step<StepPods>;

/** A count with the fewest pods and with the most: `2`, or `2 to 6`. */
export function rangeText(lowest: number, highest: number = lowest): string {
  return lowest === highest ? String(lowest) : `${lowest} to ${highest}`;
}

/** The steps of a Rollout that stand for a `setWeight`. That is either all of them or none. */
export function weightedStepsOf({ steps }: Pick<Size, 'steps'>): readonly PodStep[] {
  return steps.filter(({ detail }) => detail.weight !== undefined);
}
