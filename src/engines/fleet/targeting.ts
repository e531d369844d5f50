import { append, cached, remember, sortedBy } from '../../base/data';
import { at, below, type Site } from '../../base/position';
import type { Document } from '../../kube/manifest';
import { requirementsOf, selectorText } from '../../kube/selector';
import type { Unknown } from '../../model/finding';
import type { ClusterGroup } from '../../model/inventory';
import type { Repository } from '../../model/repository';
import type { Bundle } from './bundles';
import { criteriaMatcher, groupOf, isSameGroup, type Member, membersOf } from './clusters';
import { neededTraits, TraitIndex, traitsOfMember } from './criteria-index';
import { CLUSTER_GROUP } from './kinds';
import { appliedTargets, customizationCount } from './object-targets';
import type { TargetCustomization, Target as TargetEntry } from './types';

// What Fleet calls a target is an entry in a list that selects clusters. Here it is a "target entry", because a
// target in waves is one bundle on one cluster.

/** An entry of a list, and where it is written. */
export interface Located<T> {
  readonly entry: T;
  readonly site: Site;
}

/** A bundle or a Schedule, as far as it decides which clusters there are. */
interface InWorkspace {
  readonly manifest: { readonly document: Document };
  readonly namespace?: string;
}

function locate<T>(entries: readonly T[] | undefined, parent: Site, ...path: string[]): Located<T>[] {
  return (entries ?? []).map((entry, index) => ({ entry, site: below(parent, ...path, index) }));
}

/** A bundle's customizations, in the order in which Fleet tries them. Every target of an object is one. */
export const customizationsOf = cached(
  ({ manifest: { value }, site }: Bundle): readonly Located<TargetCustomization>[] => [
    ...locate(value.targets, site, 'targets'),
    ...locate(value.targetCustomizations, site, 'targetCustomizations'),
  ],
);

/** The entries that select a bundle's clusters: its `overrideTargets`, or else the `targets` of its GitRepo or object. */
export function targetEntriesOf({ manifest: { value }, site, gitRepo, object }: Bundle): Located<TargetEntry>[] {
  if (object) return locate(value.targets, site, 'targets').slice(customizationCount(object.spec));
  if (value.overrideTargets || !gitRepo) return locate(value.overrideTargets, site, 'overrideTargets');
  return locate(gitRepo.value.spec?.targets, at(gitRepo.document), 'spec', 'targets');
}

/** The ClusterGroups in Git. A file that also has Clusters is an inventory, and its groups apply only to that inventory. */
const groupsInGit = cached((repository: Repository) => {
  const isInventory = (file: string): boolean => repository.documentsIn(file).some(({ kind }) => kind === 'Cluster');
  const documents = repository
    .objects(CLUSTER_GROUP)
    .map(({ document }) => document)
    .filter(({ file }) => !isInventory(file));
  return sortedBy(documents, ({ name }) => name).map((document) => ({
    group: groupOf(document),
    output: repository.outputOf(document.file),
  }));
});

/** Bundles of one output have the same inventory, and share one list. */
const groupsByOutput = cached((_: Repository) => new Map<object | undefined, readonly ClusterGroup[]>());

/** The groups in Git that apply to a bundle: those synthesized with it, and hand-written ones that the inventory lacks. */
function declaredGroups(repository: Repository, { manifest: { document } }: InWorkspace): readonly ClusterGroup[] {
  const bundleOutput = repository.outputOf(document.file);
  return remember(groupsByOutput(repository), bundleOutput, () => {
    const inventoryGroups = repository.inventoryFor(document.file)?.groups ?? [];
    const isInInventory = (group: ClusterGroup): boolean => inventoryGroups.some((other) => isSameGroup(other, group));
    return groupsInGit(repository)
      .filter(({ group, output }) => (output && bundleOutput ? output === bundleOutput : !isInInventory(group)))
      .map(({ group }) => group);
  });
}

export function groupsFor(repository: Repository, bundle: InWorkspace): ClusterGroup[] {
  return [
    ...declaredGroups(repository, bundle),
    ...(repository.inventoryFor(bundle.manifest.document.file)?.groups ?? []),
  ];
}

/** The clusters of a bundle's workspace. */
export function workspaceOf(repository: Repository, bundle: InWorkspace): readonly Member[] | undefined {
  return membersOf(
    repository.inventoryFor(bundle.manifest.document.file),
    bundle.namespace,
    declaredGroups(repository, bundle),
  );
}

const membersByTrait = cached((workspace: readonly Member[]) => new TraitIndex(workspace.map(traitsOfMember)));
const matchCache = cached((_: readonly Member[]) => new Map<string, ReadonlySet<Member>>());

/** The clusters that an entry matches. Many bundles have the same entries, so the results are cached. */
export function matchingMembers(workspace: readonly Member[], entry: TargetEntry): ReadonlySet<Member> {
  const { clusterName, clusterSelector, clusterGroup, clusterGroupSelector } = entry;
  const key = JSON.stringify([clusterName, clusterSelector, clusterGroup, clusterGroupSelector]);
  return remember(matchCache(workspace), key, () => {
    const index = membersByTrait(workspace);
    const rarest = index.rarest(neededTraits(entry));
    const candidates = rarest ? index.withAny(rarest).map((position) => workspace[position]) : workspace;
    return new Set(candidates.filter(criteriaMatcher(entry)));
  });
}

/** Returns a function that gives the positions of the entries which match one cluster, in ascending order. */
export function matchFinder(
  workspace: readonly Member[],
  entries: readonly TargetEntry[],
): (member: Member) => readonly number[] {
  const positions = new Map<Member, number[]>();
  for (const [position, entry] of entries.entries())
    for (const member of matchingMembers(workspace, entry)) append(positions, member, position);
  return (member) => positions.get(member) ?? [];
}

const setOf = cached((members: readonly Member[]) => new Set(members));

/** Those of a bundle's `clusters` that an entry matches, sorted by name. */
export function matchingClusters(
  workspace: readonly Member[],
  clusters: readonly Member[],
  entry: TargetEntry,
): Member[] {
  return [...matchingMembers(workspace, entry)].filter((member) => setOf(clusters).has(member));
}

/** Returns a function that gives the customizations which apply to one cluster. */
export function customizationFinder(
  bundle: Bundle,
  workspace: readonly Member[],
): (member: Member) => TargetCustomization[] {
  const { object } = bundle;
  if (object) {
    const { targets = [], targetRestrictions = [] } = object.spec;
    const targetsFor = matchFinder(workspace, targets);
    const restrictionsFor = matchFinder(workspace, targetRestrictions);
    const isAllowed = (member: Member): boolean =>
      targetRestrictions.length === 0 || restrictionsFor(member).length > 0;
    return (member) => (isAllowed(member) ? appliedTargets(object.spec, targetsFor(member)) : []);
  }
  const { overrideTargets, targetCustomizationMode } = bundle.manifest.value;
  const customizations = customizationsOf(bundle).map(({ entry }) => entry);
  const positionsFor = matchFinder(workspace, customizations);
  const usesAllMatches = targetCustomizationMode === 'AllMatches' && overrideTargets?.length !== 0;
  return (member) => {
    const matched = positionsFor(member).map((position) => customizations[position]);
    return usesAllMatches ? matched : matched.slice(0, 1);
  };
}

/** The target entries that Fleet uses for a bundle, with the defaults for a bundle that has none. */
function effectiveEntries(bundle: Bundle): TargetEntry[] {
  const { overrideTargets } = bundle.manifest.value;
  // With `overrideTargets: []`, the customizations select the clusters.
  const written = overrideTargets?.length === 0 ? customizationsOf(bundle) : targetEntriesOf(bundle);
  if (written.length > 0) return written.map(({ entry }) => entry);
  if (bundle.object?.kind === 'Bundle') return [];
  if (bundle.gitRepo || bundle.object || overrideTargets) return [{ clusterGroup: 'default' }];
  // The GitRepo is not in this repository, so assume that it selects every cluster.
  return [{ clusterSelector: {} }];
}

/**
 * Whether a bundle selects clusters through a ClusterGroup that may exist although waves does not see it. An inventory
 * that has groups is taken to have them all.
 */
export function targetsUnseenGroup(repository: Repository, bundle: Bundle): boolean {
  if (repository.inventoryFor(bundle.manifest.document.file)?.groups.length) return false;
  const groups = declaredGroups(repository, bundle);
  const isUnseen = ({ clusterGroup, clusterGroupSelector }: TargetEntry): boolean =>
    clusterGroup
      ? !groups.some(({ name }) => name === clusterGroup)
      : Boolean(clusterGroupSelector) && groups.length === 0;
  return effectiveEntries(bundle).some(isUnseen);
}

export const UNSEEN_GROUP: Unknown = {
  reason: 'it targets a ClusterGroup that is neither in this repository nor in the inventory',
  remedy: 'add the ClusterGroup to this repository, or to `groups` of the inventory',
};

/** The clusters that a bundle is deployed to, sorted by name. */
export function targetedClusters(bundle: Bundle, workspace: readonly Member[]): Member[] {
  const matchingAny = (members: readonly Member[], entries: readonly TargetEntry[]): Member[] => {
    const matched = new Set<Member>();
    for (const entry of entries) for (const member of matchingMembers(workspace, entry)) matched.add(member);
    return members.filter((member) => matched.has(member));
  };
  const restrictions = bundle.object?.spec.targetRestrictions ?? [];
  const allowed = restrictions.length > 0 ? matchingAny(workspace, restrictions) : workspace;
  const selected = matchingAny(allowed, effectiveEntries(bundle));
  if (!customizationsOf(bundle).some(({ entry }) => entry.doNotDeploy)) return selected;
  const customizationsFor = customizationFinder(bundle, workspace);
  return selected.filter((member) => !customizationsFor(member).some(({ doNotDeploy }) => doNotDeploy));
}

/** An entry's criteria in words, such as "group edge, env=prod". */
export function criteriaText({
  clusterName,
  clusterSelector,
  clusterGroup,
  clusterGroupSelector,
}: TargetEntry): string {
  const parts = [
    clusterName && `cluster ${clusterName}`,
    clusterGroup && `group ${clusterGroup}`,
    clusterGroupSelector && `groups with ${selectorText(requirementsOf(clusterGroupSelector))}`,
    clusterSelector && selectorText(requirementsOf(clusterSelector)),
  ];
  return parts.filter(Boolean).join(', ') || 'nothing';
}
