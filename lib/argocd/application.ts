import type { Duration } from 'cdk8s';
import { Construct } from 'constructs';
import { at } from '../../src/base/position';
import { type ApplicationOptions, checkSource, lowerApplicationSpec } from '../../src/engines/argocd/lower/application';
import type { ApplicationDependency, IApplication } from '../dependency';
import { Declaration } from '../internal/declaration';
import { OWN_OPTIONS } from '../internal/own-options';
import { snapshot } from '../internal/snapshot';
import { type ArgoProps, addArgoDependencies, declareArgoObject, specProps } from './declare-object';
import { EXTERNAL } from './external';

export interface ApplicationProps extends ArgoProps, ApplicationOptions {}

export interface ExternalApplicationOptions {
  /** @default that of the root */
  readonly namespace?: string;
  /**
   * Fails one attempt of the root's sync if the Application is not synced and healthy by then. Each retry of the root
   * waits this long again.
   * @default it waits for ever
   */
  readonly timeout?: Duration;
  /**
   * Any image with `sh` and `kubectl`.
   * @default docker.io/alpine/kubectl:1.34.1
   */
  readonly image?: string;
}

/** An Argo CD Application. Under an `AppOfApps` it gets its sync wave from its dependencies. */
export class Application extends Construct implements IApplication {
  /** An Application from another repository, on the same Argo CD. A root waits for it with one hook Job. */
  static fromName(name: string, options: ExternalApplicationOptions = {}): IApplication {
    const application = { kind: 'Application', name } as const;
    EXTERNAL.set(application, { name, options: snapshot(options) });
    return application;
  }

  readonly kind = 'Application';
  readonly name: string;

  constructor(scope: Construct, id: string, given: ApplicationProps) {
    super(scope, id);
    const props = snapshot(given);
    this.name = props.name ?? id;
    const declaration = new Declaration(`Application ${this.name}`, props.suppress, OWN_OPTIONS.Application);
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
