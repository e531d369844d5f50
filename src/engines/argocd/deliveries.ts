// Sets and Applications, as policies see them.

import { cached, canonical, groupBy, once, remember } from '../../base/data';
import { quote } from '../../base/text';
import type { Document } from '../../kube/manifest';
import { hasPlaceholder } from '../../kube/placeholders';
import { type Delivery, outlinesOf, type Placement, whyUnlisted } from '../../model/delivery';
import { UNRENDERED, type Unknown } from '../../model/finding';
import type { Known } from '../../model/known';
import { NO_LIMIT } from '../../model/limit';
import { firstStepFollowsSource, releaseIn, trackIn } from '../../model/release-tracks';
import { keepsSources, type Origin } from '../../model/releasing';
import type { Repository } from '../../model/repository';
import { isFixed, isRange } from '../../model/revision';
import type { Unit, UnitOutline } from '../../model/unit';
import { contentsOf } from './contents';
import { applicationsOf } from './declared-roots';
import { destinationOf, isInCluster, resolveCluster } from './destinations';
import { APPLICATION, sourcesOf } from './kinds';
import { leavesOf } from './parameters';
import { APPLICATIONS_ADVICE, setAdvice } from './policy-advice';
import { readArgoCd } from './read';
import { type RootUnit, rootsOf } from './read-roots';
import { type SetUnit, setsOf } from './read-sets';
import { type ApplicationRenderable, loneRenderables } from './render/targets';
import { hasAutomatedSync } from './rolling-sync';
import type { ApplicationSpec, Destination } from './types/application';
import { ROOT_TYPE } from './unit-types';
import { awaitedBy } from './wait-job';

const PLACEHOLDER: Unknown = {
  reason: 'it has a placeholder that another tool fills in',
  remedy: "pipe that tool's output to `waves lint -`",
};

const SAMPLES: Unknown = {
  reason: 'its Applications come from the samples in waves.yaml, and the real ones may differ',
  remedy: 'use a generator that waves can read, such as `clusters`, `list` or `git`',
};

/** `frozen` has the origins of the release that the Application runs, if it runs one. They can fix a source on a branch. */
function movingRevisions(spec: ApplicationSpec, frozen?: readonly Origin[]): Known<string[]> {
  const sources = spec.sourceHydrator ? [spec.sourceHydrator.drySource] : sourcesOf(spec);
  const revisions = sources
    .map((source) => source?.targetRevision || 'HEAD')
    .filter((revision, index) => !isFixed(revision) && frozen?.[index]?.isMoving !== false);
  if (hasPlaceholder(revisions, true)) return { unknown: PLACEHOLDER };
  return { value: revisions.map((text) => `the ${isRange(text) ? 'version range' : 'branch'} ${quote(text)}`) };
}

/** Returns a function that gives the origins of the frozen release that an Application of a set is promoted to. */
function frozenOriginsFinder(set: SetUnit): (name: string) => readonly Origin[] | undefined {
  if (!keepsSources(set)) return () => undefined;
  const { releasing } = set;
  const members = once(() => new Map(releasing.members().map((member) => [member.name, member])));
  const originsOf = cached(releasing.originsOf);
  const frozenAsDeclared = (component: string): Origin[] =>
    originsOf(releasing.sources[component]?.runs ?? {}).map((origin) => ({ ...origin, isMoving: false }));
  return (name) => {
    const member = members().get(name);
    if (!member || (member.step === 0 && firstStepFollowsSource(releasing.steps))) return undefined;
    const release = releaseIn(trackIn(releasing.record, member.component), member.release);
    // Until `--init` has run, the step has the declared source, which that command will freeze.
    if (!release) return releasing.isInitialized() ? undefined : frozenAsDeclared(member.component);
    return originsOf(release.runs);
  };
}

/** The hub has no labels unless the inventory lists it. Any other cluster that the inventory lacks is unknown. */
function unlistedDestinations(destinations: readonly Destination[]): Unknown | undefined {
  const unlisted = destinations.find((destination) => !isInCluster(destination));
  if (!unlisted) return undefined;
  const { server, name = '' } = unlisted;
  return {
    reason: `the inventory has no cluster with the ${server ? `server ${quote(server)}` : `name ${quote(name)}`}`,
    remedy: `add ${server ? 'that server to its cluster in' : 'that cluster to'} the inventory`,
  };
}

function doubtAbout(repository: Repository, { document, expansion, manifest }: SetUnit): Unknown | undefined {
  if (repository.isUnfinished(document)) return UNRENDERED;
  if (expansion.generated && expansion.basis.has('samples')) return SAMPLES;
  if (repository.outputOf(document.file)) return undefined;
  const { generators, template, strategy } = manifest.value.spec;
  const selectors = leavesOf(generators).map(({ clusters }) => clusters?.selector);
  const isUnfilled = hasPlaceholder([selectors, template.metadata?.labels], false) || hasPlaceholder(strategy, true);
  return isUnfilled ? PLACEHOLDER : undefined;
}

function setDelivery(repository: Repository, set: SetUnit): Delivery {
  const frozenOrigins = frozenOriginsFinder(set);
  const manual = new Set(set.manual);
  const placements: Placement[] = [];
  const unlisted: Destination[] = [];
  for (const generated of set.applications) {
    const { name, application } = generated;
    const destination = destinationOf(generated);
    const cluster = resolveCluster(repository, set.document, destination).listed;
    const moving = (): Known<string[]> => movingRevisions(application.spec, frozenOrigins(name));
    if (cluster) placements.push({ unit: set, name, cluster, needsPerson: manual.has(name), moving });
    else unlisted.push(destination);
  }
  return {
    units: [set],
    ...outlinesOf(set),
    placements,
    unknown: whyUnlisted(set) ?? unlistedDestinations(unlisted),
    doubt: doubtAbout(repository, set),
    hasOtherInputs: !set.expansion.generated || leavesOf(set.manifest.value.spec.generators).some(({ git }) => git),
    advice: setAdvice(set, repository.outputOf(set.file) !== undefined),
  };
}

const specOf = ({ document }: Unit): ApplicationSpec => APPLICATION.read(document).value.spec;

/** What a root may hold beside its children, and still deploy no workload of its own. */
const SUPPORTING_KINDS =
  /^(Application|ApplicationSet|AppProject|Namespace|ConfigMap|\w*Secret|ServiceAccount|Role|RoleBinding)$/;

function deploysOnlyChildren(repository: Repository, { document }: RootUnit): boolean {
  const { resources } = contentsOf(repository, loneRenderables(repository).get(document) as ApplicationRenderable);
  return resources.every((resource) => SUPPORTING_KINDS.test(resource.document.kind) || awaitedBy(resource.document));
}

/** The place of an Application in the root that syncs it. */
interface Parent {
  readonly root: RootUnit;
  /** The index of its sync wave among the root's steps. */
  readonly step: number;
  readonly isAwaited: boolean;
}

function parentsOf(roots: readonly RootUnit[]): Map<Document, Parent> {
  return new Map(
    roots.flatMap((root) => {
      const stepOf = new Map(root.steps.flatMap(({ targets }, step) => targets.map((name) => [name, step])));
      const unawaited = new Set(root.unawaited);
      return root.children.map(({ document, name }): [Document, Parent] => [
        document,
        { root, step: stepOf.get(name) ?? 0, isAwaited: !unawaited.has(name) },
      ]);
    }),
  );
}

/** The order of some Applications, whose ids are its targets: their sync waves if one root has them all, or else none. */
function orderOf(units: readonly Unit[], parents: ReadonlyMap<Document, Parent>): UnitOutline {
  const [{ id, name, file, at, document }] = units;
  const root = parents.get(document)?.root;
  const hasOneRoot = root !== undefined && units.every((unit) => parents.get(unit.document)?.root === root);
  const byStep = groupBy(units, (unit) => (hasOneRoot ? (parents.get(unit.document)?.step ?? 0) : 0));
  const idsOf = (members: readonly Unit[]): string[] => members.map((unit) => unit.id);
  const steps = [...byStep]
    .sort(([a], [b]) => a - b)
    .map(([step, members]) => ({
      name: String(step),
      targets: idsOf(members),
      limit: NO_LIMIT,
      at,
      detail: undefined,
    }));
  const followers = idsOf(units.filter((unit) => movingRevisions(specOf(unit)).value?.length));
  return {
    id,
    name,
    file,
    at,
    type: ROOT_TYPE,
    targets: { value: idsOf(units).map((target) => ({ name: target })) },
    steps,
    unmatched: [],
    unawaited: idsOf(units.filter((unit) => parents.get(unit.document)?.isAwaited === false)),
    race: steps.length > 1 && followers.length > 0 ? { cause: 'branch', targets: followers } : undefined,
    assumptions: [],
    caveats: [],
    detail: { awaitsItself: false },
  };
}

/** Applications that deploy the same source to the same namespace get the same releases, so they are judged together. */
function applicationDeliveries(repository: Repository): Delivery[] {
  const roots = rootsOf(repository);
  const parents = parentsOf(roots);
  const judged = new Set(applicationsOf(repository).map(({ document }) => document));
  for (const root of roots) if (deploysOnlyChildren(repository, root)) judged.delete(root.document);
  const units = readArgoCd(repository).units.filter(({ document }) => judged.has(document));
  const clusterOf = (unit: Unit) => resolveCluster(repository, unit.document, specOf(unit).destination).listed;
  const inventoryNumbers = new Map<unknown, number>();
  const keyOf = (unit: Unit): string => {
    const spec = specOf(unit);
    const inventory = remember(inventoryNumbers, repository.inventoryFor(unit.file), () => inventoryNumbers.size);
    const sources = sourcesOf(spec).map(({ repoURL, chart, path }) => [repoURL, chart, path]);
    const isUnfinished = repository.isUnfinished(unit.document);
    // An Application whose cluster is not known stands alone, so that only it is reported as unknown.
    return clusterOf(unit) && sources.length > 0
      ? canonical([inventory, isUnfinished, spec.destination?.namespace, sources])
      : unit.id;
  };
  return [...groupBy(units, keyOf).values()].map((same): Delivery => {
    const order = orderOf(same, parents);
    const placements = same.flatMap((unit): Placement[] => {
      const cluster = clusterOf(unit);
      const moving = once(() => movingRevisions(specOf(unit)));
      return cluster ? [{ unit, name: unit.id, cluster, needsPerson: !hasAutomatedSync(specOf(unit)), moving }] : [];
    });
    return {
      units: same,
      closed: order,
      open: order,
      placements,
      unknown: placements.length === 0 ? unlistedDestinations([specOf(same[0]).destination ?? {}]) : undefined,
      doubt: repository.isUnfinished(same[0].document) ? UNRENDERED : undefined,
      advice: APPLICATIONS_ADVICE,
    };
  });
}

export function deliveriesOf(repository: Repository): Delivery[] {
  return [...applicationDeliveries(repository), ...setsOf(repository).map((set) => setDelivery(repository, set))];
}
