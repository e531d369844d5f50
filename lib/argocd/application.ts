import { Construct } from 'constructs';
import { at } from '../../src/base/position';
import { checkSource, lowerApplicationSpec } from '../../src/engines/argocd/lower/application';
import type { ApplicationOptions } from '../../src/engines/argocd/types/options';
import { checkedId, Declaration } from '../internal/declaration';
import { OBJECT_FIELDS } from '../internal/object-options';
import { copyProps } from '../internal/props';
import { mapWith } from '../internal/shapes';
import { checkTypes } from '../internal/type-mistakes';
import { type ArgoProps, addArgoDependencies, declareArgoObject, specProps } from './declare-object';
import type { ApplicationDependency, IApplication } from './dependency';
import { EXTERNAL, type ExternalApplicationOptions } from './external';
import { APPLICATION_OPTIONS, SPEC_FIELDS } from './shapes';

/** The props of an `Application`. Give exactly one of `source`, `sources` and `sourceHydrator`. */
export interface ApplicationProps extends ArgoProps, ApplicationOptions {}

const SHAPE = mapWith({ ...OBJECT_FIELDS, ...SPEC_FIELDS });

/** An Argo CD Application. Under an `AppOfApps` it gets its sync wave from its dependencies. */
export class Application extends Construct implements IApplication {
  /**
   * Refers to an Application that is defined elsewhere, on the same Argo CD, for use in `dependsOn`. The root waits
   * for it with one hook Job.
   */
  static fromName(name: string, options: ExternalApplicationOptions = {}): IApplication {
    const application = { kind: 'Application', name } as const;
    EXTERNAL.set(application, { name, options: copyProps(options) });
    return application;
  }

  /** The kind of its manifest. */
  readonly kind = 'Application';
  /** The name in its manifest. */
  readonly name: string;

  constructor(scope: Construct, id: string, props: ApplicationProps) {
    super(scope, checkedId('Application', id));
    const given = copyProps(props);
    this.name = given.name ?? id;
    const declaration = new Declaration(`Application ${this.name}`, given.suppress, APPLICATION_OPTIONS);
    checkTypes(this, declaration, given, SHAPE);
    const options = specProps(given);
    declareArgoObject(this, given, {
      kind: this.kind,
      declaration,
      lower: (pass) => {
        checkSource(options, at(declaration), pass.report);
        return { spec: lowerApplicationSpec(options) };
      },
    });
  }

  /** Adds to `dependsOn`. */
  addDependsOn(...dependencies: ApplicationDependency[]): void {
    addArgoDependencies(this, dependencies);
  }
}
