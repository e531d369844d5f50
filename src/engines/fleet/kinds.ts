import type { ControllerInfo } from '../../kube/controller';
import { type FieldRoles, Kind } from '../../kube/manifest';
import type { BundleManifest, HelmOpManifest, ScheduleManifest } from './object-types';
import type { ClusterGroupManifest, FleetYaml, GitRepoManifest } from './types';

export const FLEET: ControllerInfo = {
  id: 'fleet',
  title: 'Fleet',
  modelledVersion: '0.16.1',
  addsFieldsInPatches: true,
};

const FIELD_ROLES: FieldRoles = {
  orders: /\b(rolloutStrategy|dependsOn|paused)\b/,
  names: /^name$|\b(namespace|defaultNamespace|targetNamespace|helm\.releaseName)$/,
  rendersNothing:
    /\b(helm\.(atomic|timeoutSeconds|waitForJobs|maxHistory)|diff|correctDrift|ignore|keepResources|pollingInterval|rolloutStrategy|dependsOn|paused|labels|\w+SecretName)\b/,
  deletes: /\b(force|deleteNamespace|deleteCRDResources|doNotDeploy)=true$/,
};

export const FLEET_GROUP = 'fleet.cattle.io';
export const FLEET_API = `${FLEET_GROUP}/v1alpha1`;
export const GIT_REPO = new Kind<GitRepoManifest>({
  controller: FLEET,
  apiVersion: FLEET_API,
  name: 'GitRepo',
  schema: 'gitrepo',
  fieldRoles: FIELD_ROLES,
  deploysOthers: true,
  // Fleet copies a GitRepo's name into a label.
  longestName: 63,
  isComparedThroughUnits: true,
});
export const CLUSTER_GROUP = new Kind<ClusterGroupManifest>({
  controller: FLEET,
  apiVersion: FLEET_API,
  name: 'ClusterGroup',
  schema: 'clustergroup',
  // A cluster that leaves a group loses the bundles of every GitRepo that targets it, also of those in other repositories.
  fieldRoles: { deletes: /^spec\.selector\b/ },
  isComparedThroughUnits: true,
});

const OBJECT_OPTIONS = {
  controller: FLEET,
  apiVersion: FLEET_API,
  onlyWarnsInSynth: true,
  isComparedThroughUnits: true,
};
// Fleet copies a bundle's name into a label.
const BUNDLE_OPTIONS = { ...OBJECT_OPTIONS, fieldRoles: FIELD_ROLES, deploysOthers: true, longestName: 63 };
export const HELM_OP = new Kind<HelmOpManifest>({ ...BUNDLE_OPTIONS, name: 'HelmOp', schema: 'helmop' });
export const BUNDLE = new Kind<BundleManifest>({ ...BUNDLE_OPTIONS, name: 'Bundle', schema: 'bundle' });
export const SCHEDULE = new Kind<ScheduleManifest>({
  ...OBJECT_OPTIONS,
  name: 'Schedule',
  schema: 'schedule',
  fieldRoles: { orders: /^spec\b/ },
});

export const FLEET_YAML = new Kind<FleetYaml>({
  controller: FLEET,
  apiVersion: '',
  name: 'fleet.yaml',
  schema: 'fleet',
  fieldRoles: FIELD_ROLES,
  // Fleet copies these to the bundle.
  toleratedFields: ['annotations'],
  leniency: {
    ignoreCase: true,
    // Fleet converts an unquoted number or boolean to text only here. Other fields come from embedded Go structs, where it fails.
    takesAsText: ([field, , option]) =>
      field === 'overrideTargets' || (field === 'targetCustomizations' && /^(name$|cluster)/.test(String(option))),
  },
});

export const DISPLAY_NAME = 'management.cattle.io/cluster-display-name';
export const BUNDLE_STATES = ['Ready', 'NotReady', 'Pending', 'OutOfSync', 'Modified', 'WaitApplied', 'ErrApplied'];

export function isFleetYaml(file: string): boolean {
  return /(^|\/)fleet\.ya?ml$/.test(file);
}
