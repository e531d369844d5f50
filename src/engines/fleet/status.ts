import { dig, digList, digText, groupBy } from '../../base/data';
import type { Document } from '../../kube/manifest';
import { sharesNamespace } from '../../model/inventory';
import type { StatusReader } from '../../model/status';
import { FLEET_GROUP } from './kinds';

/** The state that Fleet shows for a BundleDeployment. */
function stateOf(raw: unknown): string {
  const wantedId = digText(raw, 'spec', 'deploymentID');
  const stagedId = digText(raw, 'spec', 'stagedDeploymentID');
  const appliedId = digText(raw, 'status', 'appliedDeploymentID');
  const hasFailedToDeploy = digList(raw, 'status', 'conditions').some(
    (condition) => digText(condition, 'type') === 'Deployed' && digText(condition, 'status') === 'False',
  );
  if (appliedId !== wantedId) return hasFailedToDeploy ? 'ErrApplied' : 'WaitApplied';
  if (dig(raw, 'status', 'ready') !== true) return 'NotReady';
  if (stagedId !== undefined && wantedId !== stagedId) return 'OutOfSync';
  return dig(raw, 'status', 'nonModified') === true ? 'Ready' : 'Modified';
}

export function readBundleStatus(documents: readonly Document[]): StatusReader {
  const label = ({ raw }: Document, name: string): string | undefined =>
    digText(raw, 'metadata', 'labels', `${FLEET_GROUP}/${name}`);
  const deployments = documents.filter(({ kind, group }) => kind === 'BundleDeployment' && group === FLEET_GROUP);
  const byBundleAndCluster = groupBy(
    deployments,
    (document) => `${label(document, 'bundle-name') ?? document.name}/${label(document, 'cluster')}`,
  );
  return ({ name, namespace }, cluster) => {
    const candidates = byBundleAndCluster.get(`${name}/${cluster}`) ?? [];
    const found = candidates.find((document) => sharesNamespace(label(document, 'bundle-namespace'), namespace));
    if (!found) return undefined;
    const state = stateOf(found.raw);
    const isDone = state === 'Ready' || state === 'Modified';
    // A cluster whose partition has not been reached is Ready on its old version.
    return { state, isDone, mayBeOutdated: true, isInFlight: !isDone && state !== 'OutOfSync' };
  };
}
