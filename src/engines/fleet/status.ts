import { dig, digList, digText, groupBy } from '../../base/data';
import type { Document } from '../../kube/manifest';
import type { Live, LiveReader } from '../../model/engine';
import { sharesNamespace } from '../../model/inventory';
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

export function readLive(documents: readonly Document[]): LiveReader {
  const label = ({ raw }: Document, name: string): string | undefined =>
    digText(raw, 'metadata', 'labels', `${FLEET_GROUP}/${name}`);
  const deployments = documents.filter(({ kind, group }) => kind === 'BundleDeployment' && group === FLEET_GROUP);
  const byKey = groupBy(
    deployments,
    (document) => `${label(document, 'bundle-name') ?? document.name}/${label(document, 'cluster')}`,
  );
  return ({ kind, name, namespace }, target): Live | undefined => {
    const found =
      kind === 'FleetBundle'
        ? byKey
            .get(`${name}/${target}`)
            ?.find((document) => sharesNamespace(label(document, 'bundle-namespace'), namespace))
        : undefined;
    const state = found && stateOf(found.raw);
    return state === undefined
      ? undefined
      : {
          state,
          done: state === 'Ready' || state === 'Modified',
          inFlight: !['Ready', 'Modified', 'OutOfSync'].includes(state),
        };
  };
}
