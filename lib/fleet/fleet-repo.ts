import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { cached, digText, sortedBy, unlessEmpty } from '../../src/base/data';
import { at } from '../../src/base/position';
import { quote } from '../../src/base/text';
import { joinPath } from '../../src/base/tree';
import { FLEET_API } from '../../src/engines/fleet/kinds';
import type { GitRepoOptions } from '../../src/engines/fleet/types';
import { selectorOf } from '../../src/kube/selector';
import type { Labels } from '../../src/kube/types';
import { checkKeys, readSelector, type Selector } from '../../src/model/strategy';
import { Declaration } from '../internal/declaration';
import { jsonOf } from '../internal/layout';
import { ManifestObject } from '../internal/manifest-object';
import { pathPart, requireHome } from '../internal/output-location';
import { OWN_OPTIONS } from '../internal/own-options';
import type { Pass } from '../internal/pass';
import { GROUPS, PLACE } from '../internal/roles';
import { snapshot } from '../internal/snapshot';
import type { ObjectProps } from '../object-props';
import { FLEET_REPO } from './graph';

export interface FleetGroup {
  readonly name: string;
  readonly selector: Selector;
  /** The group's own labels, for a `clusterGroupSelector`. */
  readonly labels?: Labels;
}

export interface FleetRepoProps extends ObjectProps, Readonly<Omit<GitRepoOptions, 'paths' | 'bundles'>> {
  /**
   * The clusters that its bundles run on. `targets` says the same in Fleet's own form.
   * @default every cluster of the workspace
   */
  readonly clusters?: Selector;
  /** ClusterGroups to create, which steps can then select. */
  readonly groups?: readonly FleetGroup[];
  /** @default the app's `branch`, else `main`; `''` leaves it to Fleet */
  readonly branch?: string;
}

/** A Fleet GitRepo that deploys the `FleetBundle`s inside it. */
export class FleetRepo extends Chart {
  readonly name: string;

  constructor(scope: Construct, id: string, props: FleetRepoProps = {}) {
    const {
      name = id,
      namespace = 'fleet-default',
      labels,
      annotations,
      finalizers,
      suppress,
      clusters,
      groups = [],
      ...options
    } = snapshot(props);
    super(scope, id, { namespace });
    this.name = name;
    const declaration = new Declaration(`FleetRepo ${name}`, suppress, OWN_OPTIONS.FleetRepo);
    const site = at(declaration);
    const home = requireHome(scope, declaration);
    // Workspaces may repeat a name, and then need a folder each.
    const folder = pathPart(['fleet-default', ''].includes(namespace) ? name : `${name}.${namespace}`);
    const scopeOf = cached((pass: Pass) =>
      readSelector(clusters, `clusters of ${declaration.subject}`, site, pass.complain),
    );
    const groupsOf = cached((pass: Pass) =>
      groups.map((group) => {
        const what = `the group ${quote(group.name)}`;
        checkKeys(group, ['name', 'selector', 'labels'], what, site, pass.complain);
        return {
          name: group.name,
          namespace,
          labels: group.labels,
          selector: selectorOf(readSelector(group.selector, what, site, pass.complain)),
        };
      }),
    );
    const declare = (
      objectId: string,
      kind: string,
      metadata: object,
      specOf: (pass: Pass) => object,
    ): ManifestObject => {
      const object = new ManifestObject(this, objectId, {
        declaration,
        apiVersion: FLEET_API,
        kind,
        metadata,
        render: (pass, own) => ({ value: own.manifest(pass, specOf(pass)) }),
      });
      PLACE.set(object, { file: folder + home.extension, object });
      return object;
    };
    const gitRepo = declare('Resource', 'GitRepo', { name, labels, annotations, finalizers }, (pass) => {
      if (clusters && options.targets)
        pass.complain({
          rule: 'synth/invalid',
          site,
          message: `${declaration.subject} has both clusters and targets`,
          fix: 'keep one',
        });
      const {
        branch = options.revision ? '' : (home.branch ?? 'main'),
        targets = [{ clusterSelector: selectorOf(scopeOf(pass)) }],
      } = options;
      return {
        ...options,
        repo: home.repoURL,
        branch: branch || undefined,
        targets: unlessEmpty(targets),
        paths: [joinPath(home.path, folder)],
      };
    });
    for (const [index, group] of sortedBy(groups.entries(), ([, { name }]) => String(name))) {
      declare(`ClusterGroup${index}`, 'ClusterGroup', { name: group.name, labels: group.labels }, (pass) => ({
        selector: groupsOf(pass)[index].selector,
      }));
    }
    FLEET_REPO.set(this, {
      declaration,
      namespace,
      folder,
      scope: scopeOf,
      hasTargets: options.targets !== undefined,
      targetNamespace: (pass) => digText(jsonOf(pass, gitRepo), 'spec', 'targetNamespace'),
    });
    GROUPS.set(this, { groups: groupsOf });
  }
}
