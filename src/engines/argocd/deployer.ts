// Which resources a sync prunes, and which go with a deleted Application.

import { removeCredentials } from '../../base/credentials';
import { digList, digText, toList } from '../../base/data';
import { baseName } from '../../base/tree';
import type { Document } from '../../kube/manifest';
import { groupKindOf, isDefinition } from '../../kube/scope';
import {
  DELETED,
  type Deployer,
  type Fate,
  type Removal,
  type SourceVersion,
  staysBecause,
} from '../../model/deployer';
import type { Unknown } from '../../model/finding';
import { isFixed } from '../../model/revision';
import { isInCluster } from './destinations';
import { sourcesOf } from './kinds';
import { branchName } from './revisions';
import { hasAutomatedSync, prunes } from './rolling-sync';
import type { ApplicationTargetSpec } from './specs';
import { HOOK, hookTypesOf, turnOf, turnText } from './sync-order';
import type { ApplicationSource, ApplicationSpec } from './types/application';

const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';

/** Argo CD never watches these, either always or by the `resource.exclusions` that it ships with. */
const EXCLUDED_KINDS = new Set([
  '/Event',
  '/Endpoints',
  'events.k8s.io/Event',
  'coordination.k8s.io/Lease',
  'discovery.k8s.io/EndpointSlice',
  'certificates.k8s.io/CertificateSigningRequest',
  'cert-manager.io/CertificateRequest',
]);

const HELM_HOOKS_THAT_RUN = /(pre|post)-(install|upgrade|delete)|crd-install/;

function annotationOf({ raw }: Document, key: string): string | undefined {
  return digText(raw, 'metadata', 'annotations', key);
}

function ownOptionsOf(resource: Document): string[] {
  return (annotationOf(resource, SYNC_OPTIONS) ?? '').split(',').map((option) => option.trim());
}

/** The value of a sync option for one resource. Its own annotation wins over the options of the Application. */
function optionOf(name: 'Prune' | 'Delete', resource: Document, { syncPolicy }: ApplicationSpec): string | undefined {
  const options = [...ownOptionsOf(resource), ...(syncPolicy?.syncOptions ?? [])];
  return options.find((option) => option.startsWith(`${name}=`))?.slice(name.length + 1);
}

function applies(resource: Document): boolean {
  const helmHooks = annotationOf(resource, HOOK) === undefined ? annotationOf(resource, 'helm.sh/hook') : undefined;
  const isIdleHook = helmHooks !== undefined && !HELM_HOOKS_THAT_RUN.test(helmHooks);
  return !isIdleHook && !EXCLUDED_KINDS.has(groupKindOf(resource));
}

function fateInSync(resource: Document, spec: ApplicationTargetSpec, removal: Removal): Fate {
  const { application } = spec;
  const option = optionOf('Prune', resource, application);
  const automated = application.syncPolicy?.automated;
  if (hookTypesOf({ document: resource })) return staysBecause('Argo CD never prunes a hook');
  // A namespace in its manifest makes Argo CD track a CRD like any other resource.
  if (isDefinition(resource) && !resource.namespace) return staysBecause('Argo CD never prunes a CRD');
  if (option === 'false') return staysBecause('of the sync option Prune=false');
  if (!hasAutomatedSync(application))
    return staysBecause('there is no automated sync; a manual sync with pruning will delete it');
  if (!automated?.prune) return staysBecause('`automated.prune` is off; a manual sync with pruning will delete it');
  if (removal.losesEverything && refusesToEmpty(spec))
    return staysBecause('an automated sync does not remove every resource without `allowEmpty`');
  return option === 'confirm' ? { isDeleted: true, reason: 'Prune=confirm only waits for a person to agree' } : DELETED;
}

function fateWithApplication(resource: Document, { application, cascades }: ApplicationTargetSpec): Fate {
  const option = optionOf('Delete', resource, application);
  if (!cascades) return staysBecause('the Application is deleted without the resources finalizer');
  if (isDefinition(resource)) return staysBecause('Argo CD never deletes a CRD with its Application');
  if (option === 'false') return staysBecause('of the sync option Delete=false');
  if (annotationOf(resource, 'helm.sh/resource-policy') === 'keep')
    return staysBecause('of `helm.sh/resource-policy: keep`');
  return option === 'confirm'
    ? { isDeleted: true, reason: 'Delete=confirm only waits for a person to agree' }
    : DELETED;
}

function fateOf(resource: Document, removal: Removal<ApplicationTargetSpec>): Fate {
  const { before, after, hasNewFiles } = removal;
  if (digList(resource.raw, 'metadata', 'ownerReferences').length > 0)
    return staysBecause('Argo CD leaves a resource with `ownerReferences` to its owner');
  if (!after) return fateWithApplication(resource, before);
  const fate = fateInSync(resource, after, removal);
  const losesRace = !fate.isDeleted && hasNewFiles && fateInSync(resource, before, removal).isDeleted;
  return losesRace
    ? { isDeleted: true, reason: 'the Application can sync this commit before it gets its new sync policy' }
    : fate;
}

function whyRecreated(
  before: Document,
  after: Document,
  { application }: ApplicationTargetSpec,
  isRefused: boolean,
): string | undefined {
  const isHook = (document: Document): boolean => hookTypesOf({ document })?.includes('Skip') === false;
  if (isHook(after)) return 'it is now a hook, which each sync deletes and creates';
  const options = [...ownOptionsOf(before), ...ownOptionsOf(after)];
  if (!options.includes('Force=true')) return undefined;
  // A CRD or a Namespace gets a plain update in place of `replace`.
  const isReplaceable = !isDefinition(after) && groupKindOf(after) !== '/Namespace';
  const replaces = [...options, ...(application.syncPolicy?.syncOptions ?? [])].includes('Replace=true');
  if (replaces && isReplaceable) return 'it has both Replace=true and Force=true';
  return isRefused ? 'it has Force=true, and the API server refuses the edit' : undefined;
}

/** Without an inventory, nothing shows whether a name and a server are the same cluster. */
function mayKeepCluster(...specs: ApplicationTargetSpec[]): boolean {
  const [old, now] = specs.map(({ application }) => application.destination ?? {});
  return Boolean(old.server) !== Boolean(now.server) && !isInCluster(old) && !isInCluster(now);
}

function refusesToEmpty({ application, isRolled }: ApplicationTargetSpec): boolean {
  // RollingSync starts the sync itself, so this guard of the automated sync does not apply.
  return prunes(application) && !application.syncPolicy?.automated?.allowEmpty && !isRolled;
}

function prunesMore(before: ApplicationTargetSpec, after: ApplicationTargetSpec): boolean {
  const prunesByDefault = ({ application }: ApplicationTargetSpec): boolean =>
    prunes(application) && !application.syncPolicy?.syncOptions?.includes('Prune=false');
  const allowsEmpty = ({ application }: ApplicationTargetSpec): boolean =>
    Boolean(application.syncPolicy?.automated?.allowEmpty);
  return prunesByDefault(after) && (!prunesByDefault(before) || (allowsEmpty(after) && !allowsEmpty(before)));
}

function versionOf({ repoURL = '', chart, targetRevision }: ApplicationSource): SourceVersion {
  // A query may have a token, and without a path the last part would have the password.
  const [address] = removeCredentials(repoURL).split(/[?#]/, 1);
  const name = chart || baseName(address.replace(/(\.git)?\/*$/, ''));
  const isChart = Boolean(chart) || repoURL.startsWith('oci://');
  return { type: isChart ? 'chart' : 'revision', name, version: targetRevision || 'HEAD' };
}

/** Every branch of this repository is rendered from the files under review, so two branches look the same. */
function doubtAbout(before: ApplicationTargetSpec, after: ApplicationTargetSpec): Unknown | undefined {
  const branchesOf = ({ application, inputs = [] }: ApplicationTargetSpec): string[] =>
    sourcesOf(application)
      .filter(({ chart, targetRevision }) => inputs.length > 0 && !chart && !isFixed(targetRevision))
      .map(({ targetRevision }) => branchName(targetRevision));
  const old = branchesOf(before);
  const branch = branchesOf(after).find((name) => old.length > 0 && !old.includes(name));
  if (branch === undefined) return undefined;
  return { reason: 'it now follows another branch', remedy: 'compare the two branches with `waves diff OLD NEW`' };
}

const PRUNING_TURNED_ON: Unknown = {
  reason: 'more pruning is turned on, which also deletes whatever earlier commits left running',
  remedy: 'look in Argo CD for resources that wait to be pruned',
};

export const APPLICATION_DEPLOYER: Deployer<ApplicationTargetSpec> = {
  sourceOf: ({ application }) => [sourcesOf(application), application.sourceHydrator, application.destination],
  versionsOf: ({ application }) =>
    [...sourcesOf(application), ...toList(application.sourceHydrator?.drySource)].map(versionOf),
  applies,
  turnOf(document) {
    const turn = turnOf({ document });
    const text = turn && turnText(turn);
    const isHook = hookTypesOf({ document }) !== undefined;
    if (isHook) return text ? `hook, ${text}` : 'hook';
    return turn?.wave === 0 ? undefined : text;
  },
  fateOf,
  whyRecreated,
  doubtAbout,
  unseenDeletionsIn: (before, after) => (prunesMore(before, after) ? PRUNING_TURNED_ON : undefined),
  mayKeepCluster,
  refusesToEmpty,
  sparesAdopted: true,
  protection: `first merge the annotation \`${SYNC_OPTIONS}: Prune=false\` on the resource, and let that sync`,
};
