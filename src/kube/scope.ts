// Which kinds of Kubernetes are not in a namespace, and which API groups are built in.
import { digText } from '../base/data';
import type { Document } from './manifest';

/** The built-in kinds without a namespace, by API group. */
const CLUSTER_KINDS: Readonly<Record<string, string>> = {
  '': 'Namespace Node PersistentVolume ComponentStatus',
  'admissionregistration.k8s.io':
    'MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration',
  'apiextensions.k8s.io': 'CustomResourceDefinition',
  'apiregistration.k8s.io': 'APIService',
  'certificates.k8s.io': 'CertificateSigningRequest ClusterTrustBundle',
  'flowcontrol.apiserver.k8s.io': 'FlowSchema PriorityLevelConfiguration',
  'networking.k8s.io': 'IngressClass IPAddress ServiceCIDR',
  'node.k8s.io': 'RuntimeClass',
  policy: 'PodSecurityPolicy',
  'rbac.authorization.k8s.io': 'ClusterRole ClusterRoleBinding',
  'resource.k8s.io': 'DeviceClass ResourceSlice',
  'scheduling.k8s.io': 'PriorityClass',
  'storage.k8s.io': 'CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass',
};

const BUILT_IN_GROUPS = new Set([
  ...Object.keys(CLUSTER_KINDS),
  ...'apps autoscaling batch coordination.k8s.io discovery.k8s.io events.k8s.io extensions'.split(' '),
]);

const BUILT_IN_CLUSTER_KINDS = new Set(
  Object.entries(CLUSTER_KINDS).flatMap(([group, kinds]) => kinds.split(' ').map((kind) => `${group}/${kind}`)),
);

type Typed = Pick<Document, 'group' | 'kind'>;

export const groupKindOf = ({ group, kind }: Typed): string => `${group}/${kind}`;

export function isBuiltIn({ group }: Typed): boolean {
  return BUILT_IN_GROUPS.has(group);
}

export function isDefinition({ group, kind }: Typed): boolean {
  return kind === 'CustomResourceDefinition' && group === 'apiextensions.k8s.io';
}

/** The `groupKindOf` the objects that a CustomResourceDefinition defines. */
export function definedBy({ raw }: Document): string {
  return `${digText(raw, 'spec', 'group')}/${digText(raw, 'spec', 'names', 'kind')}`;
}

/** Whether the objects of a kind are in no namespace. It is undefined for a custom kind whose CRD is not known. */
export type ScopeTest = (object: Typed) => boolean | undefined;

/** Tells the scope of built-in kinds, and of those that the CRDs among `documents` define. */
export function scopeTest(documents: Iterable<Document> = []): ScopeTest {
  const defined = new Map<string, boolean>();
  for (const document of documents)
    if (isDefinition(document)) defined.set(definedBy(document), digText(document.raw, 'spec', 'scope') === 'Cluster');
  return (object) =>
    isBuiltIn(object) ? BUILT_IN_CLUSTER_KINDS.has(groupKindOf(object)) : defined.get(groupKindOf(object));
}
