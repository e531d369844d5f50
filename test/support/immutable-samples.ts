// Objects of the built-in kinds, with the fields whose edits test/end-to-end/immutable.test.ts tries.
import { object } from './rendering';

/** Other valid values for the texts that have a fixed form. Any other text gets a letter added. */
export const ALTERNATIVES = {
  '2Gi': ['1Gi', '3Gi', '2048Mi'],
  '100m': ['200m'],
  'YQ==': ['Yg=='],
  Always: ['Never'],
  ClusterIP: ['NodePort', 'LoadBalancer'],
  ClusterRole: ['Role'],
  Delete: ['Retain'],
  Filesystem: ['Block'],
  Immediate: ['WaitForFirstConsumer'],
  FailJob: ['Ignore'],
  Indexed: ['NonIndexed'],
  In: ['NotIn'],
  Never: ['OnFailure'],
  NonIndexed: ['Indexed'],
  None: ['10.0.0.200'],
  NotTerminating: ['Terminating'],
  Opaque: ['example.com/other'],
  OrderedReady: ['Parallel'],
  Persistent: ['Ephemeral'],
  PreemptLowerPriority: ['Never'],
  ReadWriteOnce: ['ReadWriteMany'],
  RollingUpdate: ['OnDelete'],
  TCP: ['UDP'],
};

const selector = { matchLabels: { app: 'web', tier: 'front' } };
const podSpec = {
  nodeSelector: { disk: 'fast' },
  containers: [
    {
      name: 'web',
      image: 'web',
      args: ['serve'],
      env: [{ name: 'MODE', value: 'fast' }],
      resources: { requests: { cpu: '100m' } },
    },
  ],
};
const template = { metadata: { labels: { ...selector.matchLabels, team: 'shop' } }, spec: podSpec };
const jobSpec = {
  parallelism: 2,
  completions: 3,
  backoffLimit: 2,
  completionMode: 'NonIndexed',
  ttlSecondsAfterFinished: 60,
  template: { ...template, spec: { ...podSpec, restartPolicy: 'Never' } },
};
const claimSpec = {
  accessModes: ['ReadWriteOnce'],
  volumeMode: 'Filesystem',
  resources: { requests: { storage: '2Gi' } },
};
const ports = [{ port: 80, targetPort: 8080, protocol: 'TCP' }];
const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' };
const subjects = [{ kind: 'ServiceAccount', name: 'web', namespace: 'shop' }];
const RBAC = 'rbac.authorization.k8s.io/v1';

export const SAMPLES = [
  object('apps/v1', 'Deployment', 'plain', {
    metadata: { labels: { a: 'b' } },
    spec: { replicas: 2, selector, template, strategy: { type: 'RollingUpdate' } },
  }),
  object('apps/v1', 'DaemonSet', 'plain', { spec: { selector, template, minReadySeconds: 2 } }),
  object('apps/v1', 'ReplicaSet', 'plain', { spec: { replicas: 2, selector, template } }),
  object('apps/v1', 'StatefulSet', 'plain', {
    spec: {
      ...{ replicas: 2, selector, template, serviceName: 'web', minReadySeconds: 2, revisionHistoryLimit: 3 },
      podManagementPolicy: 'OrderedReady',
      updateStrategy: { type: 'RollingUpdate' },
      persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' },
      volumeClaimTemplates: [
        { metadata: { name: 'data', labels: { a: 'b' } }, spec: { ...claimSpec, storageClassName: 'fast' } },
      ],
    },
  }),
  object('batch/v1', 'Job', 'plain', { spec: jobSpec }),
  object('batch/v1', 'Job', 'suspended', { spec: { suspend: true, template: { spec: jobSpec.template.spec } } }),
  object('batch/v1', 'Job', 'indexed', {
    spec: {
      ...{
        completionMode: 'Indexed',
        completions: 3,
        parallelism: 2,
        backoffLimitPerIndex: 1,
        managedBy: 'example.com/queue',
      },
      podFailurePolicy: { rules: [{ action: 'FailJob', onExitCodes: { operator: 'In', values: [3] } }] },
      successPolicy: { rules: [{ succeededCount: 2 }] },
      template: { spec: { restartPolicy: 'Never', containers: [{ name: 'web', image: 'web' }] } },
    },
  }),
  object('batch/v1', 'CronJob', 'plain', { spec: { schedule: '@daily', jobTemplate: { spec: jobSpec } } }),
  object('v1', 'Pod', 'plain', {
    metadata: { labels: { a: 'b' } },
    spec: { ...podSpec, activeDeadlineSeconds: 60, restartPolicy: 'Always' },
  }),
  object('v1', 'Service', 'plain', { spec: { type: 'ClusterIP', selector: { app: 'web' }, ports } }),
  object('v1', 'Service', 'headless', { spec: { clusterIP: 'None', ports } }),
  object('v1', 'Service', 'balanced', { spec: { type: 'LoadBalancer', loadBalancerClass: 'example.com/lb', ports } }),
  object('v1', 'PersistentVolumeClaim', 'plain', {
    metadata: { labels: { a: 'b' } },
    spec: { ...claimSpec, storageClassName: 'fast', selector },
  }),
  object('v1', 'PersistentVolume', 'plain', {
    spec: {
      ...{
        accessModes: ['ReadWriteOnce'],
        volumeMode: 'Filesystem',
        capacity: { storage: '2Gi' },
        storageClassName: 'fast',
      },
      ...{
        persistentVolumeReclaimPolicy: 'Delete',
        mountOptions: ['hard'],
        nfs: { server: 'nfs.example.com', path: '/data' },
      },
    },
  }),
  object('v1', 'ConfigMap', 'plain', { data: { a: 'b' } }),
  object('v1', 'ConfigMap', 'fixed', {
    metadata: { labels: { a: 'b' } },
    immutable: true,
    data: { a: 'b' },
    binaryData: { b: 'YQ==' },
  }),
  object('v1', 'Secret', 'plain', { type: 'Opaque', data: { a: 'YQ==' } }),
  object('v1', 'Secret', 'fixed', { immutable: true, data: { a: 'YQ==' } }),
  object('v1', 'ServiceAccount', 'plain', { automountServiceAccountToken: true }),
  object('v1', 'ResourceQuota', 'plain', { spec: { hard: { 'requests.memory': '2Gi' }, scopes: ['NotTerminating'] } }),
  object(RBAC, 'RoleBinding', 'plain', { roleRef, subjects }),
  object(RBAC, 'ClusterRoleBinding', 'plain', { roleRef, subjects }),
  object(RBAC, 'Role', 'plain', { rules: [{ apiGroups: ['apps'], resources: ['deployments'], verbs: ['get'] }] }),
  object('storage.k8s.io/v1', 'StorageClass', 'plain', {
    ...{ provisioner: 'example.com/disk', parameters: { type: 'fast' }, mountOptions: ['hard'] },
    ...{ reclaimPolicy: 'Delete', volumeBindingMode: 'Immediate', allowVolumeExpansion: true },
  }),
  object('storage.k8s.io/v1', 'CSIDriver', 'plain', {
    spec: { attachRequired: true, podInfoOnMount: true, volumeLifecycleModes: ['Persistent'] },
  }),
  object('scheduling.k8s.io/v1', 'PriorityClass', 'plain', {
    value: 10,
    preemptionPolicy: 'PreemptLowerPriority',
    description: 'web',
  }),
  object('networking.k8s.io/v1', 'IngressClass', 'plain', { spec: { controller: 'example.com/ingress' } }),
  object('networking.k8s.io/v1', 'NetworkPolicy', 'plain', { spec: { podSelector: selector } }),
  object('node.k8s.io/v1', 'RuntimeClass', 'plain', {
    handler: 'runc',
    scheduling: { nodeSelector: { disk: 'fast' } },
  }),
  object('policy/v1', 'PodDisruptionBudget', 'plain', { spec: { minAvailable: 2, selector } }),
  object('autoscaling/v2', 'HorizontalPodAutoscaler', 'plain', {
    spec: { maxReplicas: 5, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } },
  }),
];
