import { ApiObject } from 'cdk8s';
import { Construct, type IConstruct } from 'constructs';
import { defined, dig } from '../../src/base/data';
import { at, type Site } from '../../src/base/position';
import { ROLLOUTS_API } from '../../src/engines/rollouts/kinds';
import { selectorFor } from '../../src/engines/rollouts/lower';
import type { RolloutOptions, RolloutSpec, WorkloadReference } from '../../src/engines/rollouts/types/rollout';
import type { TrafficRouting } from '../../src/engines/rollouts/types/routing';
import { checkKeys } from '../../src/model/check-keys';
import type { Complain } from '../../src/model/finding';
import { addManifestChecks } from '../internal/checks';
import { checkedId, Declaration } from '../internal/declaration';
import { ManifestObject, type Rendered, requireChart } from '../internal/manifest-object';
import { METADATA_FIELDS, OBJECT_FIELDS, OBJECT_OPTIONS } from '../internal/object-options';
import type { Pass } from '../internal/pass';
import { copyProps } from '../internal/props';
import { MAP, mapWith } from '../internal/shapes';
import { checkTypes, requireTypes } from '../internal/type-mistakes';
import type { ObjectProps } from '../object-props';
import type { BlueGreenStrategy } from './blue-green-strategy';
import type { CanaryStrategy } from './canary-strategy';
import { POD_STRATEGY, type PodStrategy } from './pod-strategy';

/** The names of one Rollout's Services: `stable` and `canary` for a canary, or `active` and `preview` for a blue/green. */
export interface RolloutServices {
  /**
   * The Service that selects the pods of the stable version.
   * @default the strategy's `stableService`, if it has one
   */
  readonly stable?: string;
  /**
   * The Service that selects the canary pods.
   * @default the strategy's `canaryService`, if it has one
   */
  readonly canary?: string;
  /**
   * The Service that gets the real traffic.
   * @default the strategy's `activeService`, or else the name of the Rollout
   */
  readonly active?: string;
  /**
   * The Service that selects the new pods before they are promoted.
   * @default the strategy's `previewService`, if it has one
   */
  readonly preview?: string;
}

/** The props of a `Rollout`. Give either `template` or `workloadRef`. */
export interface RolloutProps extends ObjectProps, Readonly<RolloutOptions> {
  /** How its pods are replaced. */
  readonly strategy: CanaryStrategy | BlueGreenStrategy;
  /**
   * The workload whose pod template it uses: a Deployment construct, such as one of cdk8s-plus, or a reference by name.
   * @default the pods come from `template`
   */
  readonly workloadRef?: IConstruct | WorkloadReference;
  /**
   * The Services of this Rollout. They replace those of the strategy, so that many Rollouts can share one strategy.
   * @default the Services that the strategy names
   */
  readonly services?: RolloutServices;
  /**
   * The traffic routing of this Rollout. It replaces that of the canary strategy.
   * @default the strategy's `trafficRouting`, if it has one
   */
  readonly trafficRouting?: TrafficRouting;
}

const OWN_OPTIONS = [...OBJECT_OPTIONS, 'services', 'trafficRouting', 'progressThreshold'];
const SHAPE = mapWith({ ...OBJECT_FIELDS, services: MAP });

function toReference(
  workload: RolloutProps['workloadRef'],
  site: Site,
  report: Complain,
): WorkloadReference | undefined {
  if (!Construct.isConstruct(workload)) return workload as WorkloadReference | undefined;
  const object = ApiObject.of(workload);
  if (dig(object.toJson(), 'spec', 'replicas') !== 0) {
    report({
      rule: 'synth/invalid',
      severity: 'warning',
      site,
      message: `the ${object.kind} of ${site.source.subject} has replicas of its own`,
      consequence: 'Its pods would run beside those of the Rollout, and take every release at once.',
      fix: `give the ${object.kind} \`replicas: 0\``,
    });
  }
  return { apiVersion: object.apiVersion, kind: object.kind, name: object.name };
}

/** The shared strategy, with the Services and the routing of one Rollout. */
function lowerStrategy(
  shared: PodStrategy,
  { services = {}, trafficRouting }: RolloutProps,
  name: string,
  site: Site,
  report: Complain,
): RolloutSpec['strategy'] {
  const { canary, blueGreen } = shared.lower(report);
  const serviceKeys = blueGreen ? ['active', 'preview'] : ['stable', 'canary'];
  checkKeys(services, serviceKeys, `services of ${site.source.subject}`, site, report);
  if (blueGreen) {
    const activeService = services.active ?? blueGreen.activeService ?? name;
    const overrides = defined({ previewService: services.preview, trafficRouting });
    return { blueGreen: { ...blueGreen, ...overrides, activeService } };
  }
  const overrides = defined({ stableService: services.stable, canaryService: services.canary, trafficRouting });
  return { canary: { ...canary, ...overrides } };
}

/** A Rollout of Argo Rollouts: a workload whose pods are replaced by a canary or a blue/green strategy. */
export class Rollout extends Construct {
  /** The name in its manifest. */
  readonly name: string;

  constructor(scope: Construct, id: string, props: RolloutProps) {
    super(scope, checkedId('Rollout', id));
    const given = copyProps(props);
    const { name = id, namespace, labels, annotations, finalizers, suppress, ...rest } = given;
    const { strategy, workloadRef, services, trafficRouting, ...options } = rest;
    this.name = name;
    const declaration = new Declaration(`Rollout ${name}`, suppress, OWN_OPTIONS);
    const shared = POD_STRATEGY.of(strategy);
    if (!shared) throw declaration.error('needs a CanaryStrategy or a BlueGreenStrategy as its `strategy`');
    requireChart(this, declaration);
    requireTypes(declaration, given, METADATA_FIELDS);
    checkTypes(this, declaration, given, SHAPE);
    shared.isUsed = true;

    const render = (pass: Pass, object: ManifestObject): Rendered => {
      const site = at(declaration);
      const spec = {
        ...options,
        selector: selectorFor(options),
        workloadRef: toReference(workloadRef, site, pass.report),
        strategy: lowerStrategy(shared, given, name, site, pass.report),
      };
      return {
        value: object.manifest(pass, spec),
        originOf: ([, field]) => (field === 'strategy' ? shared.declaration : undefined),
      };
    };
    new ManifestObject(this, 'Resource', {
      declaration,
      apiVersion: ROLLOUTS_API,
      kind: 'Rollout',
      metadata: { name, namespace, labels, annotations, finalizers: finalizers && [...finalizers] },
      isWorkload: true,
      render,
    });
    addManifestChecks(this);
  }
}
