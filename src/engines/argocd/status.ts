import { cached, dig, digList, digText, groupBy } from '../../base/data';
import type { Document, Kind } from '../../kube/manifest';
import { sharesNamespace } from '../../model/inventory';
import type { StatusReader, TargetStatus } from '../../model/status';
import { isObsoleteFailure } from './failed-sync';
import { APPLICATION, APPLICATION_SET } from './kinds';

function phaseOf(application: unknown): string {
  if (dig(application, 'operation')) return 'Running';
  const phase = digText(application, 'status', 'operationState', 'phase') ?? 'Succeeded';
  const hasFailed = phase === 'Failed' || phase === 'Error';
  return hasFailed && isObsoleteFailure(dig(application, 'status')) ? 'Succeeded' : phase;
}

/** A set as the root above it sees it. */
function statusOfSet({ raw }: Document): TargetStatus {
  const isRolling = digList(raw, 'status', 'conditions').some(
    (condition) => digText(condition, 'type') === 'RolloutProgressing' && digText(condition, 'status') === 'True',
  );
  return { isDone: !isRolling, isInFlight: isRolling, state: isRolling ? 'rolling' : 'created' };
}

function statusOfApplication({ raw }: Document): TargetStatus {
  const sync = digText(raw, 'status', 'sync', 'status') ?? 'Unknown';
  const health = digText(raw, 'status', 'health', 'status') ?? 'Unknown';
  const phase = phaseOf(raw);
  const isDone = sync === 'Synced' && health === 'Healthy' && phase === 'Succeeded';
  return {
    isDone,
    isInFlight: !isDone && (sync === 'Synced' || phase !== 'Succeeded'),
    state: phase === 'Succeeded' ? `${sync}, ${health}` : `${sync}, ${health}, sync ${phase}`,
  };
}

type Finder = (name: string, namespace: string | undefined) => Document | undefined;

/** Finds the objects of one kind by name, and prefers those in the given namespace. */
function finderOf(kind: Kind<unknown>, documents: readonly Document[]): Finder {
  const byName = groupBy(
    documents.filter((document) => kind.has(document)),
    ({ name }) => name,
  );
  return (name, namespace) => {
    const named = byName.get(name) ?? [];
    return named.find((document) => sharesNamespace(document.namespace, namespace)) ?? named[0];
  };
}

/** The state that a set has recorded for each of its Applications. */
const recordedStates = cached((set: Document) => {
  const entries = digList(set.raw, 'status', 'applicationStatus');
  return new Map(entries.map((entry) => [digText(entry, 'application'), digText(entry, 'status')]));
});

export function readSetStatus(documents: readonly Document[]): StatusReader {
  const findApplication = finderOf(APPLICATION, documents);
  const findSet = finderOf(APPLICATION_SET, documents);
  return ({ name, namespace }, target) => {
    const application = findApplication(target, namespace);
    const own = application && statusOfApplication(application);
    const set = findSet(name, namespace);
    // The set's controller uses its own record, in which an Application that was Healthy once stays Healthy.
    const recorded = set && recordedStates(set).get(target);
    if (!recorded) return own;
    return {
      isDone: recorded === 'Healthy',
      isInFlight: recorded === 'Pending' || recorded === 'Progressing',
      state: recorded,
      detail: own?.state,
    };
  };
}

export function readRootStatus(documents: readonly Document[]): StatusReader {
  const findApplication = finderOf(APPLICATION, documents);
  const findSet = finderOf(APPLICATION_SET, documents);
  return ({ namespace }, child) => {
    const application = findApplication(child, namespace);
    if (application) return statusOfApplication(application);
    const set = findSet(child, namespace);
    return set && statusOfSet(set);
  };
}
