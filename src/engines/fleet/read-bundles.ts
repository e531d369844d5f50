import { cached, once, toList, unlessEmpty } from '../../base/data';
import { at } from '../../base/position';
import { tracked } from '../../base/progress';
import { formatList, pathText } from '../../base/text';
import { joinPath } from '../../base/tree';
import { selectorFaults } from '../../kube/selector';
import type { Unknown } from '../../model/finding';
import { NO_INVENTORY, NONE_IN_REPOSITORY } from '../../model/inventory';
import type { Repository } from '../../model/repository';
import { intendedStep } from '../../model/strategy';
import type { Unit } from '../../model/unit';
import { withGatesApproved } from './approval';
import { type Bundle, scan } from './bundles';
import type { Member } from './clusters';
import type { BundleDetail, BundleStepDetail } from './details';
import { type ResolvedNeed, referenceFault, resolvedNeeds } from './needs';
import { DEFAULT_MAX_NEW, limitOf, partitionsOf, UnreadableLimit } from './partitions';
import { bundleDefinition, bundleSpecs } from './specs';
import { stepsOfPartitions } from './steps';
import { customizationsOf, restrictionsOf, targetsOf, workspaceOf } from './targeting';
import { BUNDLE_TYPE } from './unit-types';

export interface BundleUnit extends Unit<BundleDetail, BundleStepDetail> {
  readonly bundle: Bundle;
  /** The clusters of its workspace. It is undefined without an inventory. */
  readonly members?: readonly Member[];
  /** Those of them that it is deployed to. */
  readonly clusters?: readonly Member[];
  readonly needs: readonly ResolvedNeed[];
}

function whyUnreadable({ broken, manifest: { value, faults } }: Bundle): string | undefined {
  if (broken) return 'it is not valid YAML';
  const mistyped = faults.find(({ kind }) => kind === 'type');
  if (mistyped) return `${pathText(mistyped.path) || 'it'} has the wrong type`;
  const entryFault = value.dependsOn?.map(referenceFault).find(Boolean);
  return entryFault && `an entry of dependsOn ${entryFault}`;
}

/** Why Fleet does nothing with a bundle, whatever its clusters. */
function refusalOf(bundle: Bundle): string | undefined {
  const { value } = bundle.manifest;
  const why = whyUnreadable(bundle);
  if (why) return `Fleet cannot read its fleet.yaml, as ${why}; that fails every bundle of the GitRepo`;
  const targets = [
    ...[...restrictionsOf(bundle), ...customizationsOf(bundle)].map(({ target }) => target),
    ...(value.rolloutStrategy?.partitions ?? []),
  ];
  const [fault] = targets.flatMap(({ clusterSelector, clusterGroupSelector }) => [
    ...selectorFaults(clusterSelector),
    ...selectorFaults(clusterGroupSelector),
  ]);
  return fault && `every reconcile fails, as ${fault.message}`;
}

interface Partitioning {
  readonly detail: BundleDetail;
  /** The clusters that are in no partition. */
  readonly outside: readonly Member[];
  readonly error?: string;
}

function partitioningOf(bundle: Bundle, members?: readonly Member[], clusters?: readonly Member[]): Partitioning {
  const { value, document } = bundle.manifest;
  // With no targets Fleet never looks at the strategy.
  const strategy = clusters?.length === 0 ? {} : (value.rolloutStrategy ?? {});
  try {
    const partitions = partitionsOf(strategy, document, members, clusters);
    const placed = new Set<string>();
    for (const { targets, isBarrier } of partitions) if (!isBarrier) for (const name of targets) placed.add(name);
    const detail = {
      partitions,
      maxUnavailable: clusters && limitOf(clusters.length, strategy.maxUnavailable),
      maxUnavailablePartitions: limitOf(partitions.length, strategy.maxUnavailablePartitions ?? 0),
      maxNew: strategy.maxNew ?? DEFAULT_MAX_NEW,
    };
    return { detail, outside: (clusters ?? []).filter(({ cluster }) => !placed.has(cluster.name)) };
  } catch (error) {
    if (!(error instanceof UnreadableLimit)) throw error;
    return { detail: { partitions: [] }, outside: [], error: error.message };
  }
}

/** The clusters of a bundle's workspace and its own among them, or why those are not known. */
function clustersOf(
  repository: Repository,
  bundle: Bundle,
): Pick<BundleUnit, 'members' | 'clusters'> & { unknown?: Unknown } {
  const members = workspaceOf(repository, bundle);
  if (!members) return { unknown: NO_INVENTORY };
  const clusters = targetsOf(bundle, members);
  const mayMatchOthers = clusters.length === 0 && repository.inventoryFor(bundle.manifest.document.file)?.partial;
  return mayMatchOthers ? { unknown: NONE_IN_REPOSITORY } : { members, clusters };
}

function namesWhere(members: readonly Member[] | undefined, test: (member: Member) => unknown): string[] {
  return (members ?? []).filter(test).map(({ cluster }) => cluster.name);
}

function bundleAssumptions(
  repository: Repository,
  { bundle, clusters, needs }: Pick<BundleUnit, 'bundle' | 'clusters' | 'needs'>,
  offline: readonly string[],
): string[] {
  const { value, document } = bundle.manifest;
  const assumptions: string[] = [];
  if (!bundle.gitRepo && !value.overrideTargets)
    assumptions.push(
      `a GitRepo that is not here deploys it to every cluster${bundle.named ? '' : ', under a longer name'}`,
    );
  if (clusters && repository.inventoryFor(document.file)?.partial)
    assumptions.push('the Clusters in this repository are all that there are');
  if (offline.length > 0)
    assumptions.push(`what the inventory shows as not ready stays offline: ${formatList(offline)}`);
  for (const { text } of needs.filter(({ matches }) => matches.length === 0))
    assumptions.push(`its dependency on ${text} is met by a bundle that is not here`);
  return assumptions;
}

function bundleCaveats({ manifest }: Bundle, needs: readonly ResolvedNeed[]): string[] {
  const caveats: string[] = [];
  if (manifest.value.rolloutStrategy)
    caveats.push('No limit holds on a first install: an open partition starts whole.');
  if (needs.length > 0)
    caveats.push(
      'dependsOn ignores versions: where a dependency has not been reached yet, its old version counts as Ready.',
    );
  return caveats;
}

const membersByTarget = cached(
  (members: readonly Member[]) => new Map(members.map((member) => [member.target, member])),
);

function readBundle(repository: Repository, bundle: Bundle): BundleUnit {
  const { document, value } = bundle.manifest;
  const { members, clusters, unknown } = clustersOf(repository, bundle);
  const partitioning = partitioningOf(bundle, members, clusters);
  const { detail, outside } = partitioning;
  const error = refusalOf(bundle) ?? partitioning.error;
  const intent = repository.intentOf(document);
  const isBehindGate = (member: Member): boolean =>
    intent?.gate !== undefined && intendedStep(intent.steps ?? [], member) >= 0;
  const offline = namesWhere(clusters, ({ cluster }) => cluster.offline);
  const needs = resolvedNeeds(repository)(bundle);
  const specs = once(() => bundleSpecs(repository, bundle, members));
  const unit: BundleUnit = {
    type: BUNDLE_TYPE,
    id: bundle.id,
    name: bundle.name,
    namespace: bundle.namespace,
    file: document.file,
    at: at(document),
    document,
    relatedFiles: [joinPath(bundle.folder, 'fleet.yaml'), ...toList(bundle.gitRepo?.document.file)],
    description: intent?.description,
    sharedStrategy: intent?.strategy,
    targets: { value: error ? undefined : clusters?.map(({ target }) => target), unknown, error },
    steps: stepsOfPartitions(detail.partitions),
    unmatched: namesWhere(outside, (member) => !isBehindGate(member)),
    manual: unlessEmpty(namesWhere(clusters, ({ cluster }) => cluster.paused)),
    offline: unlessEmpty(offline),
    isPaused: value.paused || bundle.gitRepo?.value.spec?.paused,
    closedGate: intent?.gate && { ...intent.gate, targets: namesWhere(outside, isBehindGate) },
    assumptions: bundleAssumptions(repository, { bundle, clusters, needs }, offline),
    caveats: bundleCaveats(bundle, needs),
    detail,
    bundle,
    members,
    clusters,
    needs,
    specOf: (target) => specs()(target && members && membersByTarget(members).get(target)),
    definition: once(() => bundleDefinition(bundle)),
    withGatesApproved: (isApproved) =>
      intent && clusters ? withGatesApproved(unit, intent, clusters, isApproved) : unit,
  };
  return unit;
}

export const bundleUnitsOf = cached((repository: Repository): BundleUnit[] => {
  const bundles = scan(repository).bundles.filter(({ empty }) => !empty);
  return Array.from(tracked('targeting bundle', bundles), (bundle) => readBundle(repository, bundle));
});

export const bundleUnitsByBundle = cached(
  (repository: Repository): ReadonlyMap<Bundle, BundleUnit> =>
    new Map(bundleUnitsOf(repository).map((unit) => [unit.bundle, unit])),
);
