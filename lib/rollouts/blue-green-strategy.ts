import { Construct } from 'constructs';
import type { BlueGreenOptions, BlueGreenSpec } from '../../src/engines/rollouts/types/rollout';
import { Declaration } from '../internal/declaration';
import { snapshot } from '../internal/snapshot';
import { POD_STRATEGY } from './pod-strategy';

export interface BlueGreenStrategyProps extends Readonly<BlueGreenOptions> {
  /** @default the `services.active` of each Rollout, else its name */
  readonly activeService?: string;
}

/** Runs the new version beside the old and then switches a Service, for any number of Rollouts. It emits nothing itself. */
export class BlueGreenStrategy extends Construct {
  readonly type = 'blueGreen';

  constructor(scope: Construct, id: string, props: BlueGreenStrategyProps = {}) {
    super(scope, id);
    const blueGreen = snapshot(props) as BlueGreenSpec;
    POD_STRATEGY.set(this, {
      declaration: new Declaration(`BlueGreenStrategy ${id}`),
      lower: () => ({ blueGreen }),
    });
  }
}
