import type { Integer, KubernetesObject, LabelSelector } from '../../../kube/types';
import type { ApplicationSpec } from './application';
import type { ApplicationSetSpec, ApplicationSetStrategy } from './application-set';

export interface DependsOn {
  /** ORed. Within one, `labelSelector` and `namePattern` must both hold. */
  selectors: { labelSelector?: LabelSelector; namePattern?: string[] }[];
  /** Makes it an error if all the selectors together match nothing. */
  blockOnEmpty?: boolean;
  /** Seconds. Waves make it needless. */
  syncDelay?: Integer;
  /** Seconds. Waves cannot time out a sibling. */
  timeout?: Integer;
}

export interface SourceApplicationSpec extends ApplicationSpec {
  dependsOn?: DependsOn;
}
export interface SourceApplication extends KubernetesObject {
  spec: SourceApplicationSpec;
}

export interface StrategyReference extends ApplicationSetStrategy {
  /** With `type: RolloutStrategy`, the name of one. */
  name?: string;
}

export interface SourceApplicationSetSpec extends ApplicationSetSpec {
  strategy?: StrategyReference;
}
export interface SourceApplicationSet extends KubernetesObject {
  spec: SourceApplicationSetSpec;
}

export interface SourceStrategySpec extends ApplicationSetStrategy {
  description?: string;
}
export interface SourceStrategy extends KubernetesObject {
  spec: SourceStrategySpec;
}
