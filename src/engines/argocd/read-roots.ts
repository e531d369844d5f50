import { cached, digText, groupBy, sorted, unique, uniqueBy, unlessEmpty, withFields } from '../../base/data';
import type { Site } from '../../base/position';
import { at } from '../../base/position';
import { formatList } from '../../base/text';
import type { Document, Manifest } from '../../kube/manifest';
import { NO_LIMIT } from '../../model/limit';
import type { Repository } from '../../model/repository';
import { isPinned } from '../../model/revision';
import type { Step } from '../../model/step';
import type { Unit } from '../../model/unit';
import { unitWithoutSteps } from '../../model/unit';
import { isAwaitedSet } from './awaited-sets';
import { childNamesOf, isSameApplication } from './child-names';
import { contentsOf } from './contents';
import { applicationsOf } from './declared-roots';
import { APPLICATION_DEPLOYER } from './deployer';
import type { RootDetail } from './details';
import { applicationHealth } from './installation';
import { APPLICATION, APPLICATION_SET, IGNORE_HEALTH, SYNC_WAVE, sourcesOf } from './kinds';
import { setsOf } from './read-sets';
import { type ApplicationRenderable, loneRenderables } from './render/targets';
import { hasAutomatedSync } from './rolling-sync';
import { applicationSpecOf } from './specs';
import { type AppliedResource, compareTurns, inSyncOrder, type Resource, type Turn, turnText } from './sync-order';
import type { ApplicationManifest } from './types/application';
import { ROOT_TYPE } from './unit-types';
import { awaitedBy } from './wait-job';

export interface Child extends AppliedResource {
  /** Its name in the root's steps. */
  readonly name: string;
  /** A commit to a branch reaches it, or the Applications that it generates, without a sync of the root. */
  readonly followsBranch: boolean;
}

/** A Job of a root that waits for an Application which is not one of its children. */
export interface ExternalWait {
  readonly application: string;
  /** The first sync wave that waits for it. */
  readonly before: string;
  readonly assumption: string;
  readonly at: Site;
}

export interface RootUnit extends Unit<RootDetail> {
  /** Its Applications and ApplicationSets, in the order in which they are applied. */
  readonly children: readonly Child[];
  /** The turn of its last resource of any kind. A sync waits for every turn before that one. */
  readonly lastTurn: Turn;
  /** A patch, a chart or another repository may add to what it syncs. */
  readonly isPartial: boolean;
  readonly externalWaits: readonly ExternalWait[];
}

const isChild = ({ document }: Resource): boolean => APPLICATION.has(document) || APPLICATION_SET.has(document);
const namesOf = (children: readonly Child[]): string[] => sorted(unique(children.map(({ name }) => name)));
const setsByDocument = cached(
  (repository: Repository) => new Map(setsOf(repository).map((set) => [set.document, set])),
);

/** Whether an Application syncs a commit without any edit to its own manifest. */
export function followsBranch(application: Document): boolean {
  const { spec } = APPLICATION.read(application).value;
  return hasAutomatedSync(spec) && sourcesOf(spec).some(({ targetRevision }) => !isPinned(targetRevision));
}

/** Whether a child, or the Applications of a child that is a set, sync a commit without any sync of the root. */
function takesCommits(repository: Repository, child: Document): boolean {
  if (APPLICATION.has(child)) return followsBranch(child);
  const set = setsByDocument(repository).get(child);
  if (!set) return false;
  const { template } = set.manifest.value.spec;
  const manual = new Set(set.manual);
  const specs = set.expansion.generated
    ? set.applications.flatMap(({ name, application }) => (manual.has(name) ? [] : application.spec))
    : [template.spec].filter((spec) => set.rollingSteps.length > 0 || hasAutomatedSync(spec));
  // A revision that the template has yet to fill in is not known to be a branch.
  const isBranch = ({ targetRevision = '' }): boolean => !isPinned(targetRevision) && !targetRevision.includes('{{');
  // The folder of a workload never changes: each version has its own, which the set's manifest names.
  return specs.some((spec) => sourcesOf(spec).some(isBranch) && set.workloadDigestOf(spec) === undefined);
}

function wavesOf(children: readonly Child[]): Step[] {
  // An object that is declared twice goes in the first of its sync waves.
  const distinct = uniqueBy(children, ({ name }) => name);
  return [...groupBy(distinct, ({ turn }) => turnText(turn))].map(([name, members]) => ({
    name,
    targets: namesOf(members),
    limit: NO_LIMIT,
    at: at(members[0].document, 'metadata', 'annotations', SYNC_WAVE),
    detail: undefined,
  }));
}

function externalWaitsOf(resources: readonly AppliedResource[], children: readonly Child[]): ExternalWait[] {
  return resources.flatMap(({ document, turn }) => {
    const application = awaitedBy(document);
    const next = application && children.find((child) => compareTurns(child.turn, turn) > 0);
    if (!application || !next) return [];
    const assumption = `${application}, which it waits for, becomes synced and healthy`;
    return [{ application, before: turnText(next.turn), assumption, at: at(document, 'metadata', 'name') }];
  });
}

/** What a root with several sync waves does not guarantee. */
function rootCaveats(
  repository: Repository,
  root: ApplicationManifest,
  branchFollowers: readonly string[],
  unawaitedSets: readonly string[],
): string[] {
  const { isOn, ignoresSyncStatus } = applicationHealth(repository);
  const retriesForEver = (root.spec.syncPolicy?.retry?.limit ?? 0) < 0;
  const caveats: string[] = [];
  if (isOn === false)
    caveats.push('Argo CD has no health check for Applications here, so each wave follows the last after 2 seconds.');
  if (ignoresSyncStatus)
    caveats.push(
      'The health check for Applications looks only at health, so it passes a child that has not synced yet.',
    );
  if (branchFollowers.length > 0)
    caveats.push(
      `Waves order only installs and edits to the children's own manifests. A commit to the branch of ${formatList(branchFollowers)} syncs at once.`,
    );
  if (unawaitedSets.length > 0)
    caveats.push(`A wave does not wait for the Applications of the set ${formatList(unawaitedSets)}.`);
  if (isOn !== false)
    caveats.push(
      "While a child stays Progressing the root's sync does not end, and the root applies no later commit until that sync is terminated.",
    );
  if (isOn !== false && !retriesForEver)
    caveats.push("If a Degraded child recovers after the root's last retry, the later waves wait for a new commit.");
  return caveats;
}

function rootAssumptions(
  repository: Repository,
  root: ApplicationManifest,
  isPartial: boolean,
  waves: number,
): string[] {
  const assumptions: string[] = [];
  if (isPartial)
    assumptions.push('the children are as their files show them, before any patch or chart; `waves render` says why');
  if (waves > 1 && applicationHealth(repository).isOn === undefined)
    assumptions.push('Argo CD is set up with a working health check for Applications; by default it has none');
  if (!hasAutomatedSync(root.spec)) assumptions.push('a person syncs the root, which has no `automated`');
  return assumptions;
}

function childrenAmong(repository: Repository, root: Document, resources: readonly AppliedResource[]): Child[] {
  const children = resources.filter(isChild);
  const names = childNamesOf(
    root,
    children.map(({ document }) => document),
  );
  return children.map((child) =>
    withFields(child, {
      name: names.get(child.document) ?? child.document.name,
      followsBranch: !isSameApplication(child.document, root) && takesCommits(repository, child.document),
    }),
  );
}

/** An Application as a root, if it syncs other Applications or sets. */
function readRoot(repository: Repository, { document, value }: Manifest<ApplicationManifest>): RootUnit | undefined {
  const contents = contentsOf(repository, loneRenderables(repository).get(document) as ApplicationRenderable);
  if (!contents.resources.some((resource) => isChild(resource) && resource.document !== document)) return undefined;
  const resources = inSyncOrder(contents.resources);
  const children = childrenAmong(repository, document, resources);
  if (children.every((child) => child.document === document)) return undefined;

  const lastTurn = resources[resources.length - 1].turn;
  const isLast = ({ turn }: Child): boolean => compareTurns(turn, lastTurn) === 0;
  const others = children.filter((child) => !isSameApplication(child.document, document));
  const applications = others.filter((child) => APPLICATION.has(child.document));
  const health = applicationHealth(repository);
  const hasStrictCheck = health.isOn === true && !health.ignoresSyncStatus;
  const awaitsItself =
    hasStrictCheck && children.some((child) => isSameApplication(child.document, document) && !isLast(child));
  // In the last sync wave, only the root's own health could wait for a set.
  const isHealthIgnored = (child: Child): boolean =>
    isLast(child) && digText(child.document.raw, 'metadata', 'annotations', IGNORE_HEALTH) === 'true';
  const awaitedSets = children.filter((child) => isAwaitedSet(repository, child.document) && !isHealthIgnored(child));
  const awaited = new Set([
    ...namesOf(health.isOn === false ? [] : applications),
    ...namesOf(awaitedSets),
    ...(awaitsItself ? [document.name] : []),
  ]);
  const unawaitedSets = children.filter(
    (child) => APPLICATION_SET.has(child.document) && !awaited.has(child.name) && !isLast(child),
  );

  const steps = wavesOf(children);
  const childNames = namesOf(children);
  const branchFollowers = namesOf(children.filter((child) => child.followsBranch));
  const externalWaits = externalWaitsOf(resources, children);
  return {
    ...unitWithoutSteps(ROOT_TYPE, document, () => applicationSpecOf(repository, value)),
    type: ROOT_TYPE,
    deployer: APPLICATION_DEPLOYER,
    relatedFiles: others.map((child) => child.document.file),
    steps,
    manual: unlessEmpty(
      namesOf(applications.filter((child) => !hasAutomatedSync(APPLICATION.read(child.document).value.spec))),
    ),
    unawaited: unlessEmpty(childNames.filter((name) => !awaited.has(name))),
    race: steps.length > 1 && branchFollowers.length > 0 ? { cause: 'branch', targets: branchFollowers } : undefined,
    assumptions: [
      ...rootAssumptions(repository, value, contents.isPartial, steps.length),
      ...externalWaits.map(({ assumption }) => assumption),
    ],
    caveats: steps.length > 1 ? rootCaveats(repository, value, branchFollowers, namesOf(unawaitedSets)) : [],
    detail: {
      awaitsItself,
      lacksHealthCheck: health.isOn === false,
      ignoresSyncStatus: Boolean(health.ignoresSyncStatus),
    },
    children,
    lastTurn,
    isPartial: contents.isPartial,
    externalWaits,
  };
}

/** The Applications whose source, in this repository, has other Applications or sets. */
export const rootsOf = cached((repository: Repository): RootUnit[] =>
  applicationsOf(repository).flatMap((application) => readRoot(repository, application) ?? []),
);
