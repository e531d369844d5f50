import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { cached, type Data, defined, toList, unlessEmpty } from '../../src/base/data';
import { at } from '../../src/base/position';
import { membersOf } from '../../src/engines/fleet/clusters';
import { FLEET_API } from '../../src/engines/fleet/kinds';
import { lowerBundle } from '../../src/engines/fleet/lower/bundle';
import type { BundleOptions } from '../../src/engines/fleet/types';
import { sharesNamespace } from '../../src/model/inventory';
import { type RolloutStrategyProps, readSelector, type Selector } from '../../src/model/strategy';
import type { BundleDependency, IFleetBundle } from '../dependency';
import { declaredGroups, groupsOf, inventoryOf, strategyOf } from '../internal/context';
import { Declaration, refuse } from '../internal/declaration';
import { jsonOf, objectsIn } from '../internal/layout';
import { ManifestObject, type Rendered } from '../internal/manifest-object';
import { pathPart } from '../internal/output-location';
import { OWN_OPTIONS } from '../internal/own-options';
import { Pass } from '../internal/pass';
import { FOLDER, type Folder, PLACE } from '../internal/roles';
import { snapshot } from '../internal/snapshot';
import type { Suppressible } from '../object-props';
import type { RolloutStrategy } from '../rollout-strategy';
import { type BundleContent, bundleFiles } from './bundle-files';
import { surroundingFiles } from './bundle-surroundings';
import { BUNDLE, type BundleNode, FLEET_REPO, FOREIGN_BUNDLE, fleetGraph } from './graph';

export interface FleetBundleProps extends Readonly<BundleOptions>, BundleContent, Suppressible {
  /**
   * Always pinned in fleet.yaml, so that moving the folder never renames the release.
   * @default the construct's id
   */
  readonly name?: string;
  /**
   * Narrows the clusters of the `FleetRepo`. The strategy only orders them.
   * @default all of those
   */
  readonly clusters?: Selector;
  /**
   * Becomes partitions with barriers. For Fleet's own settings, give `rolloutStrategy` in its place.
   * @default all at once
   */
  readonly strategy?: RolloutStrategy | RolloutStrategyProps;
  /** Opens manual steps: each step's name, with the digest that synth prints. A new release closes them again. */
  readonly approved?: Readonly<Record<string, string>>;
  /** Bundles that must be ready on a cluster before this one is deployed there. */
  readonly dependsOn?: readonly BundleDependency[];
}

/** A folder with a fleet.yaml. Its content is a Helm chart, a kustomization, or the cdk8s objects created inside it. */
export class FleetBundle extends Chart implements IFleetBundle {
  /** A bundle that is defined elsewhere, in the same workspace. */
  static fromName(name: string): IFleetBundle {
    const bundle = { kind: 'FleetBundle', name } as const;
    FOREIGN_BUNDLE.set(bundle, name);
    return bundle;
  }

  readonly kind = 'FleetBundle';
  readonly name: string;
  readonly #node: BundleNode;

  constructor(scope: Construct, id: string, props: FleetBundleProps = {}) {
    super(scope, id);
    const {
      name = id,
      clusters,
      strategy: given,
      approved,
      dependsOn = [],
      directory,
      files,
      kustomization,
      suppress,
      ...options
    } = snapshot(props);
    this.name = name;
    const declaration = new Declaration(`FleetBundle ${name}`, suppress, OWN_OPTIONS.FleetBundle);
    const site = at(declaration);
    const repo =
      FLEET_REPO.nearest(scope) ??
      refuse(declaration, "must be inside a FleetRepo; pass one as its scope, such as `new FleetRepo(app, 'edge')`");
    const node = BUNDLE.set(this, {
      name,
      labels: options.labels,
      repo,
      dependencies: toList(dependsOn).map((target) => ({ target, site })),
    });
    this.#node = node;
    const content = cached((pass: Pass) => bundleFiles(pass, folder, { directory, files, kustomization }, options));
    const folder: Folder = FOLDER.set(this, {
      declaration,
      construct: this,
      path: `${repo.folder}/${pathPart(name)}`,
      extra: (pass) => content(pass).files,
      modes: (pass) => content(pass).modes,
    });

    const render = (pass: Pass, object: ManifestObject): Rendered => {
      const complain = pass.complainFor(declaration);
      const strategy = strategyOf(pass, given, declaration);
      const references = fleetGraph(pass).get(node) ?? [];
      if (clusters && repo.hasTargets) {
        complain({
          rule: 'synth/invalid',
          site,
          message: `${declaration.subject} has clusters, but its FleetRepo has targets`,
          consequence: 'Fleet would replace those targets, not narrow them.',
          fix: 'give the FleetRepo `clusters`, or the bundle `overrideTargets`',
        });
      }
      const objects = objectsIn(pass, folder).map(([file, child]): [string, string] => [
        file,
        JSON.stringify(jsonOf(pass, child)),
      ]);
      const { bundle, gate } = lowerBundle(
        defined({ name, ...options, dependsOn: unlessEmpty(references.map(({ value }) => value)) }),
        {
          site,
          strategy,
          approved,
          complain,
          scope: options.overrideTargets
            ? []
            : [...repo.scope(pass), ...readSelector(clusters, `clusters of ${declaration.subject}`, site, complain)],
          narrowed: clusters !== undefined,
          groups: groupsOf(pass).filter((group) => sharesNamespace(group.namespace, repo.namespace)),
          members: membersOf(inventoryOf(pass), repo.namespace, declaredGroups(pass)),
          files: new Map([...content(pass).files, ...objects]),
          targetNamespace: repo.targetNamespace(pass),
          ...surroundingFiles(pass, folder),
          finish: (value) => object.finish(pass, value),
        },
      );
      return {
        value: bundle as Data,
        intent: defined({
          steps: unlessEmpty(strategy?.steps),
          description: strategy?.description,
          strategy: strategy?.shared,
          gate,
        }),
        originOf: ([field, index]) =>
          (field === 'dependsOn'
            ? references[Number(index)]?.site
            : field === 'rolloutStrategy'
              ? strategy?.site
              : undefined
          )?.source,
      };
    };
    // fleet.yaml is no Kubernetes object, but as the default child it takes patches like one.
    const object = new ManifestObject(this, 'Resource', {
      declaration,
      apiVersion: FLEET_API,
      kind: 'Bundle',
      metadata: { name, namespace: repo.namespace },
      render,
    });
    PLACE.set(object, { file: `${folder.path}/fleet.yaml`, object });
  }

  addDependsOn(...dependencies: BundleDependency[]): void {
    const site = at(new Declaration(`FleetBundle ${this.name}`, FOLDER.of(this)?.declaration.suppress));
    for (const target of snapshot(dependencies)) this.#node.dependencies.push({ target, site });
    Pass.invalidate(this);
  }
}
