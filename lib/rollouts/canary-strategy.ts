import type { Duration } from 'cdk8s';
import { Construct } from 'constructs';
import { defined } from '../../src/base/data';
import { durationText } from '../../src/base/duration';
import { at } from '../../src/base/position';
import { lowerThreshold } from '../../src/engines/rollouts/lower';
import type { CanaryActions, CanaryOptions, CanaryStepSpec } from '../../src/engines/rollouts/types/rollout';
import { Declaration } from '../internal/declaration';
import { snapshot } from '../internal/snapshot';
import { POD_STRATEGY } from './pod-strategy';

export interface CanaryStep extends Readonly<CanaryActions> {
  /** Without a duration it lasts until a person promotes the Rollout. A number is seconds. */
  readonly pause?: { readonly duration?: Duration | string | number } | (Duration & { readonly duration?: undefined });
}

export interface CanaryStrategyProps extends Readonly<CanaryOptions> {
  readonly steps?: readonly CanaryStep[];
  /**
   * How many of a step's canary pods must be available for it to go on: a percentage, or a number of pods.
   * It needs Argo Rollouts 1.9.
   * @default all of them
   */
  readonly progressThreshold?: `${number}%` | number;
}

function isDuration(value: unknown): value is Duration {
  return typeof Object(value).toSeconds === 'function';
}

function lowerStep(step: CanaryStep): CanaryStepSpec {
  const { pause } = step;
  const duration = isDuration(pause) ? pause : pause?.duration;
  return isDuration(duration)
    ? {
        ...step,
        pause: { duration: durationText(duration.toSeconds({ integral: false })).replace(/(?<=\D)(0m)?0s$/, '') },
      }
    : (step as CanaryStepSpec);
}

/** Weights, pauses, analysis and traffic routing, for any number of Rollouts. It emits nothing itself. */
export class CanaryStrategy extends Construct {
  readonly type = 'canary';

  constructor(scope: Construct, id: string, props: CanaryStrategyProps) {
    super(scope, id);
    const { steps, progressThreshold, ...options } = snapshot(props);
    const declaration = new Declaration(`CanaryStrategy ${id}`);
    POD_STRATEGY.set(this, {
      declaration,
      lower: (complain) => {
        const threshold =
          progressThreshold === undefined
            ? undefined
            : lowerThreshold(progressThreshold, options, at(declaration), complain);
        return { canary: defined({ replicaProgressThreshold: threshold, ...options, steps: steps?.map(lowerStep) }) };
      },
    });
  }
}
