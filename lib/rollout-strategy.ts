import { Construct } from 'constructs';
import type { RolloutStep, RolloutStrategyProps } from '../src/model/strategy';
import { Declaration } from './internal/declaration';
import { Pass } from './internal/pass';
import { STRATEGY } from './internal/roles';
import { snapshot } from './internal/snapshot';
import { guardApp } from './internal/synthesize';

/**
 * The order in which a release reaches clusters, for any number of ApplicationSets and bundles, in any Chart.
 * It emits nothing itself.
 */
export class RolloutStrategy extends Construct {
  /** Empty for all at once. */
  readonly steps: readonly RolloutStep[];

  constructor(scope: Construct, id: string, given: RolloutStrategyProps) {
    super(scope, id);
    const props = snapshot(given);
    this.steps = props.steps ?? [];
    STRATEGY.set(this, { declaration: new Declaration(`RolloutStrategy ${id}`), props, path: this.node.path });
    Pass.invalidate(this);
    guardApp(this);
  }
}
