import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { cached, toList } from '../../src/base/data';
import { at } from '../../src/base/position';
import { FLEET_API } from '../../src/engines/fleet/kinds';
import type { BundleOptions } from '../../src/engines/fleet/types';
import type { Selector } from '../../src/kube/types';
import { checkedId, Declaration } from '../internal/declaration';
import { ManifestObject } from '../internal/manifest-object';
import { toPathPart } from '../internal/output-location';
import { Pass } from '../internal/pass';
import { copyProps, snapshot } from '../internal/props';
import { FIXED_FILE, FOLDER, type Folder } from '../internal/roles';
import { checkedLater, LIST, listOf, MAP, mapOf, mapWith, TEXT } from '../internal/shapes';
import { SELECTOR_SHAPE, STRATEGY_SHAPE } from '../internal/strategy-shape';
import { checkTypes } from '../internal/type-mistakes';
import type { Suppressible } from '../object-props';
import type { Releases } from '../releases';
import type { RolloutStrategy, RolloutStrategyProps } from '../rollout-strategy';
import { type BundleContent, bundleFiles } from './bundle-files';
import type { BundleDependency, IFleetBundle } from './dependency';
import { BUNDLE, type BundleNode, EXTERNAL_BUNDLE, FLEET_REPO } from './nodes';
import { renderBundle } from './render-bundle';

/** The props of a `FleetBundle`. Every field of a fleet.yaml is one of them. */
export interface FleetBundleProps extends Readonly<BundleOptions>, BundleContent, Suppressible {
  /**
   * The name of the bundle and of its folder. It is always written to fleet.yaml, so that moving the folder never
   * renames the Helm release.
   * @default the construct's id
   */
  readonly name?: string;
  /**
   * Limits the bundle to some of the clusters of its `FleetRepo`. The `strategy` says only when each is updated.
   * @default every cluster of the `FleetRepo`
   */
  readonly clusters?: Selector;
  /**
   * The order in which its clusters are updated. It becomes partitions with barriers. To use Fleet's own settings,
   * give `rolloutStrategy` instead.
   * @default all at once
   */
  readonly strategy?: RolloutStrategy | RolloutStrategyProps;
  /**
   * Approves manual steps: the digest that synth prints, by the name of the step. A new release has a new digest, so it
   * needs a new approval.
   * @default no manual step is approved
   */
  readonly approved?: Readonly<Record<string, string>>;
  /**
   * Keeps the approvals of its gates in releases.yaml, where `waves promote --approve` writes them. A digest that was
   * approved once stays approved. It also lets the bundle have a `soak`, and lets `waves hold` leave clusters out.
   * @default approvals go in `approved`
   */
  readonly releases?: Releases;
  /**
   * The bundles that must be ready on a cluster before this one is deployed there.
   * @default it waits for nothing
   */
  readonly dependsOn?: readonly BundleDependency[];
}

const OWN_OPTIONS = ['suppress', 'clusters', 'strategy', 'approved', 'releases', 'directory', 'files', 'kustomization'];

const DEPLOYMENT_FIELDS = {
  helm: checkedLater(mapWith({ repo: TEXT, chart: TEXT, version: TEXT, valuesFiles: listOf(TEXT), valuesFrom: LIST })),
  kustomize: checkedLater(mapWith({ dir: TEXT })),
};
const CUSTOMIZATIONS = checkedLater(listOf(mapWith(DEPLOYMENT_FIELDS)));
const SHAPE = mapWith({
  ...DEPLOYMENT_FIELDS,
  targets: CUSTOMIZATIONS,
  targetCustomizations: CUSTOMIZATIONS,
  name: checkedLater(TEXT),
  clusters: SELECTOR_SHAPE,
  strategy: STRATEGY_SHAPE,
  approved: mapOf(TEXT),
  directory: checkedLater(TEXT),
  files: MAP,
  kustomization: mapWith({ resources: LIST }),
  suppress: MAP,
});

/** A folder with a fleet.yaml. Its content is a Helm chart, a kustomization, or the cdk8s objects created inside it. */
export class FleetBundle extends Chart implements IFleetBundle {
  /** Refers to a bundle that is defined elsewhere, in the same workspace, for use in `dependsOn`. */
  static fromName(name: string): IFleetBundle {
    const bundle = { kind: 'FleetBundle', name } as const;
    EXTERNAL_BUNDLE.set(bundle, name);
    return bundle;
  }

  /** Distinguishes a bundle from an Application. */
  readonly kind = 'FleetBundle';
  /** The name of the bundle. */
  readonly name: string;
  readonly #node: BundleNode;
  readonly #declaration: Declaration;

  constructor(scope: Construct, id: string, props: FleetBundleProps = {}) {
    super(scope, checkedId('FleetBundle', id));
    const given = copyProps(props);
    const { name = id, suppress, dependsOn, clusters, strategy, approved, releases, ...rest } = given;
    const { directory, files, kustomization, ...options } = rest;
    this.name = name;
    const declaration = new Declaration(`FleetBundle ${name}`, suppress, OWN_OPTIONS);
    this.#declaration = declaration;
    checkTypes(this, declaration, given, SHAPE);
    const repo = FLEET_REPO.nearest(scope);
    if (!repo) {
      throw declaration.error(
        "must be inside a FleetRepo; pass one as its scope, such as `new FleetRepo(app, 'edge')`",
      );
    }
    const dependencies = toList(dependsOn).map((target) => ({ target, site: at(declaration) }));
    const node = BUNDLE.set(this, { name, labels: options.labels, repo, dependencies });
    this.#node = node;

    const content = cached((pass: Pass) => bundleFiles(pass, folder, { directory, files, kustomization }, options));
    const folder: Folder = FOLDER.set(this, {
      declaration,
      construct: this,
      path: `${repo.folder}/${toPathPart(name)}`,
      extraFiles: (pass) => content(pass).files,
      modes: (pass) => content(pass).modes,
    });
    // fleet.yaml is not a Kubernetes object, but as the default child it can be patched like one.
    const object = new ManifestObject(this, 'Resource', {
      declaration,
      apiVersion: FLEET_API,
      kind: 'Bundle',
      metadata: { name, namespace: repo.namespace },
      render: (pass, self) =>
        renderBundle(pass, self, { node, folder, clusters, strategy, approved, releases, options }),
    });
    FIXED_FILE.set(object, { file: `${folder.path}/fleet.yaml`, object });
  }

  /** Adds to `dependsOn`. */
  addDependsOn(...dependencies: BundleDependency[]): void {
    const { subject, suppress } = this.#declaration;
    const site = at(new Declaration(subject, suppress));
    for (const target of snapshot(dependencies)) this.#node.dependencies.push({ target, site });
    Pass.invalidate(this);
  }
}
