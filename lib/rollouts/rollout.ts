import { ApiObject } from 'cdk8s';
import { Construct, type IConstruct } from 'constructs';
import { defined, dig } from '../../src/base/data';
import { at, type Site } from '../../src/base/position';
import { ROLLOUTS_API } from '../../src/engines/rollouts/kinds';
import { selectorFor } from '../../src/engines/rollouts/lower';
import type { RolloutOptions, RolloutSpec, WorkloadReference } from '../../src/engines/rollouts/types/rollout';
import type { TrafficRouting } from '../../src/engines/rollouts/types/routing';
import type { Complain } from '../../src/model/finding';
import { checkKeys } from '../../src/model/strategy';
import { Declaration, refuse } from '../internal/declaration';
import { ManifestObject, requireChart } from '../internal/manifest-object';
import { OWN_OPTIONS } from '../internal/own-options';
import { snapshot } from '../internal/snapshot';
import { guardApp } from '../internal/synthesize';
import type { ObjectProps } from '../object-props';
import type { BlueGreenStrategy } from './blue-green-strategy';
import type { CanaryStrategy } from './canary-strategy';
import { POD_STRATEGY } from './pod-strategy';

export interface RolloutProps extends ObjectProps, Readonly<RolloutOptions> {
  readonly strategy: CanaryStrategy | BlueGreenStrategy;
  /** In place of `template`: a Deployment, such as one of cdk8s-plus, or upstream's reference to one. */
  readonly workloadRef?: IConstruct | WorkloadReference;
  /** This Rollout's own Services, so that one strategy can serve many: `stable` and `canary`, or `active` and `preview`. */
  readonly services?: {
    readonly stable?: string;
    readonly canary?: string;
    readonly active?: string;
    readonly preview?: string;
  };
  /** This Rollout's own routing, in place of its canary strategy's. */
  readonly trafficRouting?: TrafficRouting;
}

function referenceTo(
  workload: RolloutProps['workloadRef'],
  site: Site,
  complain: Complain,
): WorkloadReference | undefined {
  if (!Construct.isConstruct(workload)) return workload as WorkloadReference | undefined;
  const object = ApiObject.of(workload);
  if (dig(object.toJson(), 'spec', 'replicas') !== 0) {
    const consequence = 'Its pods would run beside those of the Rollout, and take every release at once.';
    complain({
      rule: 'synth/invalid',
      severity: 'warning',
      site,
      message: `the ${object.kind} of ${site.source.subject} has replicas of its own`,
      consequence,
      fix: `give the ${object.kind} \`replicas: 0\``,
    });
  }
  return { apiVersion: object.apiVersion, kind: object.kind, name: object.name };
}

/** An Argo Rollouts Rollout. Its selector defaults to the labels of its template. */
export class Rollout extends Construct {
  readonly name: string;

  constructor(scope: Construct, id: string, props: RolloutProps) {
    super(scope, id);
    const {
      name = id,
      namespace,
      labels,
      annotations,
      finalizers,
      suppress,
      strategy: given,
      workloadRef,
      services = {},
      trafficRouting,
      ...options
    } = snapshot(props);
    this.name = name;
    const declaration = new Declaration(`Rollout ${name}`, suppress, OWN_OPTIONS.Rollout);
    const site = at(declaration);
    const shared =
      POD_STRATEGY.of(given) ?? refuse(declaration, 'needs a CanaryStrategy or a BlueGreenStrategy as its `strategy`');
    requireChart(this, declaration);
    new ManifestObject(this, 'Resource', {
      declaration,
      apiVersion: ROLLOUTS_API,
      kind: 'Rollout',
      metadata: { name, namespace, labels, annotations, finalizers: finalizers && [...finalizers] },
      render: (pass, object) => {
        const { canary, blueGreen } = shared.lower(pass.complain);
        checkKeys(
          services,
          canary ? ['stable', 'canary'] : ['active', 'preview'],
          `services of ${declaration.subject}`,
          site,
          pass.complain,
        );
        const strategy: RolloutSpec['strategy'] = blueGreen
          ? {
              blueGreen: {
                ...blueGreen,
                ...defined({ previewService: services.preview, trafficRouting }),
                activeService: services.active ?? blueGreen.activeService ?? name,
              },
            }
          : {
              canary: {
                ...canary,
                ...defined({ stableService: services.stable, canaryService: services.canary, trafficRouting }),
              },
            };
        const spec = {
          ...options,
          selector: selectorFor(options),
          workloadRef: referenceTo(workloadRef, site, pass.complain),
          strategy,
        };
        return {
          value: object.manifest(pass, spec),
          originOf: ([, field]) => (field === 'strategy' ? shared.declaration : undefined),
        };
      },
    });
    guardApp(this);
  }
}
