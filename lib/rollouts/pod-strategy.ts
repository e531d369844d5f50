import type { RolloutSpec } from '../../src/engines/rollouts/types/rollout';
import type { Complain } from '../../src/model/finding';
import type { Declaration } from '../internal/declaration';
import { Role } from '../internal/pass';

/** On a CanaryStrategy or a BlueGreenStrategy. */
export const POD_STRATEGY = new Role<{
  readonly declaration: Declaration;
  readonly lower: (complain: Complain) => NonNullable<RolloutSpec['strategy']>;
}>('pod-strategy');
