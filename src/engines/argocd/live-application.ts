// The state of one Application, from what `kubectl get` printed.

import { dig, digList, digText, toList } from '../../base/data';
import type { Document, Kind } from '../../kube/manifest';
import { sharesNamespace } from '../../model/inventory';
import { liveObjectsNamed } from '../../model/live';
import type { Live } from '../../model/status';
import { isObsoleteFailure } from './failed-sync';

/** Finds an object by name, and prefers one in the given namespace. */
export function findLive(live: Live, kind: Kind<unknown>, name: string, namespace?: string): Document | undefined {
  const named = liveObjectsNamed(live, kind, name);
  return named.find((document) => sharesNamespace(document.namespace, namespace)) ?? named[0];
}

export interface ApplicationState {
  readonly sync: string;
  readonly health: string;
  /** The phase of its last sync. A failure that no longer counts reads as `Succeeded`. */
  readonly phase: string;
  readonly isSyncing: boolean;
  readonly hasFailedSync: boolean;
  /** Such as "Synced, Degraded". */
  readonly text: string;
}

function phaseOf(application: unknown): string {
  if (dig(application, 'operation')) return 'Running';
  const phase = digText(application, 'status', 'operationState', 'phase') ?? 'Succeeded';
  const hasFailed = phase === 'Failed' || phase === 'Error';
  return hasFailed && isObsoleteFailure(dig(application, 'status')) ? 'Succeeded' : phase;
}

export function stateOf(application: unknown): ApplicationState {
  const sync = digText(application, 'status', 'sync', 'status') ?? 'Unknown';
  const health = digText(application, 'status', 'health', 'status') ?? 'Unknown';
  const phase = phaseOf(application);
  const hasFailedSync = phase === 'Failed' || phase === 'Error';
  return {
    sync,
    health,
    phase,
    hasFailedSync,
    isSyncing: !hasFailedSync && phase !== 'Succeeded',
    text: phase === 'Succeeded' ? `${sync}, ${health}` : `${sync}, ${health}, sync ${phase}`,
  };
}

/** The `revisions` of a sync status, an operation or a result, or else its one `revision`. */
export function revisionsIn(value: unknown): string[] {
  const several = digList(value, 'revisions').map(String);
  return several.length > 0 ? several : [...toList(digText(value, 'revision'))];
}

/** The conditions that say why Argo CD cannot compare, sync or delete an Application. */
export function errorConditionsOf(application: unknown): unknown[] {
  return digList(application, 'status', 'conditions').filter((condition) =>
    digText(condition, 'type')?.endsWith('Error'),
  );
}
