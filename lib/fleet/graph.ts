// Resolves the `dependsOn` of every bundle to the entries of its fleet.yaml.

import { cached, canonical, defined, groupBy, isData, sortedBy, toList } from '../../src/base/data';
import type { Site } from '../../src/base/position';
import { quote } from '../../src/base/text';
import { BUNDLE_STATES } from '../../src/engines/fleet/kinds';
import type { BundleReference } from '../../src/engines/fleet/types';
import { checkKeys } from '../../src/model/check-keys';
import { noMatchProblem, type Picker, picker } from '../../src/model/dependency-selector';
import type { Complain } from '../../src/model/finding';
import { type DeclaredDependency, readDependencySelector } from '../internal/dependencies';
import type { Pass } from '../internal/pass';
import type { BundleDependencyOptions } from './dependency';
import { BUNDLE, type BundleNode, EXTERNAL_BUNDLE } from './nodes';

/** An entry of `dependsOn` in a fleet.yaml, and the call that declared it. */
export interface DeclaredReference {
  readonly value: BundleReference;
  readonly site: Site;
}

/** The bundles that can depend on each other. */
interface Workspace {
  readonly bundles: readonly BundleNode[];
  readonly pick: Picker<BundleNode>;
  readonly report: Complain;
}

/** Gives every form of dependency the long form. */
function toOptions(target: unknown): BundleDependencyOptions {
  const isBundle = BUNDLE.of(target) ?? EXTERNAL_BUNDLE.of(target);
  if (isBundle) return { bundle: target } as BundleDependencyOptions;
  return isData(target) ? target : {};
}

function readStates({ acceptedStates }: BundleDependencyOptions, site: Site, report: Complain): string[] | undefined {
  if (!acceptedStates) return acceptedStates;
  const isIterable = typeof acceptedStates === 'object' && Symbol.iterator in acceptedStates;
  const states = isIterable ? [...acceptedStates] : [...toList<string>(acceptedStates)];
  for (const state of states.filter((name) => !BUNDLE_STATES.includes(name))) {
    report({
      rule: 'schema/invalid',
      site,
      message: `${quote(state)} is not a state of a bundle`,
      fix: `use ${BUNDLE_STATES.join(', ')}`,
    });
  }
  return states;
}

/** Reports a `bundle` option that is not a bundle. */
function reportInvalidBundle(from: BundleNode, dependency: DeclaredDependency, report: Complain): void {
  // This reports everything except a valid selector.
  if (!readDependencySelector(dependency, from.name, report)) return;
  report({
    rule: 'synth/invalid',
    severity: 'warning',
    site: dependency.site,
    message: `a dependency of ${from.name} has a selector as its \`bundle\``,
    consequence: 'It is deployed without waiting for that dependency.',
    fix: 'write `labels` or `names` directly in the dependency',
  });
}

/** Resolves a dependency that has `bundle`, Fleet's own `selector`, or both. */
function resolveDirect(
  from: BundleNode,
  options: BundleDependencyOptions,
  site: Site,
  report: Complain,
): BundleReference[] {
  const { bundle, selector } = options;
  checkKeys(options, ['bundle', 'selector', 'acceptedStates'], `a dependency of ${from.name}`, site, report);
  const to = BUNDLE.of(bundle);
  if (to && to.repo.namespace !== from.repo.namespace) {
    report({
      rule: 'graph/unordered',
      site,
      message: `${from.name} depends on ${to.name}, which is in the workspace ${to.repo.namespace} and not ${from.repo.namespace}`,
      consequence: 'Fleet looks only in the same workspace, so it would wait forever.',
      fix: 'put both in one workspace',
    });
    return [];
  }
  const name = to?.name ?? EXTERNAL_BUNDLE.of(bundle);
  if (name === undefined && bundle !== undefined) reportInvalidBundle(from, { target: bundle, site }, report);
  return name === undefined && !selector ? [] : [{ name, selector }];
}

/** Resolves a dependency that has `labels` or `names` to the names of the bundles that match. */
function resolveSelector(from: BundleNode, dependency: DeclaredDependency, workspace: Workspace): BundleReference[] {
  const { bundles, pick, report } = workspace;
  const selector = readDependencySelector(dependency, from.name, report, ['acceptedStates']);
  if (!selector) return [];
  const matches = pick(selector);
  if (matches.length === 0)
    report(noMatchProblem(from.name, [selector], selector.blockOnEmpty, bundles, dependency.site));
  return matches.map(({ name }) => ({ name }));
}

function resolve(from: BundleNode, dependency: DeclaredDependency, workspace: Workspace): DeclaredReference[] {
  const { target, site } = dependency;
  const options = toOptions(target);
  const acceptedStates = readStates(options, site, workspace.report);
  const isDirect = options.bundle !== undefined || options.selector !== undefined;
  const references = isDirect
    ? resolveDirect(from, options, site, workspace.report)
    : resolveSelector(from, dependency, workspace);
  return references.map((reference) => ({ value: defined({ ...reference, acceptedStates }), site }));
}

/** Removes repeats, and sorts by name. The entries that have only a selector come last. */
function inStableOrder(references: readonly DeclaredReference[]): DeclaredReference[] {
  const keyOf = ({ value }: DeclaredReference): string => `${value.name ?? '~'}\0${canonical(value)}`;
  const distinct = new Map(references.map((reference) => [keyOf(reference), reference]));
  return sortedBy(distinct, ([key]) => key).map(([, reference]) => reference);
}

/** The `dependsOn` of each bundle's fleet.yaml. */
export const fleetGraph = cached((pass: Pass): Map<BundleNode, DeclaredReference[]> => {
  const graph = new Map<BundleNode, DeclaredReference[]>();
  for (const bundles of groupBy(pass.all(BUNDLE), (bundle) => bundle.repo.namespace).values()) {
    const workspace = { bundles, pick: picker(bundles), report: pass.report };
    for (const from of bundles) {
      const references = from.dependencies.flatMap((dependency) => resolve(from, dependency, workspace));
      graph.set(from, inStableOrder(references));
    }
  }
  return graph;
});
