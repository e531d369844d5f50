// The edits that the API server refuses. A test holds this list to the answers of a real server.
import { dig, digText, groupBy, type Path, startsWith } from '../../../base/data';
import { pathText } from '../../../base/text';
import type { Document } from '../../../kube/manifest';
import { quantityOf } from '../../../kube/quantity';
import { groupKindOf } from '../../../kube/scope';
import type { ValueEdit } from '../../../model/resource-change';

/** An edit, with the whole object on each side. */
interface Update extends ValueEdit {
  readonly old: unknown;
  readonly now: unknown;
}

/** Returns the field that an update may not change, if it does. */
type Guard = (update: Update) => Path | undefined;

const pathOf = (field: string): Path => field.split('.');

function fixed(field: string, applies: (update: Update) => boolean = () => true): Guard {
  return (update) => (startsWith(update.path, pathOf(field)) && applies(update) ? pathOf(field) : undefined);
}

function fixedFields(fields: string): Guard[] {
  return fields.split(' ').map((field) => fixed(field));
}

/** Every field of `spec` is fixed, except for the named ones and those edits that `isAllowed` accepts. */
function specExcept(mutable: string, isAllowed: (update: Update) => boolean = () => false): Guard {
  return (update) => {
    const [top, field] = update.path;
    const isFixed = top === 'spec' && !mutable.split(' ').includes(String(field)) && !isAllowed(update);
    return isFixed ? update.path.slice(0, 2) : undefined;
  };
}

const wasMarkedImmutable = ({ old }: Update): boolean => dig(old, 'immutable') === true;
const DATA_GUARDS = ['data', 'binaryData', 'stringData', 'immutable'].map((field) => fixed(field, wasMarkedImmutable));

const hasType = ({ old, now }: Update, type: string): boolean[] =>
  [old, now].map((object) => digText(object, 'spec', 'type') === type);
const isOnBothSides = ({ before, after }: Update): boolean => before !== undefined && after !== undefined;

/** The server keeps an address that a manifest stops naming, and a new one may be the one that it has allocated. */
function changesAddress(update: Update): boolean {
  return !hasType(update, 'ExternalName').includes(true) && (isOnBothSides(update) || update.after === 'None');
}

const staysLoadBalancer = (update: Update): boolean => !hasType(update, 'LoadBalancer').includes(false);

/** A bound claim can grow. A class or a volume that a manifest starts to name may be the one that it already has. */
function isAllowedInClaim({ path, before, after }: Update): boolean {
  if (pathText(path) === 'spec.resources.requests.storage') return (quantityOf(after) ?? 0) > (quantityOf(before) ?? 0);
  return before === undefined && (path[1] === 'storageClassName' || path[1] === 'volumeName');
}

function isAllowedInVolume({ path, old }: Update): boolean {
  return path[1] === 'nodeAffinity' && dig(old, 'spec', 'nodeAffinity') === undefined;
}

function isAllowedInPod({ path, before, after }: Update): boolean {
  const [, field, , inContainer] = path;
  if (field === 'tolerations') return before === undefined || path.at(-1) === 'tolerationSeconds';
  if (field === 'activeDeadlineSeconds') return after !== undefined && Number(after) <= Number(before ?? after);
  return (field === 'containers' || field === 'initContainers') && inContainer === 'image' && path.length === 4;
}

const isSuspended = ({ old }: Update): boolean => dig(old, 'spec', 'suspend') === true;

/** These parts of the template may change while a Job that has not started is suspended. */
function isScheduling({ path }: Update): boolean {
  const inTemplate = pathText(path.slice(2));
  return /^metadata\.|^spec\.(nodeSelector|tolerations|affinity\.nodeAffinity|schedulingGates)/.test(inTemplate);
}

const isElastic = ({ now }: Update): boolean =>
  digText(now, 'spec', 'completionMode') === 'Indexed' &&
  dig(now, 'spec', 'completions') === dig(now, 'spec', 'parallelism');

const GUARDS: Readonly<Record<string, readonly Guard[]>> = {
  '/ConfigMap': DATA_GUARDS,
  '/Secret': [fixed('type'), ...DATA_GUARDS],
  '/Service': [fixed('spec.clusterIP', changesAddress), fixed('spec.loadBalancerClass', staysLoadBalancer)],
  '/PersistentVolumeClaim': [specExcept('volumeAttributesClassName', isAllowedInClaim)],
  '/PersistentVolume': [
    specExcept(
      'accessModes capacity claimRef mountOptions persistentVolumeReclaimPolicy storageClassName volumeAttributesClassName',
      isAllowedInVolume,
    ),
  ],
  '/Pod': [specExcept('schedulingGates', isAllowedInPod)],
  '/ResourceQuota': [fixed('spec.scopes')],
  'apps/Deployment': [fixed('spec.selector')],
  'apps/DaemonSet': [fixed('spec.selector')],
  'apps/ReplicaSet': [fixed('spec.selector')],
  'apps/StatefulSet': fixedFields('spec.selector spec.serviceName spec.volumeClaimTemplates spec.podManagementPolicy'),
  'batch/Job': [
    fixed('spec.template', (update) => !(isSuspended(update) && isScheduling(update))),
    fixed('spec.completions', (update) => !isElastic(update)),
    ...fixedFields(
      'spec.selector spec.completionMode spec.podFailurePolicy spec.successPolicy spec.backoffLimitPerIndex spec.managedBy',
    ),
  ],
  'apiextensions.k8s.io/CustomResourceDefinition': fixedFields('spec.scope spec.names.kind'),
  'networking.k8s.io/IngressClass': [fixed('spec.controller')],
  'node.k8s.io/RuntimeClass': [fixed('handler')],
  'rbac.authorization.k8s.io/RoleBinding': [fixed('roleRef')],
  'rbac.authorization.k8s.io/ClusterRoleBinding': [fixed('roleRef')],
  'scheduling.k8s.io/PriorityClass': fixedFields('value preemptionPolicy'),
  'storage.k8s.io/CSIDriver': fixedFields('spec.attachRequired spec.volumeLifecycleModes'),
  'storage.k8s.io/StorageClass': fixedFields('provisioner parameters reclaimPolicy volumeBindingMode'),
};

/** The value that the server gives a field which is left out, by the last key of its path. */
const DEFAULTS = new Map<unknown, unknown>(
  Object.entries({
    apiGroup: 'rbac.authorization.k8s.io',
    apiVersion: 'v1',
    attachRequired: true,
    completionMode: 'NonIndexed',
    completions: 1,
    dnsPolicy: 'ClusterFirst',
    imagePullPolicy: 'IfNotPresent',
    kind: 'PersistentVolumeClaim',
    podManagementPolicy: 'OrderedReady',
    preemptionPolicy: 'PreemptLowerPriority',
    protocol: 'TCP',
    readOnly: false,
    reclaimPolicy: 'Delete',
    restartPolicy: 'Always',
    terminationGracePeriodSeconds: 30,
    type: 'Opaque',
    volumeBindingMode: 'Immediate',
    volumeLifecycleModes: 'Persistent',
    volumeMode: 'Filesystem',
  }),
);

/** Whether the server stores the same object for both values. */
function isSameForServer({ path, before, after, isReordering }: ValueEdit): boolean {
  if (isReordering) return false;
  const storedOf = (value: unknown): unknown => {
    // The only maps and lists that an edit has are empty ones.
    if (value === undefined || value === '' || typeof value === 'object')
      return DEFAULTS.get(path.findLast((key) => typeof key === 'string'));
    return path.includes('resources') ? (quantityOf(value) ?? value) : value;
  };
  return storedOf(before) === storedOf(after);
}

/** The fields that `edits` change, and that cannot change once the object exists. */
export function refusedFields(before: Document, after: Document, edits: readonly ValueEdit[]): Path[] {
  const guards = GUARDS[groupKindOf(before)] ?? [];
  const updates = edits
    .filter((edit) => !isSameForServer(edit))
    .map((edit) => ({ ...edit, old: before.raw, now: after.raw }));
  const fields = guards.flatMap((guard) => updates.map(guard)).filter((path) => path !== undefined);
  return [...groupBy(fields, pathText).values()].map(([path]) => path);
}
