import { sorted } from '../../base/data';
import { formatCount, formatList } from '../../base/text';
import type { UnitType } from '../../model/unit-type';
import type { Words } from '../../model/words';
import { DEFAULT_WORDS } from '../../model/words';
import { rootController, setController } from './controller';
import type { RootDetail, SetDetail } from './details';
import { readApplicationStatus, readRootCauses, readRootStatus, readSetCauses, readSetStatus } from './status';

const APPLICATION_WORDS: Words = {
  ...DEFAULT_WORDS,
  unit: 'Application',
  changedTarget: 'Application',
  keepResources: 'keep the name, or first merge the removal of its resources finalizer',
  protection: 'first merge the removal of its resources finalizer',
};

/** An Application that deploys no other Application or set. */
export const LONE_APPLICATION_TYPE: UnitType = {
  engine: 'argocd',
  kind: 'Application',
  stepsHold: 'nothing',
  words: APPLICATION_WORDS,
  readStatus: readApplicationStatus,
};

export const ROOT_TYPE: UnitType<RootDetail> = {
  engine: 'argocd',
  kind: 'AppOfApps',
  objectKind: 'Application',
  stepsHold: 'units',
  words: {
    ...APPLICATION_WORDS,
    unit: 'root',
    target: 'child',
    targets: 'children',
    step: (name) => name,
    noLimit: 'together',
    unfinished: 'its own children are not all healthy',
    stepsChanged: 'its sync wave changed',
    awaited: 'Application',
    awaitedElsewhere: 'an Application from elsewhere',
  },
  controller: rootController,
  readStatus: readRootStatus,
  readCauses: readRootCauses,
  whyUnordered: ({ detail, steps }) =>
    detail.lacksHealthCheck && steps.length > 1
      ? 'Argo CD has no health check for Applications here, so no sync wave waits for an Application to be healthy.'
      : undefined,
  whyUnreliable: ({ detail }, nested) =>
    detail.ignoresSyncStatus && nested?.type !== SET_TYPE
      ? 'The health check for Applications here looks only at health. A child that still runs its old version passes it, so an update often does not wait.'
      : undefined,
  planFacts({ detail, steps }, edges) {
    const nestedRoots = sorted(edges.flatMap(({ holds, text }) => (holds === 'first-install' ? text : [])));
    const facts: [string, string][] = [];
    if (detail.awaitsItself) facts.push(['never ends', 'it is one of its own children, and waits for itself']);
    if (steps.length > 1 && nestedRoots.length > 0)
      facts.push([
        'nested roots',
        `on an update, these start at once, whatever their sync wave: ${formatList(nestedRoots)}`,
      ]);
    return facts;
  },
  planFields: ({ detail }) => ({ awaitsItself: detail.awaitsItself || undefined }),
};

export const SET_TYPE: UnitType<SetDetail> = {
  engine: 'argocd',
  kind: 'ApplicationSet',
  stepsHold: 'targets',
  words: {
    ...APPLICATION_WORDS,
    unit: 'ApplicationSet',
    target: 'Application',
    targets: 'Applications',
    keepResources:
      'keep those Applications, or first merge `preserveResourcesOnDeletion: true` with no resources finalizer in the template',
    protection:
      'first merge `preserveResourcesOnDeletion: true` on the old set, with no resources finalizer in its template',
    deletion(name, targets, isUnitDeleted) {
      const which = targets
        ? `${formatCount(targets.length, 'Application')} (${formatList(targets)})`
        : 'every Application';
      return `ApplicationSet ${name} ${isUnitDeleted ? 'is deleted, and with it' : 'deletes'} ${which}`;
    },
  },
  controller: setController,
  readStatus: readSetStatus,
  readCauses: readSetCauses,
  whyUnordered: ({ detail }) =>
    detail.ignoresSteps
      ? 'Progressive syncs are off, so its steps are ignored and all Applications sync at once.'
      : undefined,
  promises: {
    subject: (unit) => (unit.detail.isRollingOff ? undefined : unit),
    isGate: ({ manual }) => Boolean(manual),
    // The person who syncs a gated step sets its pace.
    isUnlimited: ({ manual }) => Boolean(manual),
  },
};

/** A project deploys nothing. It is a unit so that `waves diff` compares it. */
export const PROJECT_TYPE: UnitType = {
  engine: 'argocd',
  kind: 'AppProject',
  stepsHold: 'nothing',
  words: {
    ...DEFAULT_WORDS,
    unit: 'AppProject',
    changedTarget: 'AppProject',
    deletedAlone: 'after which its Applications cannot sync',
  },
};

export const UNIT_TYPES: readonly UnitType[] = [LONE_APPLICATION_TYPE, ROOT_TYPE, SET_TYPE, PROJECT_TYPE];
