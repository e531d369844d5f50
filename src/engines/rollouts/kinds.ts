import type { ControllerInfo } from '../../kube/controller';
import { Kind } from '../../kube/manifest';
import type { AnalysisTemplateManifest } from './types/analysis';
import type { RolloutManifest, WorkloadReference } from './types/rollout';

export const ARGO_ROLLOUTS: ControllerInfo = { id: 'rollouts', title: 'Argo Rollouts', modelledVersion: '1.9.1' };

export const ROLLOUTS_API = 'argoproj.io/v1alpha1';
const COMMON = { controller: ARGO_ROLLOUTS, apiVersion: ROLLOUTS_API };
export const ROLLOUT = new Kind<RolloutManifest>({
  ...COMMON,
  name: 'Rollout',
  schema: 'rollout',
  fieldRoles: {
    orders: /^spec\.(strategy|paused|minReadySeconds|progressDeadline|rollbackWindow|analysis)/,
    deletes: /^spec\.(workloadRef\.scaleDown=(?!never)|replicas=0$|restartAt=)/,
  },
});
export const ANALYSIS_TEMPLATE = new Kind<AnalysisTemplateManifest>({
  ...COMMON,
  name: 'AnalysisTemplate',
  schema: 'analysistemplate',
  fieldRoles: { orders: /^spec\b/ },
  hasOwnTemplates: true,
});
export const CLUSTER_ANALYSIS_TEMPLATE = new Kind<AnalysisTemplateManifest>({
  ...COMMON,
  name: 'ClusterAnalysisTemplate',
  schema: 'analysistemplate',
  fieldRoles: { orders: /^spec\b/ },
  hasOwnTemplates: true,
});

export const CANARY_PATH = ['spec', 'strategy', 'canary'];
export const BLUE_GREEN_PATH = ['spec', 'strategy', 'blueGreen'];
export const ROUTING_PATH = [...CANARY_PATH, 'trafficRouting'];

/** The kinds that a workloadRef may name, and where each has its pod template. */
const WORKLOAD_KINDS = [
  { group: 'apps', name: 'Deployment', templatePath: ['spec', 'template'] },
  { group: 'apps', name: 'ReplicaSet', templatePath: ['spec', 'template'] },
  { group: '', name: 'PodTemplate', templatePath: ['template'] },
];

export function workloadKindOf({
  apiVersion = '',
  kind,
}: WorkloadReference): (typeof WORKLOAD_KINDS)[number] | undefined {
  const group = apiVersion.includes('/') ? apiVersion.split('/')[0] : '';
  return WORKLOAD_KINDS.find((workload) => workload.group === group && workload.name === kind);
}
