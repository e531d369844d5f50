import { Construct } from 'constructs';
import type { BlueGreenOptions, BlueGreenSpec } from '../../src/engines/rollouts/types/rollout';
import { checkedId, Declaration } from '../internal/declaration';
import { copyProps } from '../internal/props';
import { declarePodStrategy } from './pod-strategy';

/** The props of a `BlueGreenStrategy`. Every field of a Rollout's `blueGreen` is one of them. */
export interface BlueGreenStrategyProps extends Readonly<BlueGreenOptions> {
  /**
   * The Service that gets the real traffic. A Rollout's `services.active` replaces it.
   * @default the name of each Rollout
   */
  readonly activeService?: string;
}

/**
 * Runs the new version beside the old one, and then switches a Service to it. Any number of Rollouts can share one. It
 * writes no manifest of its own.
 */
export class BlueGreenStrategy extends Construct {
  /** The field of a Rollout's `strategy` that it fills. */
  readonly type = 'blueGreen';

  constructor(scope: Construct, id: string, props: BlueGreenStrategyProps = {}) {
    super(scope, checkedId('BlueGreenStrategy', id));
    const blueGreen = copyProps(props) as BlueGreenSpec;
    const declaration = new Declaration(`BlueGreenStrategy ${id}`);
    declarePodStrategy(this, { declaration, lower: () => ({ blueGreen }) });
  }
}
