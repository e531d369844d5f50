import { cached, groupBy, once, toList, unique, unlessEmpty } from '../../base/data';
import { tracked } from '../../base/progress';
import { formatList } from '../../base/text';
import type { Document, Manifest } from '../../kube/manifest';
import { type Intent, identity } from '../../model/intent';
import type { Inventory } from '../../model/inventory';
import { clustersFor } from '../../model/inventory';
import type { SourceReleasing } from '../../model/releasing';
import type { Repository } from '../../model/repository';
import type { Live, UnlistedTarget } from '../../model/status';
import type { Step } from '../../model/step';
import type { Target } from '../../model/target';
import type { Promotion, Unit } from '../../model/unit';
import { identityFields } from '../../model/unit';
import { runs, versionOf } from '../../model/versions';
import { APPLICATION_DEPLOYER } from './deployer';
import { destinationOf } from './destinations';
import type { SetDetail } from './details';
import type { Generated } from './expand';
import { assumptionsOf, expansionOf } from './expand';
import { progressiveSyncs } from './installation';
import { APPLICATION_SET, ARGO_CD } from './kinds';
import { orderOfReleasedSet } from './released-steps';
import { releasingOf } from './releasing';
import { assumedTags } from './revisions';
import { hasAutomatedSync, rollingStepsOf, selects } from './rolling-sync';
import type { ExpandedSet, SetOrder } from './set-steps';
import { orderOfSet } from './set-steps';
import { applicationSpecOf, type SetSync, setDefinition, templateSpecOf } from './specs';
import { componentsOf } from './stack-components';
import type { ApplicationSetManifest } from './types/application-set';
import { SET_TYPE } from './unit-types';
import { unlistedApplications } from './unlisted';
import { workloadDigestAt } from './workload-folders';

export interface SetUnit extends Unit<SetDetail>, ExpandedSet {}

interface ApplicationTarget extends Target {
  readonly generated: Generated;
}

/** Whether RollingSync never syncs an edit that leaves the revision as it is. */
const losesSpecEdits = cached(
  (repository: Repository): boolean =>
    !repository.settings.versions?.argocd || runs(repository.settings, ARGO_CD, '>=3.3.0'),
);

/** The names that a set gives more than once. The list is sorted by name. */
function repeatedNames(generated: readonly Generated[]): Set<string> {
  return new Set(generated.filter(({ name }, index) => generated[index + 1]?.name === name).map(({ name }) => name));
}

/** Under the create-only policy the controller may not update an Application, which is how RollingSync syncs one. */
function neverSyncs({ manifest, rollingSteps }: ExpandedSet): boolean {
  return rollingSteps.length > 0 && manifest.value.spec.syncPolicy?.applicationsSync === 'create-only';
}

function manualApplications(set: ExpandedSet): string[] {
  if (set.rollingSteps.length > 0 && !neverSyncs(set)) return [];
  const manual = set.applications.filter(({ application }) => neverSyncs(set) || !hasAutomatedSync(application.spec));
  return manual.map(({ name }) => name);
}

const namesByServer = cached(({ clusters }: Inventory) => new Map(clusters.map(({ server, name }) => [server, name])));

function targetOf(generated: Generated, inventory: Inventory | undefined): ApplicationTarget {
  const { metadata } = generated.application;
  const { name, server } = destinationOf(generated);
  const cluster = name ?? (server && inventory && namesByServer(inventory).get(server));
  return { name: generated.name, cluster, labels: metadata.labels, generated };
}

const pausedNames = cached((inventory: Inventory) => {
  const clusters = clustersFor(inventory, ARGO_CD.id) ?? [];
  return new Set(clusters.filter(({ paused }) => paused).map(({ name }) => name));
});

/** The clusters among `targets` that the inventory marks as paused, which means nothing to Argo CD. */
function pausedClusters(targets: readonly ApplicationTarget[], inventory: Inventory | undefined): string[] {
  const paused = inventory && pausedNames(inventory);
  if (!paused?.size) return [];
  return unique(targets.flatMap(({ cluster }) => cluster ?? [])).filter((name) => paused.has(name));
}

function setAssumptions(
  repository: Repository,
  set: ExpandedSet,
  order: SetOrder,
  paused: readonly string[],
): string[] {
  const assumptions = assumptionsOf(set.expansion);
  if (repository.isUnfinished(set.manifest.document))
    assumptions.push('its kustomization, which waves did not build, leaves it unchanged');
  if (set.rollingSteps.length > 0 && progressiveSyncs(repository).isOn === undefined)
    assumptions.push('the ApplicationSet controller runs with progressive syncs, which are off by default');
  for (const tag of order.race ? [] : assumedTags(order.steps))
    assumptions.push(`${tag} is a tag or a version; if it is a branch, the steps that share it race`);
  if (paused.length > 0)
    assumptions.push(
      `${formatList(paused)} gets every release although the inventory marks it as paused: only Fleet can pause a cluster`,
    );
  return assumptions;
}

function rollingCaveats(repository: Repository, { steps, race }: SetOrder): string[] {
  const caveats: string[] = [];
  if (race)
    caveats.push(
      `Order on updates is a race: an Application of a later step that sees a commit first syncs first${race.passesGate ? ', even past a gate' : ''}. To avoid this, give the set releases, or give each step its own revision and update one step per commit.`,
    );
  else if (steps.some(({ revisions }) => revisions))
    caveats.push(
      'Nothing checks the order of promotions: a step syncs its new revision even if earlier steps never ran it, or have degraded since. A commit that changes several steps at once is a race.',
    );
  if (steps.some(({ isGate }) => isGate))
    caveats.push('A gate passes by itself if the commit leaves the Applications of its step unchanged.');
  if (losesSpecEdits(repository))
    caveats.push(
      `On Argo CD ${versionOf(repository.settings, ARGO_CD)}, an edit to Helm values or a path alone is not synced until the next edit or revision.`,
    );
  return caveats;
}

function setCaveats(
  repository: Repository,
  set: ExpandedSet,
  order: SetOrder,
  repeated: ReadonlySet<string>,
  awaitsOthers: boolean,
): string[] {
  const caveats: string[] = [];
  if (rollingStepsOf(set.manifest.value.spec).length > set.rollingSteps.length)
    caveats.push('Progressive syncs are off, so the steps are ignored.');
  if (neverSyncs(set)) caveats.push('Under the create-only policy RollingSync never syncs anything.');
  if (repeated.size > 0) caveats.push(`Applications that share a name are all skipped: ${formatList([...repeated])}.`);
  if (order.promotion) return [...caveats, ...promotionCaveats(order.promotion, awaitsOthers)];
  return set.rollingSteps.length > 0 ? [...caveats, ...rollingCaveats(repository, order)] : caveats;
}

function promotionCaveats({ followsSource, components = [] }: Promotion, awaitsOthers: boolean): string[] {
  const caveats = ['A first install is not ordered: every Application, and that of a new cluster too, syncs at once.'];
  if (followsSource && components.some(({ related }) => related.length > 0))
    caveats.push(
      "In a stack's first step, all components get an edit at once. To order them there too, give that step a maxUpdate.",
    );
  if (followsSource && awaitsOthers)
    caveats.push(
      'The first step gets an edit at once, without waiting for what it depends on. To order it there too, give that step a maxUpdate.',
    );
  return caveats;
}

function unlistedTargets(set: ExpandedSet, releasing: SourceReleasing | undefined, live: Live): UnlistedTarget[] {
  if (releasing) return releasing.members(live).filter(({ isOnlyInStatus }) => isOnlyInStatus);
  return unlistedApplications(set, live).map(({ name, labels }) => ({
    name,
    step: set.rollingSteps.length === 0 ? 0 : set.rollingSteps.findIndex((step) => selects(step, labels)),
  }));
}

/** Under RollingSync, the person who passes a gate syncs its whole step at once. */
function approvedSteps(
  steps: readonly Step[],
  intent: Intent | undefined,
  isApproved: (names: readonly string[]) => boolean,
): Step[] {
  return steps.map((step, index) => {
    const names = [step.name, String(index + 1), ...toList(intent?.steps?.[index]?.stage)];
    if (!step.isGate || !isApproved(names)) return step;
    return { ...step, isGate: false, limit: intent?.releases ? step.limit : { ...step.limit, value: null } };
  });
}

function readSet(repository: Repository, manifest: Manifest<ApplicationSetManifest>): SetUnit {
  const { document, value } = manifest;
  const expansion = expansionOf(repository, manifest);
  const repeated = repeatedNames(expansion.generated ?? []);
  const isRollingOff = progressiveSyncs(repository).isOn === false;
  const set: ExpandedSet = {
    manifest,
    expansion,
    applications: (expansion.generated ?? []).filter(({ name }) => !repeated.has(name)),
    rollingSteps: isRollingOff ? [] : rollingStepsOf(value.spec),
    workloadDigestOf: ({ source }) => workloadDigestAt(repository, document.file, source?.path),
  };
  const intent = repository.intentOf(document);
  const stored = repository.recordOf(document);
  const releasing =
    intent && stored && releasingOf(repository, set, intent, stored, (key) => findSet(repository, document, key));
  const order: SetOrder = releasing ? orderOfReleasedSet(set, releasing) : orderOfSet(set, intent);
  const inventory = repository.inventoryFor(document.file);
  const targets = expansion.generated?.map((generated) => targetOf(generated, inventory));
  const created = (targets ?? []).filter(({ name }) => !repeated.has(name));
  const isRolled = set.rollingSteps.length > 0;
  const sync = (): SetSync => ({ isRolled, needsRevision: isRolled && losesSpecEdits(repository) });
  const unit: SetUnit = {
    type: SET_TYPE,
    ...identityFields(document),
    ...set,
    ...order,
    description: intent?.description,
    sharedStrategy: intent?.strategy,
    targets: { value: targets, unknown: expansion.unknown, error: expansion.error?.message },
    manual: unlessEmpty(manualApplications(set)),
    assumptions: setAssumptions(repository, set, order, pausedClusters(created, inventory)),
    caveats: setCaveats(
      repository,
      set,
      order,
      repeated,
      Object.values(releasing?.sources ?? {}).some(({ awaits }) => awaits),
    ),
    detail: { isRollingOff, ignoresSteps: isRollingOff && rollingStepsOf(value.spec).length > 0 },
    releasing,
    components: () => componentsOf(set.applications, releasing),
    unlistedIn: (live) => unlistedTargets(set, releasing, live),
    specOf: (target?: ApplicationTarget) =>
      target
        ? applicationSpecOf(repository, target.generated.application, sync())
        : templateSpecOf(repository, value.spec, sync()),
    deployer: APPLICATION_DEPLOYER,
    definition: once(() => setDefinition(manifest, Boolean(releasing && expansion.generated))),
    withGatesApproved: (isApproved) => ({ ...unit, steps: approvedSteps(order.steps, intent, isApproved) }),
  };
  return unit;
}

const setReader = cached((repository: Repository) =>
  cached((manifest: Manifest<ApplicationSetManifest>) => readSet(repository, manifest)),
);

const setsByIdentity = cached((repository: Repository) =>
  groupBy(repository.objects(APPLICATION_SET), ({ document }) =>
    identity(document.kind, document.namespace, document.name),
  ),
);

/** The set with this identity in the output that `neighbour` belongs to. */
function findSet(repository: Repository, neighbour: Document, key: string): SetUnit | undefined {
  const output = repository.outputOf(neighbour.file);
  const manifest = setsByIdentity(repository)
    .get(key)
    ?.find(({ document }) => repository.outputOf(document.file) === output);
  return manifest && setReader(repository)(manifest);
}

export const setsOf = cached((repository: Repository): SetUnit[] => {
  const manifests = tracked('expanding ApplicationSet', repository.objects(APPLICATION_SET));
  return Array.from(manifests, setReader(repository));
});

export function releasedSetsOf(repository: Repository): SetUnit[] {
  const manifests = repository
    .objects(APPLICATION_SET)
    .filter(({ document }) => repository.intentOf(document)?.releases);
  return Array.from(tracked('expanding ApplicationSet', manifests), setReader(repository));
}

/** The sets whose Applications are known. */
export const expandedSets = cached((repository: Repository): SetUnit[] =>
  setsOf(repository).filter(({ expansion }) => expansion.generated),
);
