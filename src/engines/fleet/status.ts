import { dig, digList, digText, groupBy } from '../../base/data';
import type { Document } from '../../kube/manifest';
import { sharesNamespace } from '../../model/inventory';
import type { StatusReader } from '../../model/status';
import { FLEET_GROUP } from './kinds';

function stateOf(raw: unknown): string {
  const [given, staged, applied] = [
    digText(raw, 'spec', 'deploymentID'),
    digText(raw, 'spec', 'stagedDeploymentID'),
    digText(raw, 'status', 'appliedDeploymentID'),
  ];
  const refused = digList(raw, 'status', 'conditions').some(
    (item) => digText(item, 'type') === 'Deployed' && digText(item, 'status') === 'False',
  );
  if (applied !== given) return refused ? 'ErrApplied' : 'WaitApplied';
  if (dig(raw, 'status', 'ready') !== true) return 'NotReady';
  if (staged !== undefined && given !== staged) return 'OutOfSync';
  return dig(raw, 'status', 'nonModified') === true ? 'Ready' : 'Modified';
}

export function readBundleStatus(documents: readonly Document[]): StatusReader {
  const label = ({ raw }: Document, name: string): string | undefined =>
    digText(raw, 'metadata', 'labels', `${FLEET_GROUP}/${name}`);
  const deployments = documents.filter(({ kind, group }) => kind === 'BundleDeployment' && group === FLEET_GROUP);
  const byKey = groupBy(
    deployments,
    (document) => `${label(document, 'bundle-name') ?? document.name}/${label(document, 'cluster')}`,
  );
  return ({ name, namespace }, cluster) => {
    const candidates = byKey.get(`${name}/${cluster}`) ?? [];
    const found = candidates.find((document) => sharesNamespace(label(document, 'bundle-namespace'), namespace));
    if (!found) return undefined;
    const state = stateOf(found.raw);
    const isDone = state === 'Ready' || state === 'Modified';
    // A cluster whose partition has not been reached is Ready on its old version.
    return { state, isDone, mayBeOutdated: true, isInFlight: !isDone && state !== 'OutOfSync' };
  };
}
