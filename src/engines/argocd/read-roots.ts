import { cached, digText, groupBy, sorted, unique, unlessEmpty } from '../../base/data';
import { at } from '../../base/position';
import { formatList } from '../../base/text';
import type { Document, Manifest } from '../../kube/manifest';
import type { Model } from '../../model/engine';
import { sharesNamespace } from '../../model/inventory';
import type { Repository } from '../../model/repository';
import { assumptionOf, type ExternalWait, type Stage } from '../../model/rollout';
import { runs } from '../../model/versions';
import { contentsOf } from './contents';
import { applicationHealth, progressiveSyncs } from './installation';
import { APPLICATION, APPLICATION_SET, ARGO_CD, IGNORE_HEALTH, SYNC_WAVE, sourcesOf } from './kinds';
import { isPinned } from './revisions';
import { rollingSteps, syncsByItself } from './rolling-sync';
import { compareTurns, type Resource, type Turn, turnOf, turnText } from './sync-order';
import type { ApplicationManifest } from './types/application';
import { awaitedBy } from './wait-job';

export interface Child extends Resource {
  readonly turn: Turn;
}

export interface RootModel extends Model {
  /** Its Applications and ApplicationSets, in the order in which they are applied. */
  readonly children: readonly Child[];
  /** The turn of its last resource of any kind. A sync waits for every turn before that one. */
  readonly lastTurn: Turn;
  readonly partial: boolean;
}

const isChild = ({ document }: Resource): boolean => APPLICATION.has(document) || APPLICATION_SET.has(document);
const namesOf = (documents: readonly Document[]): string[] => sorted(documents.map(({ name }) => name));

/** Whether an Application syncs a commit without any edit to its own manifest. */
export function followsBranch(application: Document): boolean {
  const { spec } = APPLICATION.read(application).value;
  return syncsByItself(spec) && sourcesOf(spec).some(({ targetRevision }) => !isPinned(targetRevision));
}

/** A root may sync its own file, or a second copy of it. */
export function isSameApplication(a: Document, b: Document): boolean {
  return a === b || (a.kind === b.kind && a.name === b.name && sharesNamespace(a.namespace, b.namespace));
}

/** From Argo CD 3.2 a set that rolls is healthy only once its rollout is done, so a wave waits for it. */
export function isAwaitedSet(repository: Repository, document: Document): boolean {
  return (
    APPLICATION_SET.has(document) &&
    rollingSteps(APPLICATION_SET.read(document).value.spec).length > 0 &&
    progressiveSyncs(repository).on !== false &&
    (!repository.settings.versions?.argocd || runs(repository.settings, ARGO_CD, '>=3.2.0'))
  );
}

function wavesOf(children: readonly Child[]): Stage[] {
  const placed = new Set<string>();
  // An Application and a set may share a name; it then stands in the first of their waves.
  const distinct = children.filter(({ document }) => !placed.has(document.name) && placed.add(document.name));
  return [...groupBy(distinct, ({ turn }) => turnText(turn))].map(([name, members]) => ({
    name,
    targets: namesOf(members.map(({ document }) => document)),
    limit: null,
    at: at(members[0].document, 'metadata', 'annotations', SYNC_WAVE),
  }));
}

function externalWaitsOf(resources: readonly Child[], children: readonly Child[]): ExternalWait[] {
  return resources.flatMap(({ document, turn }) => {
    const name = awaitedBy(document);
    const next = name === undefined ? undefined : children.find((child) => compareTurns(child.turn, turn) > 0);
    return name && next ? [{ name, before: turnText(next.turn), at: at(document, 'metadata', 'name') }] : [];
  });
}

function caveatsOf(
  repository: Repository,
  root: ApplicationManifest,
  following: readonly string[],
  sets: readonly string[],
): string[] {
  const { on, weak } = applicationHealth(repository);
  const retriesForEver = (root.spec.syncPolicy?.retry?.limit ?? 0) < 0;
  const caveats = [
    on === false && 'Argo CD has no health check for Applications here, so each wave follows the last after 2 seconds.',
    weak && 'The health check for Applications looks only at health, so it passes a child that has not synced yet.',
    following.length > 0 &&
      `Waves order only installs and edits to the children's own manifests. A commit to the branch of ${formatList(following)} syncs at once.`,
    sets.length > 0 && `A wave does not wait for the Applications of the set ${formatList(sets)}.`,
    on !== false &&
      "While a child stays Progressing the root's sync does not end, and the root applies no later commit until that sync is terminated.",
    on !== false &&
      !retriesForEver &&
      "If a Degraded child recovers after the root's last retry, the later waves wait for a new commit.",
  ];
  return caveats.filter((text) => typeof text === 'string');
}

/** Objects that share a selector share one list. */
const namesIn = cached((identities: readonly string[]) =>
  identities.map((identity) => identity.slice(identity.lastIndexOf('/') + 1)),
);

function modelOf(repository: Repository, { document, value }: Manifest<ApplicationManifest>): RootModel[] {
  const contents = contentsOf(repository, value.spec);
  if (!contents.resources.some((resource) => isChild(resource) && resource.document !== document)) return [];
  const resources = contents.resources
    .flatMap((resource): Child[] => {
      const turn = turnOf(resource);
      return turn ? [{ ...resource, turn }] : [];
    })
    .sort((a, b) => compareTurns(a.turn, b.turn));
  const children = resources.filter(isChild);
  if (children.every((child) => child.document === document)) return [];
  const lastTurn = resources[resources.length - 1].turn;
  const isLast = ({ turn }: Child): boolean => compareTurns(turn, lastTurn) === 0;
  const others = children.map((child) => child.document).filter((child) => !isSameApplication(child, document));
  const applications = others.filter((child) => APPLICATION.has(child));
  const steps = wavesOf(children);
  const health = applicationHealth(repository);
  const awaitsItself =
    health.on === true &&
    !health.weak &&
    children.some((child) => isSameApplication(child.document, document) && !isLast(child));
  // In the last wave only the root's health could wait for a set.
  const isIgnored = (child: Child): boolean =>
    isLast(child) && digText(child.document.raw, 'metadata', 'annotations', IGNORE_HEALTH) === 'true';
  const awaited = new Set([
    ...namesOf(health.on === false ? [] : applications),
    ...children.flatMap((child) =>
      isAwaitedSet(repository, child.document) && !isIgnored(child) ? child.document.name : [],
    ),
    ...(awaitsItself ? [document.name] : []),
  ]);
  const earlySets = children.filter(
    (child) => APPLICATION_SET.has(child.document) && !awaited.has(child.document.name) && !isLast(child),
  );
  const following = namesOf(applications.filter(followsBranch));
  const declared = others.flatMap((child) => {
    const identities = repository.intentOf(child)?.dependsOn;
    return identities ? [[child.name, namesIn(identities)] as const] : [];
  });
  const externalWaits = externalWaitsOf(resources, children);
  const rollout: Model['rollout'] = {
    id: document.id,
    kind: 'AppOfApps',
    name: document.name,
    namespace: document.namespace,
    file: document.file,
    at: at(document, 'metadata', 'name'),
    steps,
    unmatched: [],
    manual: unlessEmpty(namesOf(applications.filter((child) => !syncsByItself(APPLICATION.read(child).value.spec)))),
    unawaited: unlessEmpty(
      unique(namesOf(children.map((child) => child.document))).filter((name) => !awaited.has(name)),
    ),
    awaitsItself: awaitsItself || undefined,
    race: steps.length > 1 && following.length > 0 ? { cause: 'branch', targets: following } : undefined,
    declared: unlessEmpty(Object.fromEntries(declared)),
    externalWaits: unlessEmpty(externalWaits),
    assumptions: [
      ...(contents.partial
        ? ['the children are as their files show them, before any patch or chart; pass --render to be sure']
        : []),
      ...(steps.length > 1 && health.on === undefined
        ? ['Argo CD has a sound health check for Applications, which it does not ship']
        : []),
      ...(syncsByItself(value.spec) ? [] : ['a person syncs the root, which has no `automated`']),
      ...externalWaits.map(assumptionOf),
    ],
    caveats:
      steps.length > 1
        ? caveatsOf(repository, value, following, namesOf(earlySets.map((child) => child.document)))
        : [],
  };
  const siteOf: Model['siteOf'] = (target) => {
    const child = children.find((other) => other.document.name === target);
    return child && at(child.document, 'metadata', 'annotations', SYNC_WAVE);
  };
  const files = others.map(({ file }) => file);
  return [{ rollout, document, files, siteOf, children, lastTurn, partial: contents.partial }];
}

/** The Applications whose source, in this repository, holds other Applications or sets. */
export const rootModels = cached((repository: Repository): RootModel[] => {
  const roots = repository.objects(APPLICATION).flatMap((application) => modelOf(repository, application));
  const isRoot = new Set(roots.map(({ document }) => document));
  return roots.map((root) => {
    const inner = root.children
      .map(({ document }) => document)
      .filter((child) => !isSameApplication(child, root.document) && (isRoot.has(child) || APPLICATION_SET.has(child)));
    const nested = unlessEmpty(Object.fromEntries(inner.map(({ name, id }) => [name, id])));
    const independent = unlessEmpty(namesOf(inner.filter((child) => isRoot.has(child) && followsBranch(child))));
    return { ...root, rollout: { ...root.rollout, nested, independent } };
  });
});
