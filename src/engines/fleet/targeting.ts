import { cached, remember, sortedBy } from '../../base/data';
import { at, type Site } from '../../base/position';
import type { Document } from '../../kube/manifest';
import { requirementsOf, selectorText } from '../../kube/selector';
import { type ClusterGroup, sharesNamespace } from '../../model/inventory';
import type { Repository } from '../../model/repository';
import type { Bundle } from './bundles';
import { groupOf, type Member, membersOf, targetMatcher } from './clusters';
import { CLUSTER_GROUP } from './kinds';
import type { Target, TargetCustomization } from './types';

export interface Placed<T> {
  readonly target: T;
  readonly site: Site;
}

function placed<T>(targets: readonly T[] | undefined, document: Document, ...path: string[]): Placed<T>[] {
  return (targets ?? []).map((target, index) => ({ target, site: at(document, ...path, index) }));
}

/** In the order in which Fleet tries them. */
export function customizationsOf({ manifest: { value, document } }: Bundle): Placed<TargetCustomization>[] {
  return [
    ...placed(value.targets, document, 'targets'),
    ...placed(value.targetCustomizations, document, 'targetCustomizations'),
  ];
}

/** The targets that add clusters, where they are written down. */
export function restrictionsOf({ manifest: { value, document }, gitRepo }: Bundle): Placed<Target>[] {
  if (value.overrideTargets || !gitRepo) return placed(value.overrideTargets, document, 'overrideTargets');
  return placed(gitRepo.value.spec?.targets, gitRepo.document, 'spec', 'targets');
}

/** ClusterGroups in Git. One in a file that also lists Clusters belongs to that inventory alone. */
const groupsInGit = cached((repository: Repository) => {
  const documents = repository.objects(CLUSTER_GROUP).map(({ document }) => document);
  const alone = documents.filter(({ file }) => !repository.documentsIn(file).some(({ kind }) => kind === 'Cluster'));
  return sortedBy(alone, ({ name }) => name).map((document) => ({
    group: groupOf(document),
    output: repository.outputOf(document.file),
  }));
});

/** The groups in Git that a bundle sees: those compiled with it, and hand-written ones that the inventory lacks. */
function declaredGroups(repository: Repository, { manifest: { document } }: Bundle): ClusterGroup[] {
  const reported = repository.inventoryFor(document.file)?.groups ?? [];
  const own = repository.outputOf(document.file);
  const isReported = (group: ClusterGroup): boolean =>
    reported.some(({ name, namespace }) => name === group.name && sharesNamespace(namespace, group.namespace));
  return groupsInGit(repository)
    .filter(({ group, output }) => (output && own ? output === own : !isReported(group)))
    .map(({ group }) => group);
}

export function groupsFor(repository: Repository, bundle: Bundle): ClusterGroup[] {
  return [
    ...declaredGroups(repository, bundle),
    ...(repository.inventoryFor(bundle.manifest.document.file)?.groups ?? []),
  ];
}

/** The clusters of a bundle's workspace. */
export function workspaceOf(repository: Repository, bundle: Bundle): readonly Member[] | undefined {
  return membersOf(
    repository.inventoryFor(bundle.manifest.document.file),
    bundle.namespace,
    declaredGroups(repository, bundle),
  );
}

const answers = cached((_: readonly Member[]) => new Map<string, ReadonlySet<Member>>());

/** The members that a target matches. Bundles repeat their targets, so each is tried once. */
export function matching(members: readonly Member[], target: Target): ReadonlySet<Member> {
  const key = JSON.stringify([
    target.clusterName,
    target.clusterSelector,
    target.clusterGroup,
    target.clusterGroupSelector,
  ]);
  return remember(answers(members), key, () => new Set(members.filter(targetMatcher(target))));
}

/** The customizations that apply to one cluster. */
export function customizer(bundle: Bundle, members: readonly Member[]): (member: Member) => TargetCustomization[] {
  const { overrideTargets, targetCustomizationMode } = bundle.manifest.value;
  const all = customizationsOf(bundle).map(({ target }) => ({ target, matches: matching(members, target) }));
  const most = targetCustomizationMode === 'AllMatches' && overrideTargets?.length !== 0 ? all.length : 1;
  return (member) =>
    all
      .filter(({ matches }) => matches.has(member))
      .slice(0, most)
      .map(({ target }) => target);
}

/** The clusters that a bundle is deployed to, by name. With no GitRepo here, that is taken to be all of them. */
export function targetsOf(bundle: Bundle, members: readonly Member[]): Member[] {
  const { overrideTargets } = bundle.manifest.value;
  // Under `overrideTargets: []` the customizations become the targets.
  const written = (overrideTargets?.length === 0 ? customizationsOf(bundle) : restrictionsOf(bundle)).map(
    ({ target }) => target,
  );
  const fallback: Target = bundle.gitRepo || overrideTargets ? { clusterGroup: 'default' } : { clusterSelector: {} };
  const allowed = (written.length > 0 ? written : [fallback]).map((target) => matching(members, target));
  const targeted = members.filter((member) => allowed.some((matches) => matches.has(member)));
  if (!customizationsOf(bundle).some(({ target }) => target.doNotDeploy)) return targeted;
  const customizations = customizer(bundle, members);
  return targeted.filter((member) => !customizations(member).some(({ doNotDeploy }) => doNotDeploy));
}

export function targetText({ clusterName, clusterSelector, clusterGroup, clusterGroupSelector }: Target): string {
  const parts = [
    clusterName && `cluster ${clusterName}`,
    clusterGroup && `group ${clusterGroup}`,
    clusterGroupSelector && `groups with ${selectorText(requirementsOf(clusterGroupSelector))}`,
    clusterSelector && selectorText(requirementsOf(clusterSelector)),
  ];
  return parts.filter(Boolean).join(', ') || 'nothing';
}
