import { Construct } from 'constructs';
import { type ApplicationOptions, checkSource, lowerApplicationSpec } from '../src/argocd/lower-application';
import { at } from '../src/core/position';
import type { ApplicationDependency, IApplication } from './dependency';
import { type ArgoProps, addArgoDependencies, declareArgoObject, specProps } from './internal/argo-object';
import { Declaration } from './internal/declaration';

export interface ApplicationProps extends ArgoProps, ApplicationOptions {}

/** An Argo CD Application. Under an `AppOfApps` it gets its sync wave from its dependencies. */
export class Application extends Construct implements IApplication {
  readonly kind = 'Application';
  readonly name: string;

  constructor(scope: Construct, id: string, props: ApplicationProps) {
    super(scope, id);
    this.name = props.name ?? id;
    const declaration = new Declaration(`Application ${this.name}`);
    const options = specProps(props);
    declareArgoObject(this, props, {
      kind: this.kind,
      declaration,
      lower: (pass) => {
        checkSource(options, at(declaration), pass.complain);
        return { spec: lowerApplicationSpec(options) };
      },
    });
  }

  addDependsOn(...dependencies: ApplicationDependency[]): void {
    addArgoDependencies(this, dependencies);
  }
}
