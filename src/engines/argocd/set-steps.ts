import { toList, unlessEmpty, withFields } from '../../base/data';
import { at } from '../../base/position';
import type { Manifest } from '../../kube/manifest';
import { selectorText } from '../../kube/selector';
import type { IntOrString } from '../../kube/types';
import type { Intent } from '../../model/intent';
import type { Limit } from '../../model/limit';
import { NO_LIMIT } from '../../model/limit';
import type { Step } from '../../model/step';
import type { HeldTargets, Promotion, Race } from '../../model/unit';
import type { Expansion, Generated } from './expand';
import { sourcesOf } from './kinds';
import { areWorthShowing, raceAmong, revisionsOf, type StepSources } from './revisions';
import { selects, stepLimit } from './rolling-sync';
import type { ApplicationSource, ApplicationSpec } from './types/application';
import type { ApplicationSetManifest, RollingSyncStep } from './types/application-set';

export const STEPS_PATH = ['spec', 'strategy', 'rollingSync', 'steps'];

/** A set, and what it generates. */
export interface ExpandedSet {
  readonly manifest: Manifest<ApplicationSetManifest>;
  readonly expansion: Expansion;
  /** The Applications that the controller creates. It skips all that share a name. */
  readonly applications: readonly Generated[];
  /** The steps that the controller follows, as written. It is empty unless the set rolls. */
  readonly rollingSteps: readonly RollingSyncStep[];
  /** If the spec of one of its Applications leads to a workload: a digest of the files there. */
  workloadDigestOf(spec: ApplicationSpec): string | undefined;
}

export interface SetOrder {
  readonly steps: readonly Step[];
  readonly unmatched: readonly string[];
  readonly race?: Race;
  readonly promotion?: Promotion;
  readonly held?: readonly HeldTargets[];
}

/** The limit of a step with `size` Applications, or with an unknown number of them. */
function limitOf(maxUpdate: IntOrString | undefined, size: number | undefined, unmatchedCounted: number): Limit {
  const needsSize = typeof maxUpdate === 'string' && maxUpdate !== '0%' && maxUpdate.endsWith('%');
  if (size === undefined && needsSize)
    return { value: null, written: maxUpdate, isDefault: false, derivation: { type: 'percentage' } };
  return withFields(stepLimit(maxUpdate, (size ?? 0) + unmatchedCounted), { unmatchedCounted });
}

/** Puts each Application in the first step that selects it. `names` are those that the steps were declared with. */
function assignedSteps(set: ExpandedSet, names: readonly string[]): SetOrder {
  const members = set.rollingSteps.map((): string[] => []);
  const unmatched: string[] = [];
  for (const { name, application } of set.applications) {
    const index = set.rollingSteps.findIndex((step) => selects(step, application.metadata.labels));
    (members[index] ?? unmatched).push(name);
  }
  const steps = set.rollingSteps.map(({ maxUpdate, matchExpressions = [] }, index): Step => {
    const size = set.expansion.generated && members[index].length;
    // The controller counts every unmatched Application towards the first step.
    const limit = limitOf(maxUpdate, size, index === 0 ? unmatched.length : 0);
    return {
      name: names[index] ?? String(index + 1),
      targets: members[index],
      limit,
      isGate: limit.value !== null && limit.value <= 0,
      selector: selectorText(matchExpressions),
      at: at(set.manifest.document, ...STEPS_PATH, index),
      detail: undefined,
    };
  });
  return { steps, unmatched };
}

/** Adds to each step its own revisions, and finds the steps that race for a shared one. */
function withRevisions({ manifest, expansion, applications }: ExpandedSet, order: SetOrder, intent?: Intent): SetOrder {
  const { template } = manifest.value.spec;
  const specs = new Map<string, ApplicationSpec>();
  for (const { name, application } of applications) specs.set(name, application.spec);
  const sources = order.steps.map((step): StepSources => {
    if (!expansion.generated) return { step, sources: sourcesOf(template.spec) };
    const ofTargets: ApplicationSource[] = [];
    for (const name of step.targets) ofTargets.push(...sourcesOf(specs.get(name) as ApplicationSpec));
    return { step, sources: ofTargets };
  });
  // While the parameters are unknown, only a template with an `if` is sure to give each step its own revision.
  const choosesRevision = expansion.generated ? /\{\{/ : /\{\{-? *if /;
  const isPinnedByStep = sourcesOf(template.spec).some(({ targetRevision = '' }) =>
    choosesRevision.test(targetRevision),
  );
  const race = raceAmong(sources, isPinnedByStep);
  const revisions = sources.map((step, index) =>
    expansion.generated ? revisionsOf(step) : toList(intent?.steps?.[index]?.revision),
  );
  if (!areWorthShowing(revisions, isPinnedByStep)) return withFields(order, { race });
  const steps = order.steps.map((step, index) => withFields(step, { revisions: unlessEmpty(revisions[index]) }));
  return withFields(order, { steps, race });
}

/** The order in which the controller syncs a set's Applications. A set that does not roll has one step. */
export function orderOfSet(set: ExpandedSet, intent: Intent | undefined): SetOrder {
  if (set.rollingSteps.length === 0) {
    const targets = set.applications.map(({ name }) => name);
    const site = at(set.manifest.document, 'spec', 'generators');
    return { steps: [{ name: 'all', targets, limit: NO_LIMIT, at: site, detail: undefined }], unmatched: [] };
  }
  const declared = intent?.steps?.length === set.rollingSteps.length ? intent.steps : [];
  const names = declared.map(({ name }) => name);
  return withRevisions(set, assignedSteps(set, names), intent);
}
