import { toList } from '../../base/data';
import type { ControllerInfo } from '../../kube/controller';
import { type FieldRoles, Kind } from '../../kube/manifest';
import type { ApplicationManifest, ApplicationSource, ApplicationSpec } from './types/application';
import type { ApplicationSetManifest } from './types/application-set';
import type { AppProjectManifest } from './types/project';

export const ARGO_CD: ControllerInfo = { id: 'argocd', title: 'Argo CD', modelledVersion: '3.5.1' };

const FIELD_ROLES: FieldRoles = {
  orders: /\b(strategy|syncWindows|template\.metadata\.labels)\b|\bsyncPolicy\.automated(\.enabled)?$/,
  names: /\b(destination\.namespace|helm\.(releaseName|namespace)|kustomize\.name(Prefix|Suffix|space)|templatePatch)$/,
  rendersNothing: /\b(syncPolicy|strategy|ignoreDifferences|info|revisionHistoryLimit|project|metadata)\b/,
  versions: /\btargetRevision$/,
  deletes: /\b(automated\.(prune|allowEmpty)=true|syncOptions=Replace=true|applicationsSync=(sync|create-delete))$/,
};

export const ARGO_API = 'argoproj.io/v1alpha1';
export const APPLICATION = new Kind<ApplicationManifest>({
  controller: ARGO_CD,
  apiVersion: ARGO_API,
  name: 'Application',
  schema: 'application',
  fieldRoles: FIELD_ROLES,
  deploysOthers: true,
  isComparedThroughUnits: true,
});
export const APPLICATION_SET = new Kind<ApplicationSetManifest>({
  controller: ARGO_CD,
  apiVersion: ARGO_API,
  name: 'ApplicationSet',
  schema: 'applicationset',
  fieldRoles: FIELD_ROLES,
  deploysOthers: true,
  defaultedFields: new Map([['deletionOrder', "set `deletionOrder: 'AllAtOnce'`"]]),
  hasOwnTemplates: true,
  isTemplate: ([, field]) => /^(template|generators)/.test(String(field)),
  isComparedThroughUnits: true,
});
export const APP_PROJECT = new Kind<AppProjectManifest>({
  controller: ARGO_CD,
  apiVersion: ARGO_API,
  name: 'AppProject',
  schema: 'appproject',
  fieldRoles: FIELD_ROLES,
  onlyWarnsInSynth: true,
  isComparedThroughUnits: true,
});

export const SYNC_WAVE = 'argocd.argoproj.io/sync-wave';
export const IGNORE_HEALTH = 'argocd.argoproj.io/ignore-healthcheck';
export const SECRET_TYPE = 'argocd.argoproj.io/secret-type';
export const RESOURCES_FINALIZER = 'resources-finalizer.argocd.argoproj.io';
export const IN_CLUSTER = 'https://kubernetes.default.svc';

/** `sources` wins over `source`. */
export function sourcesOf({ source, sources }: ApplicationSpec): readonly ApplicationSource[] {
  return sources?.length ? sources : toList(source);
}
