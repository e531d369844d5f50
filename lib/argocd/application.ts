import type { Chart } from 'cdk8s';
import { Construct } from 'constructs';
import { cachedLast } from '../../src/base/data';
import { at } from '../../src/base/position';
import { checkSource, lowerApplicationSpec } from '../../src/engines/argocd/lower/application';
import type { ApplicationOptions } from '../../src/engines/argocd/types/options';
import { NO_COMPONENT } from '../../src/model/release-tracks';
import { checkedId, Declaration } from '../internal/declaration';
import { OBJECT_FIELDS } from '../internal/object-options';
import type { Pass } from '../internal/pass';
import { copyProps } from '../internal/props';
import { PLACES_FILES } from '../internal/roles';
import { mapWith } from '../internal/shapes';
import { checkTypes } from '../internal/type-mistakes';
import { type ArgoProps, addArgoDependencies, declareArgoObject, type InProject, specProps } from './declare-object';
import type { ApplicationDependency, IApplication } from './dependency';
import { EXTERNAL, type ExternalApplicationOptions } from './external';
import { type ArgoNode, withProjectName } from './nodes';
import { APPLICATION_OPTIONS, SPEC_FIELDS } from './shapes';
import { Workload } from './workload';
import { workloadOutputOf, writtenIn } from './workload-output';

/** The props of an `Application`. Give one of `source`, `sources` and `sourceHydrator`, or use its `workload`. */
export interface ApplicationProps extends ArgoProps, InProject, Omit<ApplicationOptions, 'project'> {}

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
  readonly #workload: Workload;

  constructor(scope: Construct, id: string, props: ApplicationProps = {}) {
    super(scope, checkedId('Application', id));
    const given = copyProps(props);
    this.name = given.name ?? id;
    const declaration = new Declaration(`Application ${this.name}`, given.suppress, APPLICATION_OPTIONS);
    checkTypes(this, declaration, given, SHAPE);
    const options = withProjectName(specProps(given));
    const workload = new Workload({ name: this.name, declaration, options, scope: () => this });
    this.#workload = workload;
    const outputOf = cachedLast((pass: Pass) =>
      workloadOutputOf(pass, workload, { node, component: NO_COMPONENT, steps: [] }),
    );
    const node: ArgoNode = declareArgoObject(this, given, {
      kind: this.kind,
      declaration,
      deployments: (pass) => [
        { component: NO_COMPONENT, declaration, project: given.project, options, written: writtenIn(outputOf(pass)) },
      ],
      lower: (pass) => {
        const withSource = workload.exists ? { ...options, source: outputOf(pass).place?.source } : options;
        checkSource(withSource, at(declaration), pass.report);
        return { spec: lowerApplicationSpec(withSource) };
      },
    });
    PLACES_FILES.set(this, outputOf);
  }

  /**
   * The Chart for the objects that it deploys, if it has no source. Synth writes them to a folder of their own, and
   * makes that folder the source.
   */
  get workload(): Chart {
    return this.#workload.shared();
  }

  /** Adds to `dependsOn`. */
  addDependsOn(...dependencies: ApplicationDependency[]): void {
    addArgoDependencies(this, dependencies);
  }
}
