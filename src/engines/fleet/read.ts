import { cached, once, toList, unlessEmpty } from '../../base/data';
import { at } from '../../base/position';
import { tracked } from '../../base/progress';
import { formatList, pathText } from '../../base/text';
import { joinPath } from '../../base/tree';
import { selectorFaults } from '../../kube/selector';
import type { Model } from '../../model/engine';
import { NO_INVENTORY, NONE_IN_REPOSITORY } from '../../model/inventory';
import type { Repository } from '../../model/repository';
import type { Rollout } from '../../model/rollout';
import { intendedStep } from '../../model/strategy';
import { withGatesApproved } from './approval';
import { type Bundle, scan } from './bundles';
import type { Member } from './clusters';
import { type ResolvedNeed, referenceFault, resolvedNeeds } from './needs';
import { DEFAULT_MAX_NEW, limitOf, partitionsOf, Unreadable } from './partitions';
import { customizationsOf, restrictionsOf, targetsOf, workspaceOf } from './targeting';

export interface BundleModel extends Model {
  readonly bundle: Bundle;
  /** The clusters of its workspace, and those of them that it is deployed to; undefined without an inventory. */
  readonly members?: readonly Member[];
  readonly targets?: readonly Member[];
  readonly needs: readonly ResolvedNeed[];
}

/** Why Fleet does nothing with a bundle, whatever its clusters. */
function refusalOf(bundle: Bundle): string | undefined {
  const { value, faults } = bundle.manifest;
  const mistyped = faults.find(({ kind }) => kind === 'type');
  const entry = value.dependsOn?.map(referenceFault).find(Boolean);
  const why = bundle.broken
    ? 'it is not valid YAML'
    : mistyped
      ? `${pathText(mistyped.path) || 'it'} has the wrong type`
      : entry && `an entry of dependsOn ${entry}`;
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

type Stages = Pick<
  Rollout,
  'steps' | 'unmatched' | 'awaitingApproval' | 'maxUnavailable' | 'maxUnavailablePartitions' | 'maxNew' | 'error'
>;

function stagesOf(
  repository: Repository,
  { manifest: { value, document } }: Bundle,
  members?: readonly Member[],
  targets?: readonly Member[],
): Stages {
  // With no targets Fleet never looks at the strategy.
  const strategy = targets?.length === 0 ? {} : (value.rolloutStrategy ?? {});
  try {
    const steps = partitionsOf(strategy, document, members, targets);
    const placed = new Set<string>();
    for (const step of steps) for (const name of step.barrier ? [] : step.targets) placed.add(name);
    const left = (targets ?? []).filter(({ cluster }) => !placed.has(cluster.name));
    const intent = repository.intentOf(document);
    const isGated = (member: Member): boolean =>
      intent?.gate !== undefined && intendedStep(intent.steps ?? [], member) >= 0;
    return {
      steps,
      unmatched: left.filter((member) => !isGated(member)).map(({ cluster }) => cluster.name),
      awaitingApproval: unlessEmpty(left.filter(isGated).map(({ cluster }) => cluster.name)),
      maxUnavailable: targets && limitOf(targets.length, strategy.maxUnavailable),
      maxUnavailablePartitions: limitOf(steps.length, strategy.maxUnavailablePartitions ?? 0),
      maxNew: strategy.maxNew ?? DEFAULT_MAX_NEW,
    };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { steps: [], unmatched: [], error: error.message };
  }
}

function modelOf(repository: Repository, bundle: Bundle): BundleModel {
  const { document, value } = bundle.manifest;
  const found = workspaceOf(repository, bundle);
  const matched = found && targetsOf(bundle, found);
  const mayMatchOthers = matched?.length === 0 && repository.inventoryFor(document.file)?.partial;
  const members = mayMatchOthers ? undefined : found;
  const targets = mayMatchOthers ? undefined : matched;
  const whyUnknown = mayMatchOthers ? NONE_IN_REPOSITORY : NO_INVENTORY;
  const offline = targets?.filter(({ cluster }) => cluster.offline).map(({ cluster }) => cluster.name) ?? [];
  const needs = resolvedNeeds(repository)(bundle);
  const intent = repository.intentOf(document);
  const stages = stagesOf(repository, bundle, members, targets);
  const elsewhere = needs.filter(({ matches }) => matches.length === 0);
  const rollout: Rollout = {
    id: bundle.id,
    kind: 'FleetBundle',
    name: bundle.name,
    namespace: bundle.namespace,
    file: document.file,
    at: at(document),
    description: intent?.description,
    strategy: intent?.strategy,
    ...stages,
    error: refusalOf(bundle) ?? stages.error,
    ...(!targets && { unknown: whyUnknown.reason, remedy: whyUnknown.remedy }),
    paused: value.paused || bundle.gitRepo?.value.spec?.paused || undefined,
    manual: unlessEmpty(targets?.filter(({ cluster }) => cluster.paused).map(({ cluster }) => cluster.name)),
    offline: unlessEmpty(offline),
    gate: intent?.gate,
    dependsOn: unlessEmpty(
      needs.map(({ text, matches, reference, site }) => ({
        text,
        rollouts: matches.filter(({ empty }) => !empty).map(({ id }) => id),
        ...(matches.length > 0 && matches.every(({ empty }) => empty) && { yieldsNoBundle: true }),
        acceptedStates: reference.acceptedStates?.length ? reference.acceptedStates : ['Ready'],
        at: site,
      })),
    ),
    assumptions: [
      ...(bundle.gitRepo || value.overrideTargets
        ? []
        : [`a GitRepo that is not here deploys it to every cluster${bundle.named ? '' : ', under a longer name'}`]),
      ...(targets && repository.inventoryFor(document.file)?.partial
        ? ['the Clusters in this repository are all that there are']
        : []),
      ...(offline.length > 0 ? [`what the inventory shows as not ready stays offline: ${formatList(offline)}`] : []),
      ...elsewhere.map(({ text }) => `its dependency on ${text} is met by a bundle that is not here`),
    ],
    caveats: [
      ...(value.rolloutStrategy ? ['No limit holds on a first install: an open partition starts whole.'] : []),
      ...(needs.length > 0
        ? ['dependsOn ignores versions: where a dependency has not been reached yet, its old version counts as Ready.']
        : []),
    ],
  };
  const byName = once(() => new Map(targets?.map((member) => [member.cluster.name, member])));
  const candidate: Model['candidate'] = (target) =>
    byName().get(target) ?? { labels: {}, isNamed: () => false, isIn: () => false };
  const files = [joinPath(bundle.folder, 'fleet.yaml'), ...toList(bundle.gitRepo?.document.file)];
  const approved: Model['approved'] = (isApproved) =>
    intent && targets ? withGatesApproved(rollout, intent, targets, isApproved) : rollout;
  const clusterOf = (target: string): string => target;
  return { rollout, document, files, bundle, members, targets, needs, candidate, clusterOf, approved };
}

export const bundleModels = cached((repository: Repository): BundleModel[] =>
  Array.from(
    tracked(
      'targeting bundle',
      scan(repository).bundles.filter(({ empty }) => !empty),
    ),
    (bundle) => modelOf(repository, bundle),
  ),
);
