import { cached, dig, digList, digText } from '../../base/data';
import type { Document } from '../../kube/manifest';
import { conditionOf } from '../../model/live';
import type { Cause, CauseReader, Live, StatusReader, TargetStatus } from '../../model/status';
import { applicationCauses, type Namer, setCauses, unsyncedCause } from './causes';
import { APPLICATION, APPLICATION_SET } from './kinds';
import { findLive, stateOf } from './live-application';
import { liveChildrenOf } from './live-children';

/** A set as the root above it sees it. */
function statusOfSet(set: Document, name: string): TargetStatus {
  const isRolling = conditionOf(set.raw, 'RolloutProgressing', 'True') !== undefined;
  return {
    isDone: !isRolling,
    isInFlight: isRolling,
    state: isRolling ? 'rolling' : 'created',
    causes: () => setCauses(set, name),
  };
}

const ABOUT_TO_SYNC = 'and no sync has begun yet';
const ownName: Namer = ({ name }) => name;

/** The causes of an Application. If it is OutOfSync and has no other, `whyUnsynced` says why that will not end. */
export function causesOf(
  application: Document,
  live: Live,
  whyUnsynced = whyNotSynced(application),
  nameOf = ownName,
): Cause[] {
  const causes = applicationCauses(application, live, nameOf);
  const isUnexplained = causes.length === 0 && stateOf(application.raw).sync === 'OutOfSync';
  return isUnexplained && whyUnsynced
    ? [
        {
          ...unsyncedCause(application, nameOf(application), whyUnsynced),
          ...(whyUnsynced === ABOUT_TO_SYNC && { isTransient: true, since: undefined }),
        },
      ]
    : causes;
}

function whyNotSynced({ raw }: Document): string {
  const automated = dig(raw, 'spec', 'syncPolicy', 'automated');
  if (!automated || dig(automated, 'enabled') === false) return 'and has no automated sync';
  return dig(automated, 'selfHeal') ? ABOUT_TO_SYNC : 'and without selfHeal only a new revision syncs it';
}

function statusOfApplication(application: Document, live: Live, nameOf?: Namer): TargetStatus {
  const { sync, health, phase, text } = stateOf(application.raw);
  const isDone = sync === 'Synced' && health === 'Healthy' && phase === 'Succeeded';
  return {
    isDone,
    isInFlight: !isDone && (sync === 'Synced' || phase !== 'Succeeded'),
    state: text,
    causes: () => causesOf(application, live, undefined, nameOf),
  };
}

/** The state that a set has recorded for each of its Applications. */
const recordedStates = cached((set: Document) => {
  const entries = digList(set.raw, 'status', 'applicationStatus');
  return new Map(entries.map((entry) => [digText(entry, 'application'), digText(entry, 'status')]));
});

const COUNTED_AS_DONE =
  'but its set counts it as done. RollingSync syncs neither drift, nor an edit that changes only Helm values or a path';

export function readSetStatus(live: Live): StatusReader {
  return ({ name, namespace }, target) => {
    const application = findLive(live, APPLICATION, target, namespace);
    const own = application && statusOfApplication(application, live);
    const set = findLive(live, APPLICATION_SET, name, namespace);
    // The set's controller uses its own record, in which an Application that was Healthy once stays Healthy.
    const recorded = set && recordedStates(set).get(target);
    if (!recorded) return own;
    const isDone = recorded === 'Healthy';
    return {
      isDone,
      isInFlight: recorded === 'Pending' || recorded === 'Progressing',
      state: recorded,
      detail: own?.state,
      // One that waits for its turn is expected to be OutOfSync.
      causes: () => (application ? causesOf(application, live, isDone ? COUNTED_AS_DONE : '') : []),
    };
  };
}

export function readRootStatus(live: Live): StatusReader {
  const childrenOf = liveChildrenOf(live);
  return (unit, target) => {
    const { find, nameOf, isUnapplied } = childrenOf(unit);
    const child = find(target);
    if (!child) return undefined;
    const own = APPLICATION.has(child) ? statusOfApplication(child, live, nameOf) : statusOfSet(child, target);
    return isUnapplied(target) ? { ...own, isBehind: true, state: `${own.state}, on its old manifest` } : own;
  };
}

export function readApplicationStatus(live: Live): StatusReader {
  return ({ namespace }, target) => {
    const application = findLive(live, APPLICATION, target, namespace);
    return application && statusOfApplication(application, live);
  };
}

export function readRootCauses(live: Live): CauseReader {
  const childrenOf = liveChildrenOf(live);
  return (unit) => {
    const root = findLive(live, APPLICATION, unit.name, unit.namespace);
    return root && causesOf(root, live, undefined, childrenOf(unit).nameOf);
  };
}

export function readSetCauses(live: Live): CauseReader {
  return ({ name, namespace }) => {
    const set = findLive(live, APPLICATION_SET, name, namespace);
    return set && setCauses(set);
  };
}
