import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { defined } from '../../src/base/data';
import { at } from '../../src/base/position';
import { quote } from '../../src/base/text';
import { releaseOf } from '../../src/engines/fleet/names';
import { serviceNameFault } from '../../src/kube/names';
import type { Labels } from '../../src/kube/types';
import { Declaration, refuse } from '../internal/declaration';
import { REMARK } from '../internal/roles';
import { snapshot } from '../internal/snapshot';
import { FleetBundle, type FleetBundleProps } from './fleet-bundle';

export interface FleetBlueGreenProps extends Pick<FleetBundleProps, 'clusters' | 'strategy' | 'approved'> {
  /** The colour that the Service points at. `strategy` and `approved` say how a switch rolls over the clusters. */
  readonly live: 'blue' | 'green';
  /** Each becomes a bundle and a Helm release of its own, `ID-blue` and `ID-green`. */
  readonly blue: FleetBundleProps;
  readonly green: FleetBundleProps;
  /** The namespace of both releases and of the Service. */
  readonly defaultNamespace: string;
  /** The ports of the Service, which is named after the construct. */
  readonly ports: readonly {
    readonly port: number;
    readonly targetPort?: number | string;
    readonly name?: string;
    readonly protocol?: string;
  }[];
  /**
   * The labels of one release's pods.
   * @default app.kubernetes.io/instance, which most charts set to the name of the release
   */
  readonly podLabels?: (release: string) => Labels;
}

/** Two bundles side by side, and a third that holds the Service and depends on the live one. */
export class FleetBlueGreen extends Construct {
  readonly blue: FleetBundle;
  readonly green: FleetBundle;
  readonly service: FleetBundle;

  constructor(scope: Construct, id: string, props: FleetBlueGreenProps) {
    super(scope, id);
    const {
      live,
      blue,
      green,
      ports,
      podLabels = (release: string): Labels => ({ 'app.kubernetes.io/instance': release }),
      ...switching
    } = snapshot(props);
    const { clusters, defaultNamespace } = switching;
    const declaration = new Declaration(`FleetBlueGreen ${id}`);
    if (live !== 'blue' && live !== 'green') refuse(declaration, `has live ${quote(live)}; write 'blue' or 'green'`);
    const releaseIn = (colour: 'blue' | 'green'): string =>
      releaseOf(props[colour].name ?? `${id}-${colour}`, props[colour].helm);
    if (releaseIn('blue') === releaseIn('green'))
      refuse(declaration, `gives both colours the release ${quote(releaseIn('blue'))}; leave out \`helm.releaseName\``);
    this.blue = new FleetBundle(this, 'blue', defined({ name: `${id}-blue`, clusters, defaultNamespace, ...blue }));
    this.green = new FleetBundle(this, 'green', defined({ name: `${id}-green`, clusters, defaultNamespace, ...green }));
    this.service = new FleetBundle(this, 'service', { name: id, ...switching, dependsOn: [this[live]] });
    new ApiObject(this.service, 'service', {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name: id },
      spec: { selector: podLabels(releaseIn(live)), ports },
    });
    const fault = serviceNameFault(id);
    if (fault)
      REMARK.set(this, {
        rule: 'schema/invalid',
        severity: 'warning',
        site: at(declaration),
        message: `${declaration.subject} gives its id to a Service, whose name ${fault}`,
        consequence: 'The API server refuses the Service, so no traffic reaches either colour.',
        fix: 'choose another id, and keep the releases by giving `blue` and `green` their present `name`',
      });
  }
}
