import { Construct } from 'constructs';
import { lowerSet, type SetOptions } from '../../src/engines/argocd/lower/set';
import { goLiteral } from '../../src/engines/argocd/parameters';
import type { ApplicationSetStrategy } from '../../src/engines/argocd/types/application-set';
import type { RolloutStrategyProps } from '../../src/model/strategy';
import type { ApplicationDependency, IApplication } from '../dependency';
import { Declaration } from '../internal/declaration';
import { OWN_OPTIONS } from '../internal/own-options';
import { snapshot } from '../internal/snapshot';
import type { RolloutStrategy } from '../rollout-strategy';
import { type ArgoProps, addArgoDependencies, specProps } from './declare-object';
import { declareSet } from './declare-set';

export interface ApplicationSetProps extends ArgoProps, SetOptions {
  /**
   * A shared strategy, an inline one, or Argo CD's own `{ type, rollingSync }`, which is emitted as it is.
   * @default all at once
   */
  readonly strategy?: RolloutStrategy | RolloutStrategyProps | ApplicationSetStrategy;
}

/** An Argo CD ApplicationSet: one Application for each cluster, element or generated parameter set. */
export class ApplicationSet extends Construct implements IApplication {
  /** Keeps the braces in `text` from being read as a Go template, as Helm values with templates of their own need. */
  static literal(text: string): string {
    return goLiteral(text);
  }

  readonly kind = 'ApplicationSet';
  readonly name: string;

  constructor(scope: Construct, id: string, given: ApplicationSetProps) {
    super(scope, id);
    const props = snapshot(given);
    this.name = props.name ?? id;
    const { strategy, ...options } = specProps(props);
    declareSet(
      this,
      props,
      new Declaration(`ApplicationSet ${this.name}`, props.suppress, OWN_OPTIONS.ApplicationSet),
      (context, { root }) => {
        // A root that leaves workloads running must not take them down by pruning a set.
        const orphans = root?.cascades === false && !options.generators && !context.strategy?.reverseDeletion;
        return lowerSet({ ...(orphans && { preserveResourcesOnDeletion: true }), ...options }, context);
      },
    );
  }

  /** Under an `AppOfApps`, the set is created once these Applications are healthy. */
  addDependsOn(...dependencies: ApplicationDependency[]): void {
    addArgoDependencies(this, dependencies);
  }
}
