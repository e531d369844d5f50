import type { ControllerInfo } from '../../kube/controller';
import { Kind } from '../../kube/manifest';
import type { ClusterGroupManifest, FleetYaml, GitRepoManifest } from './types';

export const FLEET: ControllerInfo = {
  id: 'fleet',
  title: 'Fleet',
  modelledVersion: '0.16.1',
  addsFieldsInPatches: true,
};

export const FLEET_GROUP = 'fleet.cattle.io';
export const FLEET_API = `${FLEET_GROUP}/v1alpha1`;
export const GIT_REPO = new Kind<GitRepoManifest>(FLEET, FLEET_GROUP, 'GitRepo', 'gitrepo');
export const CLUSTER_GROUP = new Kind<ClusterGroupManifest>(FLEET, FLEET_GROUP, 'ClusterGroup', 'clustergroup');

/** Fleet's reader turns a bare number or boolean into text, except in the fields that its struct gets by embedding. */
export const FLEET_YAML = new Kind<FleetYaml>(FLEET, '', 'fleet.yaml', 'fleet', {
  ignoreCase: true,
  takesAsText: ([field, , option]) =>
    field === 'overrideTargets' || (field === 'targetCustomizations' && /^(name$|cluster)/.test(String(option))),
});

export const DISPLAY_NAME = 'management.cattle.io/cluster-display-name';
export const BUNDLE_STATES = ['Ready', 'NotReady', 'Pending', 'OutOfSync', 'Modified', 'WaitApplied', 'ErrApplied'];

export function isFleetYaml(file: string): boolean {
  return /(^|\/)fleet\.ya?ml$/.test(file);
}
