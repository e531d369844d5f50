import { cached, defined, once, toList, unique, unlessEmpty } from '../../base/data';
import { at } from '../../base/position';
import { tracked } from '../../base/progress';
import { formatList } from '../../base/text';
import type { Manifest } from '../../kube/manifest';
import { selectorText } from '../../kube/selector';
import type { Model } from '../../model/engine';
import type { Intent } from '../../model/intent';
import type { Repository } from '../../model/repository';
import type { Race, Rollout, Stage } from '../../model/rollout';
import { runs, versionOf } from '../../model/versions';
import { assumptionsOf, type Expansion, expansionOf, type Generated } from './expand';
import { progressiveSyncs } from './installation';
import { APPLICATION_SET, ARGO_CD, sourcesOf } from './kinds';
import { areWorthShowing, assumedTags, raceAmong, revisionsOf } from './revisions';
import { rollingSteps, selects, stepLimit, syncsByItself } from './rolling-sync';
import type { ApplicationSetManifest, RollingSyncStep } from './types/application-set';

export const STEPS_PATH = ['spec', 'strategy', 'rollingSync', 'steps'];

export interface SetModel extends Model {
  readonly set: Manifest<ApplicationSetManifest>;
  readonly expansion: Expansion;
  /** What the controller creates: Applications that share a name are all skipped. */
  readonly applications: readonly Generated[];
  /** Empty unless the set rolls. */
  readonly steps: readonly RollingSyncStep[];
}

/** Whether an edit that leaves the revision alone is never synced. */
export const losesSpecEdits = cached(
  (repository: Repository): boolean =>
    !repository.settings.versions?.argocd || runs(repository.settings, ARGO_CD, '>=3.3.0'),
);

function caveatsOf(repository: Repository, steps: readonly Stage[], race: Race | undefined): string[] {
  const hasGate = steps.some(({ gate }) => gate);
  const caveats = [
    race &&
      `Order on updates is a race: an Application of a later step that sees a commit first syncs first${race.passesGate ? ', even past a gate' : ''}. To avoid this, give each step its own revision and update one step per commit.`,
    !race &&
      steps.some(({ revisions }) => revisions) &&
      'Nothing checks the order of promotions: a step syncs its new revision even if earlier steps never ran it, or have degraded since. A commit that changes several steps at once is a race.',
    hasGate && 'A gate passes by itself if the commit leaves the Applications of its step unchanged.',
    losesSpecEdits(repository) &&
      `On Argo CD ${versionOf(repository.settings, ARGO_CD)}, an edit to Helm values or a path alone is not synced until the next edit or revision.`,
  ];
  return caveats.filter((text) => typeof text === 'string');
}

/** Adds to each step its own revisions, and finds the steps that race for a shared one. */
function withRevisions(
  { set, expansion, applications }: Pick<SetModel, 'set' | 'expansion' | 'applications'>,
  stages: readonly Stage[],
  intent: Intent | undefined,
): { steps: Stage[]; race?: Race } {
  const { template } = set.value.spec;
  const specs = new Map(applications.map(({ name, application }) => [name, application.spec]));
  const steps = stages.map((stage) => ({
    stage,
    specs: expansion.generated ? stage.targets.flatMap((name) => specs.get(name) ?? []) : [template.spec],
  }));
  // With its parameters unknown, only a template that branches is sure to give the steps revisions of their own.
  const chooses = expansion.generated ? /\{\{/ : /\{\{-? *if /;
  const isPinnedByStep = sourcesOf(template.spec).some(({ targetRevision = '' }) => chooses.test(targetRevision));
  const race = raceAmong(steps, isPinnedByStep);
  const revisions = steps.map((step, index) =>
    expansion.generated ? revisionsOf(step) : toList(intent?.steps?.[index]?.revision),
  );
  if (!areWorthShowing(revisions, isPinnedByStep)) return { race, steps: [...stages] };
  return { race, steps: stages.map((stage, index) => defined({ ...stage, revisions: unlessEmpty(revisions[index]) })) };
}

function stagesOf(
  model: Pick<SetModel, 'set' | 'steps' | 'applications'>,
  known: boolean,
  names: readonly string[],
): { steps: Stage[]; unmatched: string[] } {
  const members = model.steps.map((): string[] => []);
  const unmatched: string[] = [];
  for (const { name, application } of model.applications)
    (members[model.steps.findIndex((step) => selects(step, application.metadata.labels))] ?? unmatched).push(name);
  const steps = model.steps.map(({ maxUpdate, matchExpressions = [] }, index): Stage => {
    // The controller counts every unmatched Application towards the first step.
    const extra = index === 0 ? unmatched.length : 0;
    const { limit, arithmetic } = stepLimit(maxUpdate, members[index].length + extra);
    const open = !known && typeof maxUpdate === 'string' && maxUpdate !== '0%' && maxUpdate.endsWith('%');
    return defined({
      name: names[index] ?? String(index + 1),
      targets: members[index],
      limit: open ? null : limit,
      arithmetic: open
        ? maxUpdate
        : arithmetic && (extra > 0 ? `${arithmetic}, counting the ${extra} in no step` : arithmetic),
      selector: selectorText(matchExpressions),
      gate: (limit !== null && limit <= 0) || undefined,
      at: at(model.set.document, ...STEPS_PATH, index),
    });
  });
  return { steps, unmatched };
}

function modelOf(repository: Repository, set: Manifest<ApplicationSetManifest>): SetModel {
  const { document, value } = set;
  const expansion = expansionOf(repository, set);
  const generated = expansion.generated ?? [];
  const isTwin = ({ name }: Generated, index: number): boolean =>
    generated[index - 1]?.name === name || generated[index + 1]?.name === name;
  const applications = generated.filter((item, index) => !isTwin(item, index));
  const flag = progressiveSyncs(repository).on;
  const written = rollingSteps(value.spec);
  const steps = flag === false ? [] : written;
  const intent = repository.intentOf(document);
  const names = intent?.steps?.length === steps.length ? intent.steps.map(({ name }) => name) : [];
  const all: Stage = {
    name: 'all',
    targets: applications.map(({ name }) => name),
    limit: null,
    at: at(document, 'spec', 'generators'),
  };
  const stages =
    steps.length > 0
      ? stagesOf({ set, steps, applications }, expansion.generated !== undefined, names)
      : { steps: [all], unmatched: [] };
  const ordered = steps.length > 0 ? withRevisions({ set, expansion, applications }, stages.steps, intent) : undefined;
  const byName = once(() => new Map(applications.map(({ name, application }) => [name, application])));
  const tags = ordered?.race ? [] : assumedTags(ordered?.steps ?? []);
  const clusters = repository.inventoryFor(document.file)?.clusters ?? [];
  const servers = once(() => new Map(clusters.map(({ server, name }) => [server, name])));
  const clusterOf = (target: string): string | undefined => {
    const destination = byName().get(target)?.spec.destination;
    return destination?.name ?? (destination?.server && servers().get(destination.server));
  };
  const pausedClusters = new Set(
    clusters.flatMap(({ name, paused, engine }) => (paused && engine !== 'fleet' ? name : [])),
  );
  // An inventory need not have servers, and then only the generator's parameters name the cluster.
  const destinations = (pausedClusters.size > 0 ? applications : []).map(
    ({ name, parameters }) => clusterOf(name) || String(parameters.get('name')),
  );
  const paused = unique(destinations).filter((name) => pausedClusters.has(name));
  const neverSyncs = steps.length > 0 && value.spec.syncPolicy?.applicationsSync === 'create-only';
  const manual = applications.filter(
    ({ application }) => neverSyncs || (steps.length === 0 && !syncsByItself(application.spec)),
  );
  const rollout: Rollout = {
    id: document.id,
    kind: 'ApplicationSet',
    name: document.name,
    namespace: document.namespace,
    file: document.file,
    at: at(document, 'metadata', 'name'),
    description: intent?.description,
    strategy: intent?.strategy,
    ...stages,
    ...ordered,
    unknown: expansion.unknown?.reason,
    remedy: expansion.unknown?.remedy,
    error: expansion.error?.message,
    manual: unlessEmpty(manual.map(({ name }) => name)),
    assumptions: [
      ...assumptionsOf(expansion),
      ...(repository.isUnfinished(document) ? ['no kustomization changes it; pass --render to be sure'] : []),
      ...(steps.length > 0 && flag === undefined
        ? ['the ApplicationSet controller runs with progressive syncs, which are off by default']
        : []),
      ...tags.map((tag) => `${tag} is a tag or a version; if it is a branch, the steps that share it race`),
      ...(paused.length > 0
        ? [
            `${formatList(paused)} gets every release although the inventory marks it as paused: only Fleet can pause a cluster`,
          ]
        : []),
    ],
    caveats: [
      ...(written.length > steps.length ? ['Progressive syncs are off, so the steps are ignored.'] : []),
      ...(neverSyncs ? ['Under the create-only policy RollingSync never syncs anything.'] : []),
      ...(applications.length < generated.length
        ? [
            `Applications that share a name are all skipped: ${formatList([...new Set(generated.filter(isTwin).map(({ name }) => name))])}.`,
          ]
        : []),
      ...(ordered ? caveatsOf(repository, ordered.steps, ordered.race) : []),
    ],
  };
  const candidate: Model['candidate'] = (target) => ({
    labels: byName().get(target)?.metadata.labels,
    isNamed: () => false,
    isIn: () => false,
  });
  // Whoever passes a gate syncs its whole step at once.
  const approved: Model['approved'] = (isApproved) => ({
    ...rollout,
    steps: rollout.steps.map((step, index) =>
      step.gate && isApproved([step.name, String(index + 1), ...toList(intent?.steps?.[index]?.stage)])
        ? { ...step, gate: undefined, limit: null }
        : step,
    ),
  });
  return { rollout, document, set, expansion, applications, steps, clusterOf, candidate, approved };
}

export const setModels = cached((repository: Repository): SetModel[] =>
  Array.from(tracked('expanding ApplicationSet', repository.objects(APPLICATION_SET)), (set) =>
    modelOf(repository, set),
  ),
);
