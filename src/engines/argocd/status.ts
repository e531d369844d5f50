import { cached, dig, digList, digText, groupBy } from '../../base/data';
import type { Document } from '../../kube/manifest';
import type { Live, LiveReader } from '../../model/engine';
import { sharesNamespace } from '../../model/inventory';
import { isObsoleteFailure } from './failed-sync';
import { APPLICATION, APPLICATION_SET } from './kinds';

function phaseOf(application: unknown): string {
  if (dig(application, 'operation')) return 'Running';
  const phase = digText(application, 'status', 'operationState', 'phase') ?? 'Succeeded';
  const hasFailed = phase === 'Failed' || phase === 'Error';
  return hasFailed && isObsoleteFailure(dig(application, 'status')) ? 'Succeeded' : phase;
}

/** A set as the root above it sees it. */
function ofSet({ raw }: Document): Live {
  const isRolling = digList(raw, 'status', 'conditions').some(
    (condition) => digText(condition, 'type') === 'RolloutProgressing' && digText(condition, 'status') === 'True',
  );
  return { done: !isRolling, inFlight: isRolling, state: isRolling ? 'rolling' : 'created' };
}

function ofApplication({ raw }: Document): Live {
  const [sync = 'Unknown', health = 'Unknown'] = ['sync', 'health'].map((key) => digText(raw, 'status', key, 'status'));
  const phase = phaseOf(raw);
  const done = sync === 'Synced' && health === 'Healthy' && phase === 'Succeeded';
  return {
    done,
    inFlight: !done && (sync === 'Synced' || phase !== 'Succeeded'),
    state: `${sync}, ${health}${phase === 'Succeeded' ? '' : `, sync ${phase}`}`,
  };
}

export function readLive(documents: readonly Document[]): LiveReader {
  const byName = (matches: (document: Document) => boolean) => {
    const all = groupBy(documents.filter(matches), ({ name }) => name);
    return (name: string, namespace: string | undefined): Document | undefined =>
      all.get(name)?.find((document) => sharesNamespace(document.namespace, namespace)) ?? all.get(name)?.[0];
  };
  const [application, set] = [
    byName((document) => APPLICATION.has(document)),
    byName((document) => APPLICATION_SET.has(document)),
  ];
  const progress = cached(
    (document: Document) =>
      new Map(
        digList(document.raw, 'status', 'applicationStatus').map((entry) => [
          digText(entry, 'application'),
          digText(entry, 'status'),
        ]),
      ),
  );
  return ({ kind, name, namespace }, target) => {
    if (kind !== 'ApplicationSet' && kind !== 'AppOfApps') return undefined;
    const found = application(target, namespace);
    const own = found && ofApplication(found);
    const parent = kind === 'ApplicationSet' ? set(name, namespace) : undefined;
    // The set goes by its own record, in which an Application stays Healthy once it has been.
    const recorded = parent && progress(parent).get(target);
    if (recorded)
      return {
        done: recorded === 'Healthy',
        inFlight: recorded === 'Pending' || recorded === 'Progressing',
        state: recorded,
        detail: own?.state,
      };
    const child = kind === 'AppOfApps' ? set(target, namespace) : undefined;
    return own ?? (child && ofSet(child));
  };
}
