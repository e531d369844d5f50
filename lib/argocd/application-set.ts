import { Construct } from 'constructs';
import { lowerSet } from '../../src/engines/argocd/lower/set';
import { goLiteral } from '../../src/engines/argocd/parameters';
import type { ApplicationSetStrategy } from '../../src/engines/argocd/types/application-set';
import type { SetOptions } from '../../src/engines/argocd/types/options';
import { checkedId, Declaration } from '../internal/declaration';
import { copyProps } from '../internal/props';
import { BOOLEAN, LIST, mapOf, mapWith, TEXT } from '../internal/shapes';
import { checkTypes } from '../internal/type-mistakes';
import type { Releases } from '../releases';
import type { RolloutStrategy, RolloutStrategyProps } from '../rollout-strategy';
import { type ArgoProps, addArgoDependencies, specProps } from './declare-object';
import { declareSet } from './declare-set';
import type { ApplicationDependency, IApplication } from './dependency';
import { APPLICATION_OPTIONS, SET_FIELDS, SPEC_FIELDS } from './shapes';

/**
 * The props of an `ApplicationSet`. Give at most one of `clusters`, `elements` and `generators`. The props that an
 * `Application` also has become the template, in which every string is a Go template.
 */
export interface ApplicationSetProps extends ArgoProps, SetOptions {
  /**
   * The order in which its Applications are updated: a shared strategy, an inline one, or Argo CD's own
   * `{ type, rollingSync }`, which is written to the manifest unchanged.
   * @default all at once
   */
  readonly strategy?: RolloutStrategy | RolloutStrategyProps | ApplicationSetStrategy;
  /**
   * Holds the order of the steps in Git, in place of RollingSync. The first step runs the source as it is declared
   * here, and `waves promote` takes a frozen copy of it to each later step.
   * @default RollingSync orders the steps, and an update can pass them
   */
  readonly releases?: Releases;
}

const OWN_OPTIONS = [
  ...APPLICATION_OPTIONS,
  'strategy',
  'releases',
  'revisions',
  'clusters',
  'elements',
  'generators',
  'template',
  'preserveResourcesOnDeletion',
];
const SHAPE = mapWith({
  ...SET_FIELDS,
  ...SPEC_FIELDS,
  revisions: mapOf(TEXT),
  goTemplate: BOOLEAN,
  goTemplateOptions: LIST,
});

/** An Argo CD ApplicationSet, which has one Application for each cluster, list element or result of a generator. */
export class ApplicationSet extends Construct implements IApplication {
  /** Escapes `text`, so that its braces are not read as a Go template. Use it for Helm values that contain templates. */
  static literal(text: string): string {
    return goLiteral(text);
  }

  /** The kind of its manifest. */
  readonly kind = 'ApplicationSet';
  /** The name in its manifest. */
  readonly name: string;

  constructor(scope: Construct, id: string, props: ApplicationSetProps) {
    super(scope, checkedId('ApplicationSet', id));
    const given = copyProps(props);
    this.name = given.name ?? id;
    const declaration = new Declaration(`ApplicationSet ${this.name}`, given.suppress, OWN_OPTIONS);
    checkTypes(this, declaration, given, SHAPE);
    const { strategy, releases, ...options } = specProps(given);
    declareSet(this, given, declaration, (context, { root }, resolve) => {
      // A root that leaves workloads running must not delete them when it prunes a set.
      const keepsWorkloads = root?.cascades === false && !options.generators && !context.strategy?.reverseDeletion;
      const defaults = keepsWorkloads ? { preserveResourcesOnDeletion: true } : {};
      return lowerSet({ ...defaults, ...resolve(options) }, context);
    });
  }

  /** Adds to `dependsOn`. Under an `AppOfApps`, the set is created once these Applications are healthy. */
  addDependsOn(...dependencies: ApplicationDependency[]): void {
    addArgoDependencies(this, dependencies);
  }
}
