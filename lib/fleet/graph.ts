import { cached, canonical, defined, groupBy, isData, sortedBy } from '../../src/base/data';
import type { Site } from '../../src/base/position';
import { quote } from '../../src/base/text';
import { BUNDLE_STATES } from '../../src/engines/fleet/kinds';
import type { BundleReference } from '../../src/engines/fleet/types';
import type { LabelSelectorRequirement, Labels } from '../../src/kube/types';
import { emptyPick, picker } from '../../src/model/dependency-selector';
import { checkKeys } from '../../src/model/strategy';
import type { BundleDependencyOptions } from '../dependency';
import type { Declaration } from '../internal/declaration';
import { type Declared, readPick } from '../internal/dependencies';
import { type Pass, Role } from '../internal/pass';

export interface RepoNode {
  readonly declaration: Declaration;
  readonly namespace: string;
  /** Within the output folder. */
  readonly folder: string;
  /** What is known about the labels of the clusters that it targets. */
  readonly scope: (pass: Pass) => readonly LabelSelectorRequirement[];
  /** Whether it has targets of Fleet's own form, which no selector can narrow. */
  readonly hasTargets: boolean;
  /** That of the GitRepo, after any patches. */
  readonly targetNamespace: (pass: Pass) => string | undefined;
}

export interface BundleNode {
  readonly name: string;
  readonly labels?: Labels;
  readonly repo: RepoNode;
  readonly dependencies: Declared[];
}

export const FLEET_REPO = new Role<RepoNode>('fleet-repo');
export const BUNDLE = new Role<BundleNode>('bundle');
/** On what `FleetBundle.fromName` returns. */
export const FOREIGN_BUNDLE = new Role<string>('foreign-bundle');

/** An entry of a bundle's `dependsOn`. */
export interface Reference {
  readonly value: BundleReference;
  readonly site: Site;
}

function referencesOf(
  pass: Pass,
  from: BundleNode,
  declared: Declared,
  workspace: readonly BundleNode[],
  pick: ReturnType<typeof picker<BundleNode>>,
): Reference[] {
  const { target, site } = declared;
  const isBundle = BUNDLE.of(target) ?? FOREIGN_BUNDLE.of(target);
  const options = (isBundle ? { bundle: target } : isData(target) ? target : {}) as BundleDependencyOptions;
  const acceptedStates = options.acceptedStates && [...options.acceptedStates];
  for (const state of acceptedStates?.filter((name) => !BUNDLE_STATES.includes(name)) ?? []) {
    pass.complain({
      rule: 'schema/invalid',
      site,
      message: `${quote(state)} is no state of a bundle`,
      fix: `use ${BUNDLE_STATES.join(', ')}`,
    });
  }
  if (options.bundle !== undefined || options.selector !== undefined) {
    const what = `a dependency of ${from.name}`;
    checkKeys(options, ['bundle', 'selector', 'acceptedStates'], what, site, pass.complain);
    const to = BUNDLE.of(options.bundle);
    if (to && to.repo.namespace !== from.repo.namespace) {
      const message = `${from.name} depends on ${to.name}, which is in the workspace ${to.repo.namespace} and not ${from.repo.namespace}`;
      pass.complain({
        rule: 'graph/unordered',
        site,
        message,
        consequence: 'Fleet looks only in the same workspace, so it would wait for ever.',
        fix: 'put both in one workspace',
      });
      return [];
    }
    const name = to?.name ?? FOREIGN_BUNDLE.of(options.bundle);
    if (name === undefined && options.bundle !== undefined)
      readPick({ target: options.bundle, site }, from.name, pass.complain);
    const { selector } = options;
    return name === undefined && !selector ? [] : [{ value: defined({ name, selector, acceptedStates }), site }];
  }
  const wanted = readPick(declared, from.name, pass.complain, ['acceptedStates']);
  const found = wanted ? pick(wanted) : [];
  if (wanted && found.length === 0)
    pass.complain(emptyPick(from.name, [wanted], Boolean(options.blockOnEmpty), workspace, site));
  return found.map((to) => ({ value: defined({ name: to.name, acceptedStates }), site }));
}

/** Each bundle's `dependsOn`, with selectors resolved to pinned names. */
export const fleetGraph = cached((pass: Pass): Map<BundleNode, Reference[]> => {
  const graph = new Map<BundleNode, Reference[]>();
  for (const workspace of groupBy(pass.all(BUNDLE), (bundle) => bundle.repo.namespace).values()) {
    const pick = picker(workspace);
    for (const from of workspace) {
      const all = from.dependencies.flatMap((declared) => referencesOf(pass, from, declared, workspace, pick));
      const distinct = new Map(
        all.map((reference) => [`${reference.value.name ?? '~'}\0${canonical(reference.value)}`, reference]),
      );
      graph.set(
        from,
        sortedBy(distinct, ([key]) => key).map(([, reference]) => reference),
      );
    }
  }

  return graph;
});
